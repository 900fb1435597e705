package typescript

import (
	"regexp"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

var (
	tapResult  = regexp.MustCompile(`^\s*(not ok|ok) \d+ -? ?(.*?)( # (?i:SKIP|TODO).*)?$`)
	specResult = regexp.MustCompile(`^\s*([✔✖﹣]) (.*?) \([\d.]+ms\)( # .*)?$`)
	vitestFail = regexp.MustCompile(`^ FAIL  (?:\|?[\w-]+\|? +)?(\S+ > .*|\S+ \[ .* \])$`)
	jestFail   = regexp.MustCompile(`^  ● (.*)$`)
	mochaFail  = regexp.MustCompile(`^  \d+\) (.*)$`)
	summary    = regexp.MustCompile(`^\s*Tests:? +(\d+ (?:passed|failed|skipped|todo).*)|^  (\d+) passing\b`)
	isFile     = regexp.MustCompile(`\.[cm]?[jt]sx?( \])?$`).MatchString
)

// readRunners reads the results of node --test, Vitest, Jest and Mocha.
func readRunners(t *lang.Transcript) {
	for i := range t.Lines {
		if id, outcome := result(t, i); id != "" {
			t.Test(id, outcome)
		}
	}
	t.Each(summary, func(_ int, m []string) { t.Passed += lang.Tally(m[1], "passed") + lang.Number(m[2]) })
}

// result returns the test whose outcome a line reports. A file that fails as
// a whole has an outcome and no id. Node calls a file without tests a test that
// passed, which is also what an early exit leaves.
func result(t *lang.Transcript, i int) (id string, outcome diag.Outcome) {
	line := t.Lines[i]
	if m := tapResult.FindStringSubmatch(line); m != nil {
		id, outcome = m[2], nodeOutcome(m[1] == "ok", m[3] != "")
	} else if m := specResult.FindStringSubmatch(line); m != nil {
		id, outcome = m[2], nodeOutcome(m[1] == "✔", m[3] != "")
	} else if m := vitestFail.FindStringSubmatch(line); m != nil {
		id, outcome = m[1], diag.Failed
	} else if m := jestFail.FindStringSubmatch(line); m != nil && m[1] != "Console" {
		id, outcome = strings.ReplaceAll(m[1], " › ", " > "), diag.Failed
	} else if m := mochaFail.FindStringSubmatch(line); m != nil && mochaTitle(t, i, m[1]) != "" {
		id, outcome = mochaTitle(t, i, m[1]), diag.Failed
	}
	if isFile(id) || id == "Test suite failed to run" {
		id = ""
	}
	return id, outcome
}

// mochaTitle reads the suites and the name of a test, each a line further in, up to the colon. It returns "" if there is none.
func mochaTitle(t *lang.Transcript, i int, title string) string {
	for indent := "       "; !strings.HasSuffix(t.Line(i), ":"); indent += "  " {
		part, ok := strings.CutPrefix(t.Line(i+1), indent)
		if i++; !ok {
			return ""
		}
		title += " > " + part
	}
	return strings.TrimSuffix(title, ":")
}

func nodeOutcome(ok, skipped bool) diag.Outcome {
	switch {
	case skipped:
		return diag.Skipped
	case ok:
		return diag.Passed
	}
	return diag.Failed
}
