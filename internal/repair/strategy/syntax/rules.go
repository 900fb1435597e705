package syntax

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "parse-error", Doc: "Makes a file parse, by small edits of its tokens."},
}
