package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxPlans is how many runs are spent on finding candidates that work together.
const maxPlans = 4

// together lets analysts share one run of the check, with each other and with the bugs that still wait. A bug whose
// candidate has had that run needs none of its own.
func (e *engine) together(ctx context.Context, bugs []*Bug) error {
	bugs = slices.DeleteFunc(bugs, func(b *Bug) bool { return b.Attempt > 1 || !e.tip.shows(b) })
	began := time.Now()
	if len(bugs) > 0 && !slices.ContainsFunc(bugs, func(b *Bug) bool { _, ok := e.plan[b.identity()]; return ok }) {
		if err := e.makePlan(ctx, bugs); err != nil {
			return err
		}
	}
	for _, bug := range bugs {
		o, planned := e.plan[bug.identity()]
		if delete(e.plan, bug.identity()); !planned || !e.tip.shows(bug) {
			continue
		}
		bug.follow(e.tip)
		round := &Round{Bug: bug, Attempt: 1, Strategy: o.strategy, Candidate: o.Candidate}
		moved, apart := o.Patch.Rebase(patch.From(e.tip.Project.Since(o.base)))
		v, err := e.tip.apply(moved, round, true)
		if err != nil || !apart {
			continue
		}
		if v.Report = e.runs[keyOf(v.Project)]; v.Report == nil {
			v.Report = foreseen(e.tip.Report, bug)
		}
		if len(v.Report.Diagnostics) == 0 {
			if err := e.complete(ctx, v); err != nil {
				return err
			}
		}
		e.Notify("trial", bug.ID, o.Why)
		e.Trials++
		round.Version, round.Duration, began = v, time.Since(began), time.Now()
		e.Rounds = append(e.Rounds, round)
		e.proposed(bug, round)
	}
	return nil
}

// makePlan looks for routine candidates that cure just their own failures, in one run.
func (e *engine) makePlan(ctx context.Context, bugs []*Bug) error {
	if len(e.tip.Report.Diagnostics) < 2 {
		return nil
	}
	if e.tip.Previous != nil {
		if err := e.complete(ctx, e.tip); err != nil {
			return err
		}
	}
	var offers []offer
	var all patch.Patch
	many := len(e.tip.Report.Diagnostics) > manyPatches
	for _, bug := range e.foreseeable(bugs, many) {
		o, ok := e.routine(ctx, bug)
		if ok && many {
			o = e.withLikes(ctx, o)
		}
		// Of two edits of one place, the later waits.
		if more := slices.Clone(all).With(o.Patch...); ok && len(more) == len(all)+len(o.Patch) {
			offers, all = append(offers, o), more
		}
	}
	for range maxPlans {
		all = nil
		for _, o := range offers {
			all = append(all, o.Patch...)
		}
		merged, err := e.tip.apply(all, nil, true)
		if err != nil || len(offers) == 0 || len(offers) == 1 && !offers[0].merged {
			return ctx.Err()
		}
		// The gate reads the whole, and each candidate only if it objects to that.
		if e.Corrections != nil || e.forbids(e.tip, merged, offer{Candidate: strategy.Candidate{Patch: all}, bug: offers[0].bug}) != "" {
			allowed := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool {
				alone, err := e.tip.apply(o.Patch, nil, true)
				return err != nil || e.forbids(e.tip, alone, o) != ""
			})
			if len(allowed) < len(offers) {
				offers = allowed
				continue
			}
		}
		report, err := e.run(ctx, merged.Project)
		if merged.Report = report; err != nil {
			return err
		}
		cured := slices.DeleteFunc(slices.Clone(offers), func(o offer) bool { return merged.shows(o.bug) })
		switch {
		case len(cured) < len(offers):
			offers = cured
		case report.TimedOut || len(merged.uncovered()) > 0 || len(gate.Broken(e.tip.Report, report)) > 0:
			offers = offers[:len(offers)/2]
		default:
			for _, o := range offers {
				e.plan[o.bug.identity()] = o
			}
			return nil
		}
	}
	return nil
}

