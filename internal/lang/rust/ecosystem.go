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
	Usual:     lang.ByManifest(lang.Usual{File: "Cargo.toml", Command: "cargo test", Rank: lang.BuildSystem}),
}
