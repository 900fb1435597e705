package rust

import (
	"context"

	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/lsp"
)

var checkerPart = lang.Checker{
	Ask: func(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
		// It takes as long as a build to start, and rustc has offered its own fixes by then.
		if questions[0].Topic == lang.Fixes {
			return nil
		}
		return lsp.Ask(ctx, s, questions, lsp.Server{
			Argv: []string{"rust-analyzer"}, Languages: map[string]string{".rs": "rust"}, Loads: true,
			Options: map[string]any{"checkOnSave": false, "cachePriming": map[string]any{"enable": false}},
		})
	},
	Servers: []lang.Compiler{{Name: "rust-analyzer", For: "types in Rust", Install: "rustup component add rust-analyzer rust-src"}},
}
