package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var nodeTest = &lang.TestRunner{
	Call:   called(`(node|tsx) (\S+ )*--test`),
	Silent: regexp.MustCompile(` --test-reporter\b`),
	Output: lang.Output{Readers: []func(*lang.Transcript){readNodeTest}},
	Alone:  alone,
	Some: func(call script.Call, files, _ []string) []string {
		if call.Args[len(call.Args)-1] != "--test" {
			return nil // it names files of its own
		}
		return inFiles(call, files, nil)
	},
	Untyped:   true,
	Snapshots: []lang.Fixer{{Call: "node --test", Add: "--test-update-snapshots"}},
	Sniff:     regexp.MustCompile(`\bNODE_TEST_CONTEXT\b`),
}

var (
	tapResult  = regexp.MustCompile(`^\s*(not ok|ok) \d+ -? ?(.*?)( # (?i:SKIP|TODO).*)?$`)
	specResult = regexp.MustCompile(`^\s*([✔✖﹣]) (.*?) \([\d.]+ms\)( # .*)?$`)
	specGroup  = regexp.MustCompile(`^(\s*)▶ (.*)`)
	tapSuite   = regexp.MustCompile(`^\s+type: 'suite'$`)
	tapField   = regexp.MustCompile(`^\s+(error|name|failureType): (?:'(.*)'|"(.*)"|\|-)$`)
)

// readNodeTest reads TAP and the spec reporter. Node calls a file without tests a test that
// passed, which is also what an early exit leaves.
func readNodeTest(t *lang.Transcript) {
	t.Each(tapResult, func(i int, m []string) {
		// A suite is no test, but its own failure counts, as that of a hook.
		if m[1] == "ok" && slices.ContainsFunc(t.After(i, lang.Indented)[:min(len(t.After(i, lang.Indented)), 3)], tapSuite.MatchString) {
			return
		}
		record(t, i, m[2], nodeOutcome(m[1] == "ok", m[3] != ""))
	})
	groups := map[string]bool{}
	t.Each(specGroup, func(_ int, m []string) { groups[m[1]+m[2]] = true })
	t.Each(specResult, func(i int, m []string) {
		if indent := source.Indent([]byte(m[0]), 0); !groups[indent+m[2]] || strings.HasPrefix(t.Line(i-1), "test at ") {
			record(t, i, m[2], nodeOutcome(m[1] == "✔", m[3] != ""))
		}
	})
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

// tapError reads the fields under a "not ok" line.
func tapError(t *lang.Transcript, i int) (class, message string) {
	for j := i + 1; j < len(t.Lines) && j < i+200 && strings.HasPrefix(t.Lines[j], " ") && strings.TrimSpace(t.Lines[j]) != "..."; j++ {
		switch m := tapField.FindStringSubmatch(t.Lines[j]); {
		case m == nil:
		case m[2] == "subtestsFailed":
			return "", ""
		case m[1] == "name":
			class = m[2]
		case m[1] == "error":
			message = cmp.Or(m[2], m[3], strings.TrimSpace(t.Line(j+1)))
		}
	}
	return cmp.Or(class, "Error"), message
}

// alone names the test to Node's own runner, which takes its options before the files.
func alone(call script.Call, t lang.TestRun) []string {
	at := slices.Index(call.Args, "--test")
	return slices.Insert(slices.Clone(call.Words), at+1, shell.Join("--test-name-pattern=^"+regexp.QuoteMeta(t.Failure.Test)+"$"))
}
