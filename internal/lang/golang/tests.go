package golang

import (
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var testsPart = lang.Tests{
	Compares: lang.Sides(`(?im)(?:\bgot:?| ==?|\breturned) +(.*?)[,;]?\s+(?:but )?(?:want(?:ed)?|expected):? +(.*?)\.?$`,
		`(?im)\b(?:want(?:ed)?|expected):? +(.*?)[,;]?\s+(?:but )?(?:got|actual) ?:? +(.*?)\.?$`),
	Head:      regexp.MustCompile(`^func (?:\([^)]*\) )?((?:Test|Example|Fuzz)\w*)`),
	Assertion: regexp.MustCompile(`^(if [^{]*\{\s*)?(\w+\.(Error|Fatal|Run\()|assert|require\.)`),
	Skip:      regexp.MustCompile(`\.Skip(f|Now)?\(`),
	Hook:      regexp.MustCompile(`\bfunc init\(|os\.Exit\(0\)|//\s*(go:build|\+build) .*ignore`),
}
