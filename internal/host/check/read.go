package check

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
)

// maxDiagnostics is how many errors of one run are kept.
const maxDiagnostics = 1000

// Read makes a report of what the command printed and wrote.
func (c Command) Read(project *source.Project, lines []string, written func(string) [][]byte, outcome sandbox.Outcome) *diag.Report {
	t := &lang.Transcript{Lines: lines, Written: written, Tests: map[string]diag.Outcome{}}
	shown := slices.Clone(lines)
	for _, output := range c.Packs.Outputs() {
		for _, read := range output.Readers {
			read(t)
		}
		if output.Added != nil {
			shown = slices.DeleteFunc(shown, output.Added.MatchString)
		}
	}
	r := &diag.Report{
		Passed: outcome.Exit == 0 && !outcome.TimedOut, Exit: outcome.Exit, TimedOut: outcome.TimedOut, Idle: outcome.Idle,
		Duration: outcome.Duration, Output: abridge(shown), Tests: t.Tests,
	}
	r.Unnamed = max(t.Passed-r.Count(diag.Passed), 0)
	if r.Passed {
		return r
	}
	if len(t.Findings) == 0 {
		readAnyTool(t)
	}
	r.Diagnostics = c.diagnostics(project, t)
	if len(r.Diagnostics) == 0 {
		r.Diagnostics = []diag.Diagnostic{unknown(shown, outcome)}
	}
	r.Environment = cmp.Or(t.Fault, c.environment(project, r))
	return r
}

// diagnostics places the findings in the project, each once, and gives every
// test that failed one of its own.
func (c Command) diagnostics(project *source.Project, t *lang.Transcript) []diag.Diagnostic {
	slices.SortStableFunc(t.Findings, func(a, b lang.Finding) int { return cmp.Compare(a.At, b.At) })
	places := newLocator(project, c.Dir, c.Line, t.Lines)
	var list []diag.Diagnostic
	seen, explained := map[string]bool{}, map[string]bool{}
	for _, f := range t.Findings[:min(len(t.Findings), maxDiagnostics)] {
		d := places.locate(f)
		if key := fmt.Sprint(d.Place, d.Message, d.Test); !seen[key] && (d.Kind != diag.Unknown || d.File != "") {
			seen[key], explained[d.Test] = true, true
			list = append(list, d)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(t.Tests)) {
		// A test that has no error of its own beside others that do is their group.
		if t.Tests[id] == diag.Failed && !explained[id] && len(explained) == 0 && len(list) < maxDiagnostics {
			list = append(list, diag.Diagnostic{
				Kind: diag.Assertion, Type: "TestFailure", Message: "the test " + id + " failed", Test: id, AtRunTime: true,
			})
		}
	}
	return list
}

var anyTool = regexp.MustCompile(`^\s*([^\s:][^:]*):(\d+):(?:(\d+):?)? +(?:(warning|note)\b|(?:fatal )?error:? )?(.*)`)

// readAnyTool reads "file:line:column: message", which most tools can print.
func readAnyTool(t *lang.Transcript) {
	t.Each(anyTool, func(i int, m []string) {
		if m[4] == "" {
			d := diag.Diagnostic{Place: lang.At(m[1], m[2], m[3]), Kind: diag.Unknown, Type: "Error", Message: m[5]}
			t.Add(lang.Finding{Diagnostic: d, At: i, Unit: lang.Runes}, nil)
		}
	})
}

// unknown stands for a failure that no reader understood.
func unknown(lines []string, outcome sandbox.Outcome) diag.Diagnostic {
	d := diag.Diagnostic{Kind: diag.Unknown, Type: "Error", Message: fmt.Sprintf("the command exits with status %d", outcome.Exit)}
	if outcome.TimedOut {
		d.Type, d.Message = "Timeout", "the command does not end in time"
		return d
	}
	for _, line := range slices.Backward(lines) {
		if line = strings.TrimSpace(line); line != "" {
			d.Message += ": " + line
			break
		}
	}
	return d
}
