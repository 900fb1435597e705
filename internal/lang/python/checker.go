package python

import (
	"context"
	"path"

	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/lsp"
)

var checkerPart = lang.Checker{
	Ask: func(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
		languages := map[string]string{".py": "python", ".pyi": "python"}
		return lsp.Ask(ctx, s, questions,
			lsp.Server{Argv: []string{tool(s, "ty"), "server"}, Languages: languages},
			lsp.Server{Argv: []string{tool(s, "pyright-langserver"), "--stdio"}, Languages: languages})
	},
	Servers: []lang.Compiler{
		{Name: "ty", For: "types in Python", Install: "pip install ty"},
		{Name: "pyright-langserver", For: "types in Python, without ty", Install: "pip install pyright"},
	},
}

// tool returns a program of the project's environment, or else its bare name.
func tool(s lang.Site, name string) string {
	if own := path.Join(".venv/bin", name); !s.Project.Vacant(own) {
		return path.Join(s.Project.Root(), own)
	}
	return name
}
