package cfamily

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Spellings:  map[string]string{"NULL": "null", "nullptr": "null", "not": "!", "and": "&&", "or": "||"},
	Variable:   regexp.MustCompile(`getenv\(\s*"(\w+)"`),
	NullError:  regexp.MustCompile(`(?i)SEGV|segmentation|null pointer|bad_optional_access`),
	NullGuards: []string{"if", "&&", "?", "value_or"},
}
