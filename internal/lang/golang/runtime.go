package golang

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Spellings:  map[string]string{"nil": "null"},
	Variable:   regexp.MustCompile(`\b(?:Getenv|LookupEnv)\(\s*"(\w+)"`),
	NullError:  regexp.MustCompile(`nil pointer|is nil, not`),
	NullGuards: []string{"if"},
}
