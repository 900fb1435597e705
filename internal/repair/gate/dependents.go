package gate

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

// dependentsBuild holds a patch to the other packages of a workspace, which the command may not build.
func (t *trial) dependentsBuild(ctx context.Context) error {
	if t.Runner == nil {
		return nil
	}
	for _, task := range t.Packs.Builds(t.After, t.After.Since(t.Before), false) {
		if !t.inspection.mayBreak(task.Dir) {
			t.shown("The dependents under %s/ were not built, since they name no declaration that has changed.", task.Dir)
			continue
		}
		t.tell(fmt.Sprintf("A declaration has changed, so what depends on it is built: %s in %s", task.Line, task.Dir))
		with, err := t.Runner.Try(ctx, t.After, task)
		if err != nil {
			return err
		}
		if with.Passed {
			t.shown("What depends on the edited code still builds: `%s` in %s.", task.Line, task.Dir)
			continue
		}
		if worse, err := t.worsens(ctx, task, with); err != nil {
			return err
		} else if at, why := failure(with); worse {
			t.refuse(at, codeDependentBreaks, "With the patch, what depends on the edited code does not build: %s.", why)
		}
	}
	return nil
}

// worsens reports whether a build has failed for a new reason. The error that
// the patch cures may have hidden that reason, and then the base revision tells.
func (t *trial) worsens(ctx context.Context, task lang.Task, with *diag.Report) (bool, error) {
	without, err := t.Runner.Try(ctx, t.Before, task)
	if err != nil || without.Passed {
		return err == nil, err
	}
	isNew := func(d diag.Diagnostic) bool {
		return !slices.ContainsFunc(without.Diagnostics, func(old diag.Diagnostic) bool { return old.Identity() == d.Identity() })
	}
	if !slices.ContainsFunc(with.Diagnostics, isNew) || t.Base == nil || t.Base() == nil {
		return false, nil
	}
	base, err := t.Runner.Try(ctx, t.Base(), task)
	return err == nil && base.Passed, err
}
