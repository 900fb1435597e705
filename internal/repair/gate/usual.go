package gate

import (
	"context"
	"path"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
)

// A suite is a run of tests on the patched project.
type suite struct {
	lang.Task
	report *diag.Report
}

func reportsTests(run *diag.Report) bool { return len(run.Tests)+run.Unnamed > 0 }

// usualTestsHold runs the project's usual tests where the command only parses, compiles or
// lints, which says nothing of behaviour. Tests that failed before may still fail.
func (t *trial) usualTestsHold(ctx context.Context) error {
	ranCode := slices.ContainsFunc(t.Red.Diagnostics, func(d diag.Diagnostic) bool { return d.AtRunTime || d.Kind == diag.Wiring })
	if len(t.suites) > 0 || ranCode || t.Runner == nil {
		return nil
	}
	var tasks []lang.Task
	asked := map[string]bool{}
	for _, f := range t.inspection.sources {
		key := f.pack.Name + " " + path.Dir(f.File)
		if asked[key] {
			continue
		}
		asked[key] = true
		task, found := f.pack.UsualTests(ctx, t.site(t.After), f.File)
		isGuard := slices.ContainsFunc(t.Guards, func(guard check.Check) bool { return guard.String() == task.Line })
		if found && !slices.Contains(tasks, task) && (task.Dir != t.Dir || task.Line != t.Command && !isGuard) {
			tasks = append(tasks, task)
		}
	}
	for _, task := range tasks {
		t.holdTo(ctx, task)
	}
	return ctx.Err()
}

func (t *trial) holdTo(ctx context.Context, task lang.Task) {
	with, ended := t.try(ctx, t.After, task)
	if !ended {
		t.shown("The usual tests, `%s`, could not be run to their end, so they show nothing.", task.Line)
		return
	}
	if reportsTests(with) {
		t.suites = append(t.suites, suite{task, with})
	}
	if with.Passed {
		t.shown("The command reports no tests, so the usual ones were run too: `%s` passes.", task.Line)
		return
	}
	// Both runs are isolated or neither is, so that only the patch can make them differ.
	without, ended := t.try(ctx, t.Before.VouchedAs(t.After), task)
	at, why := failure(with)
	switch {
	case !ended || !without.Passed && without.Count(diag.Passed) == 0:
		t.shown("The usual tests, `%s`, fail with the patch, and none is known to pass without it: %s.", task.Line, why)
	case without.Passed:
		t.refuse(at, codeGuardFails, "The usual tests, `%s`, pass without the patch and fail with it: %s.", task.Line, why)
	default:
		t.Reasons = append(t.Reasons, Broken(without, with)...)
		t.shown("The usual tests, `%s`, fail with the patch and without it. Each that passed still does.", task.Line)
	}
}

// try makes a run that the user did not ask for. It may take a third of the time that is
// left, so that a slow suite does not cost the patch its proof.
func (t *trial) try(ctx context.Context, version *source.Project, task lang.Task) (run *diag.Report, ended bool) {
	if deadline, ok := ctx.Deadline(); ok {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/3)
		defer cancel()
	}
	run, err := t.Runner.Try(ctx, version, task)
	return run, err == nil && !run.TimedOut
}

func (t *trial) site(version *source.Project) lang.Site {
	return lang.Site{Project: version, Command: t.Command, Dir: t.Dir, Runner: t.Runner}
}
