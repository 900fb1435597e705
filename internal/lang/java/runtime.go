package java

import (
	"regexp"

	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	Variable:   regexp.MustCompile(`\bgetenv\((?:\)\s*\.\s*get(?:OrDefault)?\()?\s*"(\w+)"`),
	NullError:  regexp.MustCompile(`NullPointerException|No value present`),
	NullGuards: []string{"ofNullable", "orElse", "orElseGet", "requireNonNullElse", "getOrDefault", "Objects"},
}
