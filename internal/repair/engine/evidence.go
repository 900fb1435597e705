package engine

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxRivals is how many rivals of a patch that works are run too.
const maxRivals = 2

// weigh returns a candidate's evidence, with what can be said against it before it is run.
func (e *engine) weigh(o offer) evidence.Evidence {
	after, err := o.base.Apply(o.Patch)
	if err != nil {
		return o.Evidence
	}
	weighed := objection.Raise(objection.Case{
		Packs: e.Packs, Before: o.base, After: after, Failure: o.bug.Diagnostics[0], Output: o.bug.In.Report.Output, Work: e.Work,
		IsSet: func(variable string) bool {
			return os.Getenv(variable) != "" || strings.Contains(e.Command, variable+"=")
		},
	}, o.Evidence)
	if e.Refused != nil && e.Refused(after.Since(o.base)) {
		weighed = weighed.But(evidence.Refused, "You have undone or rejected this edit before.")
	}
	return weighed
}

// sameAs reports whether two offers lead to the same files, as when two rules find one slip.
func (o offer) sameAs(other offer) bool {
	a, errA := o.base.Apply(o.Patch)
	b, errB := other.base.Apply(other.Patch)
	return errA == nil && errB == nil && a.Key() == b.Key()
}

// doubt runs the experiments that may speak against a patch which works.
func (e *engine) doubt(ctx context.Context, round *Round, best choice) error {
	if objection.ChangesBehaviour(best.bug.Diagnostics[0], round.Evidence) {
		changed, err := e.passedBefore(ctx, best.bug, best.Patch.Files())
		if err != nil {
			return err
		}
		if changed != "" {
			round.Evidence = round.But(evidence.StaleTest,
				"The test passed before your change of %s, so it may be the test that is stale.", changed)
		}
	}
	for range maxRivals {
		if round.Grade() == evidence.Guess || round.Answer != nil {
			break
		}
		o, ok := best.bug.queue.near(best.offer, strategy.Tie)
		if o.rival = true; !ok {
			break
		}
		if o.sameAs(best.offer) {
			continue
		}
		if !e.isolates(ctx, best.version) {
			round.Evidence = round.But(evidence.Rival, "Another edit could not be tried without your services: %s", o.Why)
			break
		}
		rival, err := e.try(ctx, round, o)
		if err != nil {
			return err
		}
		if rival != nil && !best.version.beats(rival) {
			round.Evidence = round.But(evidence.Rival, "Another edit does as well: %s", o.Why)
		}
	}
	return nil
}

// passedBefore runs a failing test on the user's last revisions that have it. If it passes on one, it
// returns a source file that has changed since.
func (e *engine) passedBefore(ctx context.Context, bug *Bug, patched []string) (changed string, err error) {
	d := bug.Diagnostics[0]
	if e.NoTests || !d.AtRunTime && d.Kind != diag.Assertion {
		return "", nil
	}
	at := objection.TestPlace(e.Packs, bug.In.Project, d)
	for earlier := range e.Work.Earlier(patched) {
		changes := slices.DeleteFunc(e.Project.Since(earlier), func(c patch.Change) bool {
			pack := e.Packs.For(c.File)
			return pack != nil && pack.IsTest(c.File) || c.Old == nil
		})
		if len(changes) == 0 || at.Line > 0 && !objection.HasLine(earlier, bug.In.Project, at) {
			continue
		}
		if passed, err := e.passes(ctx, earlier, d); err != nil || passed {
			nearest := slices.IndexFunc(changes, func(c patch.Change) bool { return slices.Contains(patched, c.File) })
			if nearest < 0 {
				nearest = slices.IndexFunc(changes, func(c patch.Change) bool { return e.Packs.For(c.File) != nil })
			}
			return changes[max(nearest, 0)].File, err
		}
	}
	return "", nil
}

// passes reports whether one of the user's revisions gets through the test that now has a failure.
func (e *engine) passes(ctx context.Context, revision *source.Project, d diag.Diagnostic) (bool, error) {
	report, err := e.briefCheck().Part(revision, d).Run(ctx, revision.Vouched())
	if err != nil {
		return false, err
	}
	failed := slices.ContainsFunc(report.Diagnostics, func(other diag.Diagnostic) bool { return other.Test == "" || other.Test == d.Test })
	return !report.TimedOut && !failed, nil
}
