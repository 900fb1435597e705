package recall

import "github.com/darn/darn/internal/lang"

// Rules lists the rules that this package's candidates name.
var Rules = []lang.Rule{
	{Name: "precedent", Doc: "Makes again the edit with which a model cured a like failure."},
}
