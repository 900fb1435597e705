package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
)

// Broken returns a reason for each test that passed in one run and fails, is
// skipped or is missing in a later one.
func Broken(before, after *diag.Report) []Reason {
	var reasons []Reason
	for _, id := range testsThat(diag.Passed, before) {
		switch after.Tests[id] {
		case diag.Passed:
		case diag.Failed:
			reasons = append(reasons, refuseAt(placeOf(id, after), codeTestBroken,
				"The test %s passed before the patch and fails with it.", id))
		case diag.Skipped:
			reasons = append(reasons, refuseAt(placeOf(id, after), codeTestNotRun,
				"The test %s passed before the patch and is skipped with it.", id))
		default:
			if after.Unnamed == 0 && !hasOtherID(id, before, after) {
				reasons = append(reasons, refuseAt(placeOf(id, after), codeTestNotRun,
					"The test %s passed before the patch and does not run with it.", id))
			}
		}
	}
	if was, now := before.Count(diag.Passed), after.Count(diag.Passed); reasons == nil && now < was {
		reasons = append(reasons, refuseAt(diag.Place{}, codeTestNotRun,
			"The runner reports %s passed before the patch, and %d with it.", count(was, "test"), now))
	}
	return reasons
}

// hasOtherID reports whether a case of a test is missing only by its name, as one that holds the time is: the test still has as many.
func hasOtherID(id string, before, after *diag.Report) bool {
	test, _, isCase := strings.Cut(id, "[")
	cases := func(run *diag.Report) (count int) {
		for other, outcome := range run.Tests {
			if strings.HasPrefix(other, test+"[") && outcome != diag.Skipped {
				count++
			}
		}
		return count
	}
	return isCase && cases(after) >= cases(before)
}

// testsRan holds the green run to the runner's own report, since a status of 0
// is also what an early exit gives.
func (t *trial) testsRan(context.Context) error {
	failed, passed := testsThat(diag.Failed, t.Red), t.green.Count(diag.Passed)
	red := t.withoutRenamed()
	// Where a runner only counts what passes, each test that failed must add one.
	spare := passed - red.Count(diag.Passed)
	for _, id := range testsThat(diag.Failed, red) {
		switch outcome := t.green.Tests[id]; {
		case outcome == diag.Failed:
			t.refuse(placeOf(id, t.green), codeTestFails, "The test %s still fails, though the command exits with status 0.", id)
		case outcome == diag.Skipped:
			t.refuse(placeOf(id, red), codeTestNotRun, "The test %s failed before the patch and is skipped with it.", id)
		case outcome == "" && t.green.Unnamed > 0 && spare > 0:
			spare--
		case outcome == "" && (passed == 0 || !t.failedToLoad(id)) && !hasOtherID(id, red, t.green):
			t.refuse(placeOf(id, red), codeTestNotRun, "The test %s failed before the patch and does not run with it.", id)
		}
	}
	t.Reasons = append(t.Reasons, Broken(red, t.green)...)
	switch {
	case len(t.Reasons) > 0:
	case len(t.green.Inherited) == 0 && len(t.green.Tests)+passed == 0 && !t.Red.Passed && t.expectsTests():
		at, _ := failure(t.Red)
		t.refuse(at, codeNoTestsRan, "The command exits with status 0, but its runner reports no test.")
	case len(failed) > 0:
		t.shown("The runner reports %s passed, with each that had failed, and none missing.", count(passed, "test"))
	case passed > 0:
		t.shown("The runner reports %s passed, and none missing.", count(passed, "test"))
	}
	return nil
}

// withoutRenamed returns the red run less the tests that now go by other ids,
// where tests may be edited: an id may hold the very value that is expected.
func (t *trial) withoutRenamed() *diag.Report {
	red := *t.Red
	red.Tests = maps.Clone(red.Tests)
	maps.DeleteFunc(red.Tests, func(id string, _ diag.Outcome) bool { return t.green.Tests[id] == "" })
	fresh := slices.DeleteFunc(testsThat(diag.Passed, t.green), func(id string) bool { return t.Red.Tests[id] != "" })
	if (t.EditTests || t.heard) && len(fresh) >= len(t.Red.Tests)-len(red.Tests) {
		return &red
	}
	return t.Red
}

// failedToLoad reports whether an id of the red run stands for a file or a
// group that failed as a whole, whose tests the green run lists instead.
func (t *trial) failedToLoad(id string) bool {
	_, isFile := t.Before.Resolve(t.Dir, id)
	return isFile || hasMember(id, t.green) || slices.ContainsFunc(t.Red.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Test == id && !d.AtRunTime && d.Kind != diag.Assertion
	})
}

// hasMember reports whether a run has a test within the group of that id.
func hasMember(group string, run *diag.Report) bool {
	for id := range run.Tests {
		if rest, ok := strings.CutPrefix(id, group); ok && rest != "" && strings.ContainsAny(rest[:1], ":/.#[ ") {
			return true
		}
	}
	return false
}

// redirected matches a script that sends output to a file.
var redirected = regexp.MustCompile(`\s>\s*[\w/]`)

// reportsTests reports whether a call is of a runner that should have named the green run's tests.
func (t *trial) reportsTests(call shell.Call) bool {
	runner := t.Packs.RunnerOf(call.Args)
	return runner != nil && (runner.Silent == nil || !runner.Silent.MatchString(strings.Join(call.Args, " "))) &&
		(runner.NoTests == nil || !runner.NoTests.MatchString(t.green.Output))
}

// expectsTests reports whether the command runs a test runner on a project
// that has tests.
func (t *trial) expectsTests() bool {
	runsTests := slices.ContainsFunc(script.Reached(t.Before, t.Dir, t.Command), func(s script.Script) bool {
		calls, _ := shell.Calls(s.Text) // what does not parse runs nothing
		return slices.ContainsFunc(calls, t.reportsTests) && !redirected.MatchString(s.Text)
	})
	return runsTests && slices.ContainsFunc(t.Before.Files(), func(file string) bool {
		pack := t.Packs.For(file)
		return pack != nil && pack.IsTest(file)
	})
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// testsThat returns the ids of a run's tests with an outcome, sorted.
func testsThat(outcome diag.Outcome, run *diag.Report) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(run.Tests)), func(id string) bool { return run.Tests[id] != outcome })
}

// placeOf returns where a test failed, or else the file that its id names.
func placeOf(id string, run *diag.Report) diag.Place {
	for _, d := range run.Diagnostics {
		if d.Test == id && d.File != "" {
			return d.Place
		}
	}
	if file, _, ok := strings.Cut(id, "::"); ok && strings.Contains(file, ".") {
		return diag.Place{File: file}
	}
	return diag.Place{}
}

func refuseAt(at diag.Place, why refusal, format string, args ...any) Reason {
	return Reason{Code: string(why), File: at.File, Line: at.Line, Message: fmt.Sprintf(format, args...), Cure: cures[why]}
}
