package engine

import (
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/gate"
	"github.com/darn/darn/internal/patch"
	"github.com/darn/darn/internal/tree"
)

// verify gives the verdict on a round's patch, and on PASS makes its version
// the last. A patch that turns the check green is judged with all before it.
func (e *engine) verify(ctx context.Context, round *Round) (bool, error) {
	began := time.Now()
	defer func() { round.Duration += time.Since(began) }()
	v := round.Version
	if !v.Report.Passed {
		e.Notify("verdict", round.Bug.ID, "PASS: that error is gone, and the command still fails")
		e.Last, round.Accepted = v, true
		return true, nil
	}
	v, err := e.minimise(ctx, v)
	if err == nil {
		v, err = e.restyle(ctx, v)
	}
	if err != nil {
		return false, err
	}
	verdict, err := e.Judge.Prove(ctx, e.gateCase(v.first(), v), v.Report)
	// A failure that only an earlier patch uncovered may have gone by luck too.
	if in := round.Bug.In; err == nil && len(verdict.Reasons) == 0 && in.Previous != nil && !v.first().shows(round.Bug) && round.Bug.Diagnostics[0].AtRunTime {
		var last gate.Verdict
		last, err = gate.Judge{Check: e.Judge.Check, Runner: e.Runner}.Prove(ctx, e.gateCase(in, round.Version), round.Version.Report)
		verdict.Reasons, verdict.Flaky = last.Reasons, last.Flaky
	}
	if err != nil {
		return false, err
	}
	if len(verdict.Reasons) == 0 {
		e.Notify("verdict", round.Bug.ID, "PASS: the command is green")
		e.Last, e.Proof, round.Accepted = v, verdict.Proof, true
		return true, nil
	}
	e.Notify("verdict", round.Bug.ID, "FAIL: "+verdict.Reasons[0].Message)
	round.Tried = append(round.Tried, round.Why+" "+verdict.Reasons[0].Message)
	if e.Flaky = verdict.Flaky; e.Flaky != "" {
		return false, errFlaky
	}
	return false, nil
}

// minimise leaves out each earlier patch that a green version can do without.
func (e *engine) minimise(ctx context.Context, v *Version) (*Version, error) {
	for i := len(v.steps()) - 2; i >= 0; i-- {
		less := v.without(i)
		if less == nil || e.breaksParse(v, less) {
			continue
		}
		var err error
		if less.Report, err = e.run(ctx, less.Project); err != nil {
			return nil, err
		}
		if less.Report.Passed {
			v = less
		}
	}
	return v, nil
}

// restyle folds the project's style into the last patch of a green version, if it stays green.
func (e *engine) restyle(ctx context.Context, v *Version) (*Version, error) {
	if e.Restyle == nil {
		return v, nil
	}
	project := e.Restyle(ctx, v.first().Project, v.Project)
	styled, err := v.Previous.apply(patch.From(project.Since(v.Previous.Project)), v.Round)
	if err != nil || project.Key() == v.Project.Key() {
		return v, ctx.Err()
	}
	if styled.Report, err = e.run(ctx, project); err != nil || !styled.Report.Passed {
		return v, err
	}
	styled.byTool, v.Round.Version = v.byTool, styled
	return styled, nil
}

// without returns the version less its i-th patch, or nil if a later one builds on that.
func (v *Version) without(i int) *Version {
	steps := v.steps()
	less := steps[i].Previous
	back := steps[i].patch.Invert(less.Project.Read)
	for _, step := range steps[i+1:] {
		moved, ok := step.patch.Rebase(back)
		if !ok {
			return nil
		}
		if back, ok = back.Rebase(step.patch); !ok {
			return nil
		}
		next, err := less.apply(moved, step.Round)
		if err != nil {
			return nil
		}
		less, next.byTool, next.Report = next, step.byTool, step.Report
	}
	return less
}

// breaksParse spares the run of a version that plainly does not parse.
func (e *engine) breaksParse(v, less *Version) bool {
	return slices.ContainsFunc(less.Project.Since(v.Project), func(c patch.Change) bool {
		pack := e.Packs.For(c.File)
		return pack != nil && tree.Parses(pack.Grammar(c.File), c.Old) && !tree.Parses(pack.Grammar(c.File), c.New)
	})
}
