package toolchain

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "safe-suggestion", Doc: "Applies a fix that the compiler or the linter calls safe."},
	{Name: "quick-fix", Doc: "Takes a quick fix of the language's type checker or language server."},
	{Name: "other-suggestion", Doc: "Applies one of the tool's other suggestions."},
}