// foreseeable returns the bugs at work, and if there are many errors, a stand-in for each that will come. Of errors that
// may share a cause it takes only those that are plainly alike, and about other names.
func (e *engine) foreseeable(bugs []*Bug, many bool) []*Bug {
	all := slices.Clone(bugs)
	for _, bug := range bugs {
		bug.follow(e.tip)
	}
	var ahead []diag.Diagnostic
	for _, group := range diag.Group(e.tip.Report.Diagnostics) {
		d := group[0]
		apart := !slices.ContainsFunc(ahead, func(first diag.Diagnostic) bool {
			alike := d.Kind == first.Kind && d.Type == first.Type && d.Kind != diag.Assertion && (d.Name == "" || d.Name != first.Name)
			return d.Related(first) && !alike
		})
		isKnown := slices.ContainsFunc(slices.Concat(e.Bugs, all), func(b *Bug) bool { return b.is(d) && b.Phase != automaton.Done })
		if ahead = append(ahead, d); many && apart && !isKnown && len(e.Bugs)+len(all)-len(bugs) < e.MaxBugs &&
			!e.seen["asked "+d.Identity()] {
			all = append(all, e.standIn(group))
		}
	}
	return all
}

// standIn returns a bug that is on no board.
func (e *engine) standIn(diagnostics []diag.Diagnostic) *Bug {
	bug := &Bug{Diagnostics: diagnostics, In: e.tip}
	bug.queue = e.newQueue(bug)
	return bug
}

// routine returns a bug's first candidate, if that has a witness and no rival, and edits only the file at fault.
func (e *engine) routine(ctx context.Context, bug *Bug) (offer, bool) {
	if bug.ID == "" {
		defer bug.queue.close()
	}
	o, ok := e.draw(ctx, bug.queue, true)
	if ok {
		rival, tied := bug.queue.near(o, strategy.Tie)
		if tied {
			bug.queue.putBack(rival)
		}
		bug.queue.putBack(o)
		ok = o.Vouches() && !tied && !o.ByTool && o.followed() == nil && o.base == e.tip.Project &&
			!objection.ChangesBehaviour(bug.Diagnostics[0], o.Evidence) && slices.Equal(o.Patch.Files(), []string{bug.Diagnostics[0].File})
	}
	e.seen["asked "+bug.identity()] = !ok
	return o, ok
}

// withLikes adds to a candidate the edits of the same rule for the other places at which its error is reported.
func (e *engine) withLikes(ctx context.Context, o offer) offer {
	for _, d := range e.tip.Report.Diagnostics {
		start, end := source.Line(o.base.Read(d.File), d.Line)
		edited := slices.ContainsFunc(o.Patch.In(d.File), func(edit patch.Edit) bool { return edit.Start <= end && start <= edit.End })
		if edited || d.Kind == diag.Syntax || !o.bug.is(d) || d.Place == o.bug.Diagnostics[0].Place {
			continue
		}
		like, ok := e.routine(ctx, e.standIn([]diag.Diagnostic{d}))
		more := slices.Clone(o.Patch).With(like.Patch...)
		if !ok || like.Rule != o.Rule || like.Grade() != o.Grade() || len(more) == len(o.Patch) {
			break
		}
		o.Patch, o.merged = more, true
	}
	return o
}

// foreseen returns a run as a plan says that it will be, once a bug has its patch.
func foreseen(before *diag.Report, bug *Bug) *diag.Report {
	r := *before
	r.Partial, r.Tests = true, maps.Clone(before.Tests)
	r.Diagnostics = slices.DeleteFunc(slices.Clone(before.Diagnostics), func(d diag.Diagnostic) bool {
		gone := slices.ContainsFunc(bug.Diagnostics, d.Is)
		if gone {
			delete(r.Tests, d.Test)
		}
		return gone
	})
	return &r
}
