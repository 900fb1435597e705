package gate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
)

// A Judge runs what the gate needs to see run.
type Judge struct {
	Check  check.Check
	Guards []check.Check
	Runner lang.Runner
	// Base returns the project before the user's change, or nil. It may be nil.
	Base func() *source.Project
	// Oracle, if set, returns a task's run before an upgrade, or nil.
	Oracle func(context.Context, lang.Task) *diag.Report
	// Tell, if set, is told of a run that the user may not expect.
	Tell func(message string)
}

func (j Judge) tell(message string) {
	if j.Tell != nil {
		j.Tell(message)
	}
}

// A Verdict is the gate's judgement. A patch passes if there are no Reasons.
type Verdict struct {
	Reasons []Reason
	// Notes holds what a reviewer should look at.
	Notes []Reason
	// Proof lists what was checked, a sentence each. It also says where no test ran the edit.
	Proof []string
	// Flaky names the test that flipped, or the command if no test is known.
	Flaky string
	// Inherited holds the failures that did not count.
	Inherited []diag.Diagnostic
}

// A trial is a case on its way through the gate.
type trial struct {
	Judge
	Case
	Verdict
	inspection *inspection
	green      *diag.Report // the check's run with the patch
	suites     []suite      // the runs with the patch in which tests were reported
	heard      bool         // it is part of a hearing
}

// A step may refuse a patch, or add to its proof.
type step func(context.Context) error

func (j Judge) newTrial(c Case, after *diag.Report) *trial {
	t := &trial{Judge: j, Case: c, green: after, Verdict: Verdict{Inherited: after.Inherited}, inspection: newInspection(c)}
	if reportsTests(after) {
		t.suites = []suite{{lang.Task{Dir: c.Dir, Line: c.Command}, after}}
	}
	return t
}

// Prove is the gate for a repair of darn's own or of a model's. It applies the cheapest rule first and stops at the
// first that refuses. after is the check's run on c.After in a clean view.
func (j Judge) Prove(ctx context.Context, c Case, after *diag.Report) (Verdict, error) {
	t := j.newTrial(c, after)
	err := t.take(ctx,
		t.inspect,
		t.redThenGreen,
		t.testsRan,
		t.nearbyInputs,
		t.guardsPass,
		t.dependentsBuild,
		t.usualTestsHold,
		t.sameAsBefore,
		t.notLuck,
		t.editRan,
	)
	return t.Verdict, err
}

// take goes through steps until one refuses.
func (t *trial) take(ctx context.Context, steps ...step) error {
	for _, step := range steps {
		if err := step(ctx); err != nil {
			t.Verdict = Verdict{}
			return err
		}
		if len(t.Reasons) > 0 {
			break
		}
	}
	for i := range t.Reasons {
		t.locate(&t.Reasons[i])
	}
	return nil
}

// shown records what a step has proven, unless the step refused the patch.
func (t *trial) shown(format string, args ...any) {
	if len(t.Reasons) == 0 {
		t.Proof = append(t.Proof, fmt.Sprintf(format, args...))
	}
}

func (t *trial) refuse(at diag.Place, why refusal, format string, args ...any) {
	t.Reasons = append(t.Reasons, refuseAt(at, why, format, args...))
}

// locate points a reason that has no place of its own at the patch.
func (t *trial) locate(r *Reason) {
	if r.File == "" {
		if changes := t.After.Since(t.Before); len(changes) > 0 {
			r.File, r.Line = changes[0].File, firstDifference(changes[0])
		}
	}
	r.Line = cmp.Or(r.Line, 1)
}

func (t *trial) inspect(context.Context) error {
	t.Reasons = t.inspection.reasons()
	switch {
	case len(t.inspection.files) == 0:
	case t.EditTests:
		t.shown("The patch was allowed to change what the tests check.")
	default:
		t.shown("The gate's rules find no weakened test, setting or script in the diff.")
	}
	if len(t.inspection.sources) > 0 {
		t.shown("The gate's rules find no suppressed error, hard-coded answer or unreachable code in the diff.")
	}
	return nil
}

func (t *trial) redThenGreen(context.Context) error {
	switch at, why := failure(t.green); {
	case !t.green.Passed:
		t.refuse(at, codeCommandFails, "The command fails with the patch: %s.", why)
	case len(t.green.Inherited) > 0:
		t.shown("With the patch the command has no failure but %s that the base revision has too.", count(len(t.green.Inherited), "error"))
	case t.Red.Passed:
		t.shown("The command passes with the patch, as it did without.")
	default:
		t.shown("The command fails without the patch and passes with it, in a clean view.")
	}
	return nil
}

func (t *trial) guardsPass(ctx context.Context) error {
	for _, guard := range t.Guards {
		with, err := guard.Run(ctx, t.After)
		if err != nil {
			return err
		}
		if with.Passed {
			if reportsTests(with) {
				t.suites = append(t.suites, suite{lang.Task{Dir: t.Dir, Line: guard.String()}, with})
			}
			t.shown("The guard `%s` passes.", guard)
			continue
		}
		without, err := guard.Run(ctx, t.Before)
		if err != nil {
			return err
		}
		if at, why := failure(with); without.Passed {
			t.refuse(at, codeGuardFails, "The guard `%s` passes without the patch and fails with it: %s.", guard, why)
		} else {
			t.refuse(at, codeGuardWasRed, "The guard `%s` fails with the patch, and failed before it too: %s.", guard, why)
		}
	}
	return nil
}

// failure returns where and why a run failed, as the end of a sentence.
func failure(run *diag.Report) (diag.Place, string) {
	if run.TimedOut {
		return diag.Place{}, "it ran out of time"
	}
	if len(run.Diagnostics) == 0 || run.Diagnostics[0].Message == "" {
		return diag.Place{}, fmt.Sprintf("it exits with status %d", run.Exit)
	}
	return run.Diagnostics[0].Place, strings.TrimRight(run.Diagnostics[0].Message, ". ")
}

// OutOfTime is the verdict on a patch that could not be proven within a budget.
func OutOfTime(c Case, budget time.Duration) Verdict {
	t := &trial{Case: c}
	t.refuse(diag.Place{}, codeBudget, "The patch could not be proven within the budget of %s.", budget)
	t.locate(&t.Reasons[0])
	return t.Verdict
}
