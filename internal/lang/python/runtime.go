package python

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Spellings: map[string]string{
		"not": "!", "and": "&&", "or": "||", "is": "==", "True": "true", "False": "false", "None": "null",
	},
	Variable:   regexp.MustCompile(`\b(?:environ(?:\.get\(|\[)|getenv\(|env(?:\.\w+)?\()\s*["'](\w+)["']`),
	NullError:  regexp.MustCompile(`NoneType|\bNone\b`),
	NullGuards: []string{"||", "if", "getattr", "hasattr"},
}
