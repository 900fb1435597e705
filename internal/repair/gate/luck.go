package gate

import (
	"bytes"
	"context"
	"errors"
	"path"
	"slices"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
)

const (
	// runs is how often a result must be seen, with the patch and without.
	runs = 5
	// startUp is about what a runner takes to run one test by itself.
	startUp = 2 * time.Second
)

// notLuck reruns what failed, unless the patch plainly explains each error.
func (t *trial) notLuck(ctx context.Context) error {
	if t.Red.Passed {
		return nil
	}
	tests, doubtful := t.unexplained()
	if !doubtful {
		return nil
	}
	// One edit that truly cures one test is no luck. Of several edits, another may owe its place to luck.
	if len(tests) > 1 && len(patch.From(t.After.Since(t.Before))) == 1 && t.green.Duration > startUp/2 {
		tests = tests[:1]
	}
	// A quick suite is cheaper to run together.
	if len(tests) == 1 || len(tests) > 1 && t.green.Duration > startUp {
		if settled, err := t.rerunAlone(ctx, tests); settled || err != nil {
			return err
		}
	}
	return t.rerunWhole(ctx, tests)
}

// unexplained reports whether any error could have gone away by chance, and
// returns the tests that had those errors, if each has one.
func (t *trial) unexplained() (tests []string, doubtful bool) {
	changes := t.After.Since(t.Before)
	explained, nameless := map[string]bool{}, t.Red.TimedOut
	for _, d := range t.Red.Diagnostics {
		switch {
		case explains(changes, d) || t.isSteady(d):
			explained[d.Test] = true
		case d.Test != "" && passes(t.green, d.Test):
			tests = append(tests, d.Test)
		default:
			nameless = true
		}
	}
	for _, id := range testsThat(diag.Failed, t.Red) {
		// A group of tests fails with its member, and has no error of its own.
		if !explained[id] && passes(t.green, id) && !hasMember(id, t.Red) {
			tests = append(tests, id)
		}
	}
	if nameless {
		return nil, true
	}
	slices.Sort(tests)
	return slices.Compact(tests), len(tests) > 0
}

// isSteady reports whether an error that no reader understands cannot be lucky: a linter's, or one that the project's
// own formatter, generator or package manager has cured.
func (t *trial) isSteady(d diag.Diagnostic) bool {
	if d.Kind != diag.Unknown || d.Test != "" || t.Red.TimedOut || t.Red.Count(diag.Failed) > 0 {
		return false
	}
	byTool := !slices.ContainsFunc(t.After.Since(t.Before), func(c patch.Change) bool { return !slices.Contains(t.ByTool, c.File) })
	return byTool || t.Check.From(t.Before, t.Red.Step+1).String() != t.Check.From(t.Before, t.Red.Step).String()
}

// explains reports whether an error is one that only a change of code cures.
func explains(changes []patch.Change, d diag.Diagnostic) bool {
	switch d.Kind {
	case diag.Crash, diag.Assertion, diag.Unknown:
		return false
	case diag.Wiring: // it has been replayed before it was reported
		return true
	case diag.Type, diag.Lint, diag.Link, diag.Unused:
		return !d.AtRunTime
	}
	// A running program may meet a missing name only now and then, so the
	// patch must have to do with it.
	return !d.AtRunTime || slices.ContainsFunc(changes, func(c patch.Change) bool { return concerns(c, d) })
}

// concerns reports whether a change edits the name or the text that an error is about.
func concerns(c patch.Change, d diag.Diagnostic) bool {
	if d.Kind == diag.Syntax || d.Name == "" {
		return c.File == d.File
	}
	name := []byte(path.Base(d.Name))
	return slices.ContainsFunc(udiff.Lines(string(c.Old), string(c.New)), func(e udiff.Edit) bool {
		return bytes.Contains(c.Old[e.Start:e.End], name) || bytes.Contains([]byte(e.New), name)
	})
}

// rerunAlone runs the first and the last of some tests, each by itself. Luck that turns them all would turn these.
// That settles nothing if the runner cannot do so, or if a test needs the rest of its suite to fail or to pass.
func (t *trial) rerunAlone(ctx context.Context, tests []string) (settled bool, err error) {
	for _, test := range slices.Compact([]string{tests[0], tests[len(tests)-1]}) {
		alone := t.Check.Part(t.After, errorOf(test, t.Red))
		if alone.String() == t.Check.String() {
			return false, nil
		}
		for _, side := range []struct {
			name    string
			version *source.Project
			whole   *diag.Report
		}{{"with", t.After, t.green}, {"without", t.Before, t.Red}} {
			seen, err := t.repeatAlone(ctx, alone, side.version, test, side.whole)
			if err != nil || t.flipped(seen, []string{test}, side.name) {
				return true, err
			}
			if passes(seen[0], test) != passes(side.whole, test) {
				return false, nil
			}
		}
		t.shown("The test %s passed %d times with the patch and failed %d times without.", test, runs, runs)
	}
	return true, nil
}

