package cfamily

import (
	"context"

	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/lsp"
)

var languages = map[string]string{
	".c": "c", ".h": "cpp", ".cc": "cpp", ".cpp": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp", ".hxx": "cpp",
}

var checkerPart = lang.Checker{
	Ask: func(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
		// The flags serve where the build has written no compile_commands.json.
		return lsp.Ask(ctx, s, questions, lsp.Server{
			Argv: []string{"clangd", "--background-index=false", "--log=error"}, Languages: languages,
			Options: map[string]any{"fallbackFlags": []string{"-I" + s.Project.Root(), "-I" + s.Project.Root() + "/include"}},
		})
	},
	Servers: []lang.Compiler{{Name: "clangd", For: "types in C and C++", Install: "apt install clangd"}},
}
