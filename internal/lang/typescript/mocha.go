package typescript

import (
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

var mocha = &lang.TestRunner{
	Programs: []string{"mocha"},
	Call:     called(`_?mocha(\.js)?`),
	Silent:   regexp.MustCompile(` (-R|--reporter|--list-\w+)\b`),
	Output:   lang.Output{Readers: []func(*lang.Transcript){readMocha}},
	Alone: func(call script.Call, t lang.TestRun) []string {
		// Mocha joins titles with a blank, and a title may hold " > " itself.
		return lang.Appended(call, "--grep", strings.ReplaceAll(regexp.QuoteMeta(t.Failure.Test), " > ", " (> )?")+"$")
	},
	Some: func(call script.Call, _, names []string) []string {
		return lang.Appended(call, "--grep", titled(names))
	},
	Rigging:  []string{"--timeout=0"},
	Settings: regexp.MustCompile(`^\.mocharc`),
}

var (
	mochaFail    = regexp.MustCompile(`^  \d+\) (.*)$`)
	mochaSummary = regexp.MustCompile(`^  (\d+) passing\b`)
)

func readMocha(t *lang.Transcript) {
	t.Each(mochaFail, func(i int, m []string) {
		if title := mochaTitle(t, i, m[1]); title != "" {
			record(t, i, title, diag.Failed)
		}
	})
	t.Each(mochaSummary, func(_ int, m []string) { t.Passed += lang.Number(m[1]) })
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
