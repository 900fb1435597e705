package rust

import (
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var nextest = &lang.TestRunner{
	Call:   lang.Called(`cargo (\+\S+ )?nextest run`),
	Silent: regexp.MustCompile(` --(no-run|no-tests)\b`),
	Output: lang.Output{Readers: []func(*lang.Transcript){readNextest}},
	Alone:  cargoTest.Alone,
	Some:   cargoTest.Some,
	GoOn:   cargoTest.GoOn,
}

var (
	nextestResult  = regexp.MustCompile(`^ +(?:TRY \d+ )?(PASS|LEAK|FAIL|SKIP|TIMEOUT|SIG[A-Z]+) \[[ \d.s]+\] (?:\(.*?\) )?\S+ (\S+)$`)
	nextestOutput  = regexp.MustCompile(`^  std(out|err) ─+$`)
	nextestSummary = regexp.MustCompile(`^ +Summary \[.*\] .* run: (.*)`)
)

// readNextest also takes the indentation off what a failed test has printed, so that its panic is read as any other.
func readNextest(t *lang.Transcript) {
	t.Each(nextestResult, func(_ int, m []string) {
		outcome := diag.Failed
		switch m[1] {
		case "PASS", "LEAK":
			outcome = diag.Passed
		case "SKIP":
			outcome = diag.Skipped
		}
		t.Test(m[2], outcome)
	})
	t.Each(nextestSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
	t.Each(nextestOutput, func(i int, _ []string) {
		for i++; i < len(t.Lines) && (t.Lines[i] == "" || strings.HasPrefix(t.Lines[i], "    ")); i++ {
			t.Lines[i] = strings.TrimPrefix(t.Lines[i], "    ")
		}
	})
}
