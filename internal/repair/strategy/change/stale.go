package change

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

const (
	// maxHunks is how many of the user's hunks are taken back, one at a time, to find the one that a test shows.
	maxHunks = 8
	// maxDraftRuns is how many runs one draft may take.
	maxDraftRuns = 24
)

// StaleTests returns the strategy that hands over the update of the tests and snapshots that passed before
// the user's change. Only they know whether the new output is right. One draft serves all failures of a version.
// Unless tests is true it leaves all but snapshots to the strategies that follow.
func StaleTests(tests bool) func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate] {
	type drafted struct {
		handOver strategy.Candidate
		cured    []diag.Diagnostic
	}
	drafts := map[string][]drafted{}
	return func(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return strategy.Stages(1, func() []strategy.Candidate {
			if !tests && !isSnapshot(p) {
				return nil
			}
			key := p.Project.Key()
			for _, d := range drafts[key] {
				if slices.ContainsFunc(d.cured, p.First().Is) {
					return []strategy.Candidate{d.handOver}
				}
			}
			handOver, cured := draftUpdate(ctx, p)
			if cured == nil {
				return nil
			}
			drafts[key] = append(drafts[key], drafted{handOver, cured})
			return []strategy.Candidate{handOver}
		})
	}
}

// draftUpdate returns the hand-over, and the failures that its draft cures.
func draftUpdate(ctx context.Context, p *strategy.Problem) (strategy.Candidate, []diag.Diagnostic) {
	if !isSnapshot(p) && p.First().Kind != diag.Assertion {
		return strategy.Candidate{}, nil
	}
	before := passedBefore(ctx, p)
	if before == nil {
		return strategy.Candidate{}, nil
	}
	// After a log, only the failing part has run so far.
	whole := *p
	report, err := p.Run(ctx, p.Project)
	if err != nil {
		return strategy.Candidate{}, nil
	}
	whole.Report, p = report, &whole
	stale := slices.DeleteFunc(slices.Clone(report.Diagnostics), func(d diag.Diagnostic) bool { return !passedIn(ctx, p, before, d) })
	rule, what, update := "snapshot", "a snapshot", patch.Patch(nil)
	if isSnapshot(p) {
		update = updated(ctx, p)
	}
	if update == nil {
		rule, what = "stale-test", "a test"
		update, stale = expectAnew(ctx, p, stale)
	}
	if !slices.ContainsFunc(stale, p.First().Is) {
		return strategy.Candidate{}, nil
	}
	at := objection.TestPlace(p.Packs, p.Project, p.First())
	why := fmt.Sprintf("Your change makes %s stale%s. If the new output is right, approve its update. If not, mend your hunk.", what,
		placed(at))
	c := strategy.HandOver(why, causes(ctx, p, before), update)
	c.Rule = rule
	return c, stale
}

func placed(at diag.Place) string {
	if at.File == "" {
		return ""
	}
	return fmt.Sprintf(" at %s:%d", at.File, max(at.Line, 1))
}

// passedBefore returns the user's latest revision that has the bug's test and passes it.
func passedBefore(ctx context.Context, p *strategy.Problem) *source.Project {
	for earlier := range p.Work.Earlier(nil) {
		if len(sourceChanges(p, earlier)) > 0 && passedIn(ctx, p, earlier, p.First()) {
			return earlier
		}
	}
	return nil
}

// passedIn reports whether a revision has the test of a failure, and passes it.
func passedIn(ctx context.Context, p *strategy.Problem, earlier *source.Project, d diag.Diagnostic) bool {
	if at := objection.TestPlace(p.Packs, p.Project, d); at.Line != 0 && !objection.HasLine(earlier, p.Project, at) {
		return false
	}
	run, err := p.Run(ctx, earlier)
	return err == nil && cures(run, d)
}

// sourceChanges returns the edits of files other than tests since a revision.
func sourceChanges(p *strategy.Problem, since *source.Project) []patch.Change {
	return slices.DeleteFunc(p.Project.Since(since), func(c patch.Change) bool {
		pack := p.Packs.For(c.File)
		return c.Old == nil || c.New == nil || pack != nil && pack.IsTest(c.File)
	})
}

