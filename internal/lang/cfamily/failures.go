package cfamily

import (
	"cmp"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	assertLine = regexp.MustCompile("^(?:\\S+: )?(\\S+):(\\d+): (.*): Assertion `(.*)' failed")
	signalLine = regexp.MustCompile(`(Segmentation fault|Floating point exception)|^terminate called after throwing an instance of '(.*)'`)
	// checkLine is a failed check of Unity or doctest, with its message, or of GoogleTest or Catch2, whose message follows.
	checkLine = regexp.MustCompile(`^(\S+\.(?:c|cc|cpp|cxx|h|hpp)):(\d+):` +
		`(?:\w+:FAIL(?:: (.*))?| (?:FATAL )?ERROR: (.*) is NOT correct!| Failure| FAILED:)$`)
	checkMore = regexp.MustCompile(`^(\s+\S|Expected|Value of:|with expansion:)`)
)

// readFailures reads what a program says as it aborts or a check fails. Under CTest, that belongs to the test last named.
func readFailures(t *lang.Transcript) {
	if !t.MayMatch(assertLine) && !t.MayMatch(signalLine) && !t.MayMatch(checkLine) {
		return
	}
	test := ""
	for i, line := range t.Lines {
		d := diag.Diagnostic{Tool: "c", Kind: diag.Crash, AtRunTime: true, Test: test}
		if m := ctestLine.FindStringSubmatch(line); m != nil {
			test = m[1]
		} else if m := assertLine.FindStringSubmatch(line); m != nil {
			d.Place, d.Kind, d.Type, d.Message = lang.At(m[1], m[2], ""), diag.Assertion, "AssertionError", m[4]
		} else if m := checkLine.FindStringSubmatch(line); m != nil {
			d.Place, d.Kind, d.Type = lang.At(m[1], m[2], ""), diag.Assertion, "AssertionError"
			d.Message = cmp.Or(m[3]+m[4], strings.Join(strings.Fields(t.Detail(i, checkMore)), " "), "a check failed")
		} else if m := signalLine.FindStringSubmatch(line); m != nil {
			d.Type, d.Message = "Signal", m[1]+m[2]
		}
		if d.Type != "" {
			t.Add(lang.Finding{Diagnostic: d, At: i}, nil)
		}
	}
}
