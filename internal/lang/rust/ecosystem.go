package rust

import (
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:      "rust",
	Compilers: []lang.Compiler{{Name: "cargo", For: "Rust", Install: "see https://rustup.rs"}},
	Programs:  strings.Fields("cargo rustc rustfmt"),
	Manifests: []string{"Cargo.toml"},
	Caches: lang.Caches{
		Variables: []string{"CARGO_HOME", "CARGO_TARGET_DIR", "RUSTUP_HOME"},
		Home:      []string{".cargo", ".rustup"},
		Downloads: lang.DownloadsIn("Cargo.toml", "CARGO_HOME", ".cargo", "registry", "git"),
		Products:  []string{"target"},
		Harmless:  `(CARGO_|RUST)\w*`,
		Env:       lang.Redirect("CARGO_TARGET_DIR"),
	},
	Usual: lang.ByManifest(lang.Usual{File: "Cargo.toml", Command: "cargo test", Rank: lang.BuildSystem}),
}