// repeatAlone gathers the runs of one test that are still lacking after a whole one. They are made side by side, in
// isolation, and count if each ends as that did.
func (t *trial) repeatAlone(
	ctx context.Context, alone check.Check, version *source.Project, test string, whole *diag.Report,
) ([]*diag.Report, error) {
	if check.Width(alone) > 1 && !t.Red.TimedOut {
		seen, err := check.Several(ctx, alone, slices.Repeat([]*source.Project{version.With(nil)}, runs-1)...)
		if err == nil && !slices.ContainsFunc(seen, func(run *diag.Report) bool { return !endsAlike(run, whole, test) }) {
			return seen, nil
		}
		// One that differs from the others has flipped. If all differ, the test may need a service.
		if err == nil && slices.ContainsFunc(seen, func(run *diag.Report) bool { return passes(run, test) != passes(seen[0], test) }) {
			return seen, nil
		}
	}
	return t.repeat(ctx, alone, version, nil)
}

// endsAlike reports whether a test passes in two runs, or fails in both with one kind of error.
func endsAlike(a, b *diag.Report, test string) bool {
	x, y := errorOf(test, a), errorOf(test, b)
	return passes(a, test) == passes(b, test) && x.Type == y.Type && x.Place == y.Place
}

// errorOf returns a test's first error in a run, or one that only names the test.
func errorOf(test string, run *diag.Report) diag.Diagnostic {
	if at := slices.IndexFunc(run.Diagnostics, func(d diag.Diagnostic) bool { return d.Test == test }); at >= 0 {
		return run.Diagnostics[at]
	}
	return diag.Diagnostic{Test: test}
}

// rerunWhole runs the whole check. The two runs already made count.
func (t *trial) rerunWhole(ctx context.Context, tests []string) error {
	subjects := append(slices.Clone(tests), "")
	with, err := t.repeat(ctx, t.Check, t.After, t.green)
	if err != nil || t.flipped(with, subjects, "with") {
		return err
	}
	without, err := t.repeat(ctx, t.Check, t.Before, t.Red)
	if err != nil || t.flipped(without, subjects, "without") {
		return err
	}
	t.shown("The command passed %d times with the patch and failed %d times without.", len(with), len(without))
	return nil
}

// repeat gathers runs of a check on one version, starting from a run that has
// been made already, if any. It stops early once they disagree, and does not
// wait for the timeout twice.
func (t *trial) repeat(ctx context.Context, c check.Check, version *source.Project, made *diag.Report) ([]*diag.Report, error) {
	var seen []*diag.Report
	if made != nil {
		seen = append(seen, made)
	}
	for len(seen) < runs {
		run, err := t.rerun(ctx, c, version)
		if err != nil {
			return nil, err
		}
		if seen = append(seen, run); run.Passed != seen[0].Passed || run.TimedOut {
			break
		}
	}
	return seen, nil
}

// rerun runs a check once. Code that is known to hang gets only as long as a
// lucky run would need, which the run with the patch tells.
func (t *trial) rerun(ctx context.Context, c check.Check, version *source.Project) (*diag.Report, error) {
	if version != t.Before || !t.Red.TimedOut {
		return c.Run(ctx, version)
	}
	brief, cancel := context.WithTimeout(ctx, 2*t.green.Duration+startUp/2)
	defer cancel()
	run, err := c.Run(brief, version)
	if ctx.Err() == nil && errors.Is(brief.Err(), context.DeadlineExceeded) {
		return &diag.Report{}, nil
	}
	return run, err
}

// flipped refuses the patch if runs of one version disagree about one of the
// subjects: a test's id, or "" for the whole check.
func (t *trial) flipped(seen []*diag.Report, subjects []string, side string) bool {
	for _, subject := range subjects {
		failed := slices.IndexFunc(seen, func(run *diag.Report) bool { return !passes(run, subject) })
		if failed < 0 || !slices.ContainsFunc(seen, func(run *diag.Report) bool { return passes(run, subject) }) {
			continue
		}
		if ids := testsThat(diag.Failed, seen[failed]); subject == "" && len(ids) > 0 {
			subject = ids[0]
		}
		if subject == "" {
			at, _ := failure(seen[failed])
			t.Flaky = t.Check.String()
			t.refuse(at, codeFlaky, "The command both passed and failed %s the patch, so its green proves nothing.", side)
		} else {
			t.Flaky = subject
			t.refuse(placeOf(subject, seen[failed]), codeFlaky,
				"The test %s both passed and failed %s the patch, so its green proves nothing.", subject, side)
		}
		return true
	}
	return false
}

// passes reports whether a test, or for "" the whole check, passed in a run.
func passes(run *diag.Report, test string) bool {
	if test == "" {
		return run.Passed
	}
	return run.Tests[test] == diag.Passed || run.Tests[test] == "" && run.Unnamed > 0
}
