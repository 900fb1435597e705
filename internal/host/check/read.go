package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
)

// maxDiagnostics is how many errors of one run are kept.
const maxDiagnostics = 1000

// Read makes a report of what the command printed and wrote.
func (c Command) Read(project *source.Project, lines []string, written func(string) [][]byte, outcome sandbox.Outcome) *diag.Report {
	shown, step := readSteps(lines)
	t := &lang.Transcript{Written: written, Tests: map[string]diag.Outcome{}}
	places := newLocator(project, c.Dir, c.Line)
	for _, task := range untangle(c.Packs, shown) {
		places.follow(len(t.Lines), task)
		t.Lines = append(t.Lines, task.lines...)
	}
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
		Duration: outcome.Duration, Output: abridge(shown), Tests: t.Tests, Step: step, Calls: places.calls(t.Calls),
	}
	r.Unnamed = max(t.Passed-r.Count(diag.Passed), 0)
	for _, f := range t.Findings {
		if f.Warning && saysDeprecated.MatchString(f.Type+" "+f.Message) && len(r.Deprecations) < maxDiagnostics {
			r.Deprecations = append(r.Deprecations, places.locate(f))
		}
	}
	if r.Passed {
		return r
	}
	fatal := c.failsOnWarnings(project, r.Output)
	t.Findings = slices.DeleteFunc(t.Findings, func(f lang.Finding) bool { return f.Warning && (!fatal || f.AtRunTime) })
	if len(t.Findings) == 0 {
		readAnyTool(t)
	}
	r.Diagnostics = diagnostics(places, t)
	if len(r.Diagnostics) == 0 {
		r.Diagnostics = []diag.Diagnostic{unknown(stepName(c.Line, step), shown, outcome)}
	}
	r.Environment = cmp.Or(t.Fault, c.environment(project, r))
	return r
}

var (
	fatalWarnings = regexp.MustCompile(`found too many warnings|warnings found and -Werror|warnings are denied|` +
		`warnings were emitted while running checks`)
	saysDeprecated = regexp.MustCompile(`(?i)deprecat|\bremov|Future|Legacy|Moved`)
	fatalFlag      = regexp.MustCompile(`^--(warnings|error-on-warnings?|max-warnings(=0)?)$`)
)

// failsOnWarnings reports whether a tool says that its warnings are fatal, or has been told so.
func (c Command) failsOnWarnings(project *source.Project, output string) bool {
	return fatalWarnings.MatchString(output) || slices.ContainsFunc(script.Calls(project, c.Dir, c.Line), func(call script.Call) bool {
		at := slices.IndexFunc(call.Args, fatalFlag.MatchString)
		return at >= 0 && (call.Args[at] != "--max-warnings" || slices.Index(call.Args, "0") == at+1)
	})
}

// diagnostics places the findings in the project, each once, and gives every
// test that failed one of its own.
func diagnostics(places *locator, t *lang.Transcript) []diag.Diagnostic {
	slices.SortStableFunc(t.Findings, func(a, b lang.Finding) int { return cmp.Compare(a.At, b.At) })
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
func unknown(step string, lines []string, outcome sandbox.Outcome) diag.Diagnostic {
	d := diag.Diagnostic{Kind: diag.Unknown, Type: "Error", Message: fmt.Sprintf("%s exits with status %d", step, outcome.Exit)}
	if outcome.TimedOut {
		d.Type, d.Message = "Timeout", "the command does not end in time"
		return d
	}
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	for i, line := range slices.Backward(lines) {
		if i == 0 || !signsOff.MatchString(line) {
			d.Message += ": " + shorten(strings.TrimSpace(line))
			break
		}
	}
	return d
}

// signsOff matches the lines with which a tool ends after it has said what failed.
var signsOff = regexp.MustCompile(`(?i)complete log of this run|^check the log at|^\s*(help|hint|note): |` +
	`\.{3}.*(Passed|Skipped)$|^npm (error|ERR!)\s*$`)
