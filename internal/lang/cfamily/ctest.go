package cfamily

import (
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
