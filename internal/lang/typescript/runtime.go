package typescript

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Spellings:  map[string]string{"undefined": "null"},
	Variable:   regexp.MustCompile(`\benv(?:\.get\(\s*["'](\w+)|\[\s*["'](\w+)|\.([A-Z]\w*))|\{\s*([A-Z]\w*)[^{}]*\}\s*=\s*process\.env\b`),
	NullError:  regexp.MustCompile(`\b(?:null|undefined)\b|is not iterable`),
	NullGuards: []string{"?.", "??", "||", "&&", "?", "if"},
}