// causes returns the user's hunk without which the failure goes away, or else all that may be it.
func causes(ctx context.Context, p *strategy.Problem, before *source.Project) (notes []diag.Note) {
	var backs patch.Patch
	for _, c := range sourceChanges(p, before) {
		backs = append(backs, patch.From([]patch.Change{{File: c.File, Old: c.New, New: c.Old}})...)
	}
	for _, back := range backs[:min(len(backs), maxHunks)] {
		without, err := p.Project.Apply(patch.Patch{back})
		if err != nil {
			continue
		}
		line, _ := source.Position(p.Project.Read(back.File), back.Start)
		note := diag.Note{
			File: back.File, Line: line, Message: "This hunk of yours may cause it.", Hunk: patch.Diff(p.Project.Since(without)),
		}
		if run, err := p.Run(ctx, without.VouchedAs(p.Project)); err == nil && cures(run, p.First()) {
			note.Message = "This hunk of yours causes it."
			return []diag.Note{note}
		}
		notes = append(notes, note)
	}
	return notes
}

// cures reports whether a run got as far as a failure and did not have it.
func cures(run *diag.Report, failure diag.Diagnostic) bool {
	return !run.TimedOut && !slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Identity() == failure.Identity() || d.Stage() < failure.Stage() && (d.Test == "" || d.Test == failure.Test)
	})
}

// expectAnew puts what the code now gives in place of each expected value, for as long as that gets the stale tests
// further. It returns the edits, and the failures that they cure.
func expectAnew(ctx context.Context, p *strategy.Problem, stale []diag.Diagnostic) (patch.Patch, []diag.Diagnostic) {
	now, report, runs := *p, p.Report, 0
	// moves keeps edits that get past each of some failures.
	moves := func(edits patch.Patch, failures ...diag.Diagnostic) bool {
		next, err := now.Project.Apply(edits)
		if err != nil || len(edits) == 0 {
			return false
		}
		runs++
		run, err := p.Run(ctx, next.VouchedAs(p.Project))
		if err != nil || slices.ContainsFunc(failures, func(d diag.Diagnostic) bool { return !getsPast(report, run, d) }) {
			return false
		}
		now.Project, report = next.VouchedAs(p.Project), run
		return true
	}
	var stuck []diag.Diagnostic
	for together := true; runs < maxDraftRuns; {
		open := slices.DeleteFunc(slices.Clone(report.Diagnostics), func(d diag.Diagnostic) bool {
			isStale := slices.ContainsFunc(stale, func(s diag.Diagnostic) bool { return s.Test == d.Test && s.File == d.File })
			return d.Kind != diag.Assertion || !isStale || slices.ContainsFunc(stuck, d.Is)
		})
		if len(open) == 0 {
			break
		}
		// All the tests share a run, until that fails once.
		if together && len(open) > 1 {
			var likeliest patch.Patch
			for _, each := range newExpectations(ctx, &now, open...) {
				likeliest = likeliest.With(each[0]...)
			}
			together = moves(likeliest, open...)
			continue
		}
		all := slices.Concat(newExpectations(ctx, &now, open[0])...)
		if !slices.ContainsFunc(all, func(edits patch.Patch) bool { return moves(edits, open[0]) }) {
			stuck = append(stuck, open[0])
		}
	}
	return patch.From(now.Project.Since(p.Project)), slices.DeleteFunc(stale, func(d diag.Diagnostic) bool { return !cures(report, d) })
}

// getsPast reports whether a later run is past one failed comparison, and no worse otherwise.
func getsPast(before, after *diag.Report, failure diag.Diagnostic) bool {
	return !after.TimedOut && len(after.Diagnostics) <= len(before.Diagnostics) && after.Count(diag.Passed) >= before.Count(diag.Passed) &&
		!slices.ContainsFunc(after.Diagnostics, func(d diag.Diagnostic) bool {
			stays := d.Place == failure.Place && d.Message == failure.Message && d.Detail == failure.Detail && d.Test == failure.Test
			return stays || d.Kind != diag.Assertion && !slices.ContainsFunc(before.Diagnostics, d.Is)
		})
}
