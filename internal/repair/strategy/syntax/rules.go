package syntax

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "parse-error", Doc: "Makes a file parse, by small edits of its tokens."},
	{Name: "joined-names", Doc: "Parts an unknown name into two known ones."},
	{Name: "stray-token", Doc: "Corrects a slip that leaves a line which parses and means something else."},
}
