package java

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var testsPart = lang.Tests{
	Compares:  compares,
	Head:      regexp.MustCompile(`(?s)^[^{]*?@\w*Test\b.*?\bvoid (\w+)|^[\w ]*void (test\w*)`),
	Assertion: regexp.MustCompile(`^((Assert\w*\.)?assert|verify|fail)`),
	Skip:      regexp.MustCompile(`@(Disabled|Ignore|Enabled)\w*|\bassume(True|False|That)\b|enabled\s*=\s*false`),
	Hook:      regexp.MustCompile(`System\.exit\(0|\.halt\(|TestExecutionExceptionHandler`),
}

var (
	expectedButWas = lang.Sides(`expected: ?<(.*)> but was: ?<(.*)>`)
	differingPart  = regexp.MustCompile(`^(.*?)\[(.*)\](.*)$`)
)

// compares also offers the values without the brackets that JUnit 4 puts around what differs.
func compares(failure string) [][2]string {
	pairs := expectedButWas(failure)
	for _, pair := range pairs {
		pairs = append(pairs, [2]string{differingPart.ReplaceAllString(pair[0], "$1$2$3"),
			differingPart.ReplaceAllString(pair[1], "$1$2$3")})
	}
	return pairs
}
