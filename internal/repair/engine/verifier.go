package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/repair/gate"
)

// verify gives the verdict on a bug's patch, and on PASS makes its version
// the last. A patch that turns the check green is judged with all before it.
func (e *engine) verify(ctx context.Context, bug *Bug) (bool, error) {
	round := bug.round
	if round == nil {
		return !e.Last.shows(bug), nil
	}
	began := time.Now()
	defer func() { round.Duration += time.Since(began) }()
	v := round.Version
	if !v.Report.Passed {
		e.credit(bug, v)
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
	verdict, err := e.Judge.Prove(ctx, e.gateCase(v.First(), v), v.Report)
	// A failure that only an earlier patch uncovered may have gone by luck too.
	if in := round.Bug.In; err == nil && len(verdict.Reasons) == 0 && in.Previous != nil &&
		!v.First().shows(round.Bug) && round.Bug.Diagnostics[0].AtRunTime {
		var last gate.Verdict
		last, err = gate.Judge{Check: e.Judge.Check, Runner: e.Runner}.Prove(ctx, e.gateCase(in, round.Version), round.Version.Report)
		verdict.Reasons, verdict.Flaky = last.Reasons, last.Flaky
	}
	// A verdict that comes after the end was given on trees that were cut short.
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return false, err
	}
	if len(verdict.Reasons) == 0 {
		e.Notify("verdict", round.Bug.ID, "PASS: the command is green")
		e.credit(bug, round.Version)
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

// credit counts the errors that went with a bug's own, and belong to no other bug, as having its cause.
func (e *engine) credit(bug *Bug, v *Version) {
	if len(v.uncovered()) > 0 || v.Previous != bug.In {
		return // they may only be hidden
	}
	others := map[string]bool{}
	for _, d := range v.Report.Diagnostics {
		others[d.Identity()] = true
	}
	for _, b := range e.board {
		for _, d := range b.Diagnostics {
			others[d.Identity()] = others[d.Identity()] || !b.waits()
		}
	}
	for _, d := range bug.In.Report.Diagnostics {
		if !others[d.Identity()] {
			bug.Alike++
		}
	}
}

// restyle folds the project's style into the last patch of a green version, if it stays green.
func (e *engine) restyle(ctx context.Context, v *Version) (*Version, error) {
	if e.Restyle == nil {
		return v, nil
	}
	project := e.Restyle(ctx, v.First().Project, v.Project)
	styled, err := v.Previous.apply(patch.From(project.Since(v.Previous.Project)), v.Round, !v.Project.Invented())
	if err != nil || project.Key() == v.Project.Key() {
		return v, ctx.Err()
	}
	if styled.Report, err = e.run(ctx, styled.Project); err != nil || !styled.Report.Passed {
		return v, err
	}
	styled.byTool, styled.followed, v.Round.Version = v.byTool, v.followed, styled
	return styled, nil
}
