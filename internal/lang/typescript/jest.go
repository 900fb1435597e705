package typescript

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var jest = &lang.TestRunner{
	Programs:  []string{"jest"},
	Call:      called(`jest(\.js)?`),
	Silent:    regexp.MustCompile(` --(listTests|passWithNoTests|reporters|json)\b`),
	Output:    lang.Output{Readers: []func(*lang.Transcript){readJest}, Decode: decodeJest},
	Alone:     byName,
	Some:      inFiles,
	Rigging:   []string{"--testTimeout=3600000"},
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

// decodeJest reads the report in JSON that Vitest makes. Jest makes the same, and prints its text beside it.
func decodeJest(line []byte) (lang.Decoded, bool) {
	var report struct {
		NumPassedTests int
		WasInterrupted *bool // only Jest has it
		TestResults    []struct {
			Message          string
			AssertionResults []struct {
				AncestorTitles, FailureMessages []string
				Title, Status                   string
			}
		}
	}
	if json.Unmarshal(line, &report) != nil || report.TestResults == nil || report.WasInterrupted != nil {
		return lang.Decoded{}, false
	}
	var text strings.Builder
	for _, file := range report.TestResults {
		if len(file.AssertionResults) == 0 && file.Message != "" {
			fmt.Fprintf(&text, "  ● Test suite failed to run\n\n%s\n", file.Message)
		}
		for _, test := range file.AssertionResults {
			if test.Status == "failed" {
				title := strings.Join(append(test.AncestorTitles, test.Title), " › ")
				fmt.Fprintf(&text, "  ● %s\n\n%s\n", title, strings.Join(test.FailureMessages, "\n"))
			}
		}
	}
	return lang.Decode("", fmt.Sprintf("%sTests: %d passed", &text, report.NumPassedTests)), true
}

// jestMessage returns the message of an error that Jest prints on a line without its class, or "".
func jestMessage(t *lang.Transcript, i int) string {
	if m := jestLine.FindStringSubmatch(t.Line(i)); m != nil && jestFail.MatchString(t.Line(i-2)) {
		return m[1]
	}
	return ""
}
