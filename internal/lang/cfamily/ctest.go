package cfamily

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

var ctest = &lang.TestRunner{
	Programs: []string{"ctest"},
	Call:     lang.Called(`ctest`),
	Silent:   regexp.MustCompile(` (-N|--show-only|-Q|--quiet)\b`),
	Output:   lang.Output{Readers: []func(*lang.Transcript){readCTest}},
	Alone: func(call script.Call, t lang.TestRun) []string {
		return lang.Appended(call, "-R", "^"+regexp.QuoteMeta(t.Failure.Test)+"$")
	},
}

var ctestLine = regexp.MustCompile(`^\s*\d+/\d+ Test +#\d+: (.+?) \.*\s*` +
	`(?:\*\*\*)?(Passed|Failed|Skipped|Not Run|Exception|Timeout|Subprocess aborted)\b[^.]*[\d.]+ sec$`)

func readCTest(t *lang.Transcript) {
	t.Each(ctestLine, func(_ int, m []string) {
		switch m[2] {
		case "Passed":
			t.Test(m[1], diag.Passed)
		case "Skipped", "Not Run":
			t.Test(m[1], diag.Skipped)
		default:
			t.Test(m[1], diag.Failed)
		}
	})
}

var (
	placedLine = regexp.MustCompile(`^(\S+\.(?:c|cc|cpp|cxx|h|hpp)):(\d+): (.+)`)
	ctestEnd   = regexp.MustCompile(`^\s*Start +\d+: |^\d+% tests passed`)
)

// readOwnChecks reads a project's own way of failing: the last line with a place that a test has printed under CTest.
// It follows readFailures, and leaves alone the tests that have an error.
func readOwnChecks(t *lang.Transcript) {
	t.Each(ctestLine, func(i int, test []string) {
		if t.Tests[test[1]] != diag.Failed || slices.ContainsFunc(t.Findings, func(f lang.Finding) bool { return f.Test == test[1] }) {
			return
		}
		var last lang.Finding
		for i++; i < len(t.Lines) && !ctestEnd.MatchString(t.Lines[i]) && !ctestLine.MatchString(t.Lines[i]); i++ {
			if m := placedLine.FindStringSubmatch(t.Lines[i]); m != nil {
				last = lang.Finding{At: i, Diagnostic: diag.Diagnostic{
					Place: lang.At(m[1], m[2], ""), Tool: "c", Kind: diag.Assertion, Type: "AssertionError", Message: m[3], AtRunTime: true,
					Test: test[1],
				}}
			}
		}
		if last.Test != "" {
			t.Add(last, nil)
		}
	})
}
