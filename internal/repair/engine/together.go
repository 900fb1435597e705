package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

// together lets analysts share one run of the check. It takes each bug's first
// candidate, if that is routine, has no rival and edits only the file at fault.
// Unless the run shows just these bugs gone, each goes on by itself.
func (e *engine) together(ctx context.Context, bugs []*Bug) error {
	bugs = slices.DeleteFunc(bugs, func(b *Bug) bool { return b.Attempt > 1 || !e.tip.shows(b) })
	if len(bugs) < 2 {
		return nil
	}
	began, v := time.Now(), e.tip
	var offers []offer
	var steps []*Version
	for _, bug := range bugs {
		bug.follow(e.tip)
		o, ok := e.draw(ctx, bug.queue, true)
		if !ok {
			continue
		}
		rival, tied := bug.queue.near(o, strategy.Tie)
		if tied {
			bug.queue.putBack(rival)
		}
		bug.queue.putBack(o)
		next, err := v.apply(o.Patch, &Round{Bug: bug, Attempt: 1, Strategy: o.strategy, Candidate: o.Candidate}, true)
		routine := o.Vouches() && !tied && !o.ByTool && o.followed() == nil && !objection.ChangesBehaviour(bug.Diagnostics[0], o.Evidence)
		local := o.base == e.tip.Project && slices.Equal(o.Patch.Files(), []string{bug.Diagnostics[0].File})
		if err == nil && routine && local && e.forbids(v, next, o) == "" {
			next.Report = v.Report // until the run tells
			v, offers, steps = next, append(offers, o), append(steps, next)
		}
	}
	if len(steps) < 2 {
		return nil
	}
	for _, o := range offers {
		e.Notify("trial", o.bug.ID, o.Why)
	}
	e.Trials += len(offers)
	report, err := e.run(ctx, v.Project)
	if err != nil || !e.curesJust(offers, report) {
		return err
	}
	for _, step := range slices.Backward(steps) {
		step.Report, report = report, withFailures(report, e.tip.Report, step.Round.Bug)
	}
	for _, step := range steps {
		round := step.Round
		round.Bug.queue.ahead = round.Bug.queue.ahead[1:]
		round.Bug.In, round.Version, round.Duration = step.Previous, step, time.Since(began)/time.Duration(len(steps))
		e.Rounds = append(e.Rounds, round)
		e.proposed(round.Bug, round)
	}
	return nil
}

// curesJust reports whether a run lacks the failures of some bugs, and shows nothing new.
func (e *engine) curesJust(offers []offer, after *diag.Report) bool {
	merged := &Version{Report: after, Previous: e.tip}
	return !after.TimedOut && len(merged.uncovered()) == 0 && len(gate.Broken(e.tip.Report, after)) == 0 &&
		!slices.ContainsFunc(offers, func(o offer) bool { return merged.shows(o.bug) })
}

// withFailures returns a run as it would be without one bug's patch.
func withFailures(run, before *diag.Report, bug *Bug) *diag.Report {
	r := *before
	r.Diagnostics, r.Tests = slices.Concat(bug.Diagnostics, run.Diagnostics), maps.Clone(run.Tests)
	for _, d := range bug.Diagnostics {
		if d.Test != "" && r.Tests != nil {
			r.Tests[d.Test] = diag.Failed
		}
	}
	return &r
}
