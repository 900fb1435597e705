package typescript

import (
	"regexp"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

var jest = &lang.TestRunner{
	Programs: []string{"jest"},
	Call:     called(`jest(\.js)?`),
	Silent:   regexp.MustCompile(` --(listTests|passWithNoTests|reporters|json)\b`),
	Output:   lang.Output{Readers: []func(*lang.Transcript){readJest}},
	Alone:    byName,
	Cover: func(t lang.TestRun) lang.Rig {
		return ownCoverage(t, "--coverage", "--coverageReporters=lcovonly", "--coverageDirectory=")
	},
	Snapshots: []lang.Fixer{lang.Checks("jest", `--ci`, "--updateSnapshot")},
	Settings:  regexp.MustCompile(`^jest\.config\.`),
	Sniff:     regexp.MustCompile(`\bJEST_WORKER_ID\b|typeof jest\b`),
}

var (
	jestFail    = regexp.MustCompile(`^  ● (.*)$`)
	jestLine    = regexp.MustCompile(`^ {4}((?:expect\(|assert\b|Cannot find module|ENOENT|thrown: ).*)`)
	jestSummary = regexp.MustCompile(`^\s*Tests: +(\d+ (?:passed|failed|skipped|todo).*)`)
)

func readJest(t *lang.Transcript) {
	t.Each(jestFail, func(i int, m []string) {
		switch m[1] {
		case "Console":
		case "Test suite failed to run":
			record(t, i, "", diag.Failed)
		default:
			record(t, i, strings.ReplaceAll(m[1], " › ", " > "), diag.Failed)
		}
	})
	t.Each(jestSummary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") })
}

// jestMessage returns the message of an error that Jest prints on a line without its class, or "".
func jestMessage(t *lang.Transcript, i int) string {
	if m := jestLine.FindStringSubmatch(t.Line(i)); m != nil && jestFail.MatchString(t.Line(i-2)) {
		return m[1]
	}
	return ""
}
