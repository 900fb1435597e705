package typescript

import (
	"bytes"
	"context"
	_ "embed"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/lsp"
)

var checkerPart = lang.Checker{
	Ask: check, Values: true,
	// These change only what is erased before the code runs.
	Safe: strings.Fields(`inferFromUsage fixOverrideModifier convertToTypeOnlyImport convertToTypeOnlyExport
		fixMissingTypeAnnotationOnExports annotateWithTypeFromJSDoc addVoidToPromise fixReturnTypeInAsyncFunction`),
}

//go:embed service.cjs
var serviceScript string

var languages = map[string]string{
	".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
	".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
}

// maxExtra is how many files are checked beside those that the settings name.
const maxExtra = 200

// check asks the project's own compiler. From 7 on that is no library, and has a language server instead.
func check(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
	const manifest = "node_modules/typescript/package.json"
	home := s.Project.Above(questions[0].File, manifest)
	if major, _, _ := strings.Cut(readManifest(s.Project, path.Join(home, manifest)).Version, "."); lang.Number(major) >= 7 {
		tsc := bin(s.Project, questions[0].File, "typescript", "tsc")
		return lsp.Ask(ctx, s, questions, lsp.Server{Argv: []string{tsc, "--lsp", "--stdio"}, Languages: languages})
	}
	var files []string
	for _, file := range s.Project.Files() {
		concerns := func(q lang.Question) bool {
			return q.File == file || q.Topic == lang.References && len(files) < maxExtra &&
				bytes.Contains(s.Project.Read(file), []byte(q.Name))
		}
		if languages[path.Ext(file)] != "" && slices.ContainsFunc(questions, concerns) {
			files = append(files, file)
		}
	}
	return s.AskHelper(ctx, lang.ToolCall{Argv: append([]string{"node", "--input-type=commonjs", "-e", serviceScript, "--"}, files...),
		Dir: "."}, questions)
}
