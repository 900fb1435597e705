package java

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var runtimePart = lang.Runtime{
	// A system property counts too: a build passes it with -D as it would set a variable.
	Variable: regexp.MustCompile(`\b(?:getenv\((?:\)\s*\.\s*get(?:OrDefault)?\()?|` +
		`(?:System\.getProperty|Integer\.getInteger|Long\.getLong|Boolean\.getBoolean)\()\s*"([\w.-]+)"`),
	NullError:  regexp.MustCompile(`NullPointerException|No value present`),
	NullGuards: []string{"ofNullable", "orElse", "orElseGet", "requireNonNullElse", "getOrDefault", "Objects"},
}
