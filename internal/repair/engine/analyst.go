package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/repair/correction"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/strategy"
)

const (
	// trialsPerRound is how many candidates one attempt may run.
	trialsPerRound = 8
)

// A choice is a candidate that made the failure go away.
type choice struct {
	offer
	version *Version
}

// analyse is one round of the search for a bug's patch. It takes the first
// that turns the check green, or else the one that gets furthest.
func (e *engine) analyse(ctx context.Context, bug *Bug) (*Round, error) {
	round, began := &Round{Bug: bug, Attempt: bug.Attempt}, time.Now()
	if e.tip.Previous != nil {
		if err := e.complete(ctx, e.tip); err != nil {
			return round, err
		}
	}
	bug.follow(e.tip)
	best, err := e.search(ctx, round)
	if err == nil && best.version == nil && e.Model != nil {
		err = e.complete(ctx, bug.In)
	}
	if err == nil && best.version == nil {
		best, err = e.ask(ctx, round)
	}
	if err == nil && best.version != nil {
		round.Strategy, round.Candidate, round.Version = best.strategy, best.Candidate, best.version
		err = cmp.Or(e.doubt(ctx, round, best), ctx.Err())
	}
	round.Duration = time.Since(began)
	if round.Attempt == 1 || round.Strategy != "" {
		e.Rounds = append(e.Rounds, round)
	}
	return round, err
}

func (e *engine) search(ctx context.Context, round *Round) (best choice, err error) {
	limit := e.Trials + trialsPerRound
	// The rounds are then the model's, and it comes after all the others.
	if e.Model != nil {
		limit = e.Trials + trialsPerRound*e.Attempts
	}
	for e.Trials < limit {
		var o offer
		var ok bool
		switch {
		case best.version == nil:
			o, ok = e.next(ctx, round.Bug)
		case len(best.version.uncovered()) == 0:
		case best.version.suspicious():
			if o, ok = e.draw(ctx, best.bug.queue, false); !ok && best.Grade() == evidence.Guess {
				o, ok = best.bug.queue.guess()
			}
		default:
			o, ok = best.bug.queue.near(best.offer, 4*strategy.Tie)
		}
		if !ok {
			break
		}
		version, err := e.try(ctx, round, o)
		if err != nil {
			return best, err
		}
		if version != nil && (best.version == nil || version.beats(best.version)) {
			best = choice{o, version}
		}
	}
	return best, ctx.Err()
}

// try runs a candidate, cheapest rejection first. It returns nil unless the
// bug's failure is gone and nothing else is worse.
func (e *engine) try(ctx context.Context, round *Round, o offer) (*Version, error) {
	from := o.bug.In
	moved, apart := o.Patch.Rebase(patch.From(from.Project.Since(o.base)))
	o.Patch = moved
	v, err := from.apply(o.Patch, round, o.Vouches() && !o.rival)
	if err != nil || !apart || !e.fresh(round.Bug, v) && !o.patient {
		return nil, nil //nolint:nilerr // a patch that does not apply is one candidate less
	}
	if round.Strategy == "" {
		round.Strategy, round.Candidate = o.strategy, o.Candidate
	}
	refuse := func(why string) (*Version, error) {
		round.Tried = append(round.Tried, o.Why+" "+why)
		return nil, nil
	}
	if o.ByTool {
		v.byTool = o.Patch.Files()
	}
	v.followed = o.followed()
	if why := e.forbids(from, v, o); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if why != "" {
		return refuse(why)
	}
	if v.Project.Invented() && !o.rival && !e.mayInvent(ctx, from) {
		return refuse("It has no witness, and so was not run.")
	}
	e.Trials++
	e.Notify("trial", round.Bug.ID, o.Why)
	if fails, err := e.isRefuted(ctx, round, v, o); fails || err != nil {
		round.Tried = append(round.Tried, o.Why+" The error stays.")
		return nil, err
	}
	if v.Report, err = e.trial(ctx, v, o); err != nil || v.Report == nil {
		return nil, err
	}
	// Only a green run needs no other to be compared with.
	if !v.Report.Passed {
		if err := e.complete(ctx, from); err != nil || !from.shows(o.bug) {
			return nil, err
		}
	}
	if why := v.setback(e.Packs, o.bug, round.Bug); why != "" {
		return refuse(why)
	}
	if o.bug != round.Bug && !v.beats(round.Bug.In) && (o.bug != round.Bug.author() || o.bug == round.Bug.In.Round.Bug) {
		return refuse("It gets no further.")
	}
	brought := slices.DeleteFunc(v.uncovered(), func(d diag.Diagnostic) bool { return !o.Tentative && (v.followed == nil || !v.wrote(d)) })
	if len(brought) > 0 {
		return refuse("It brings a new error: " + Describe(brought[0]) + ".")
	}
	return v, nil
}

// followed returns the files of a candidate that only follows a dependency.
func (o offer) followed() []string {
	if o.Witness.Kind != evidence.Dependency {
		return nil
	}
	return o.Patch.Files()
}

// forbids says why a candidate must not even be run, or returns "".
func (e *engine) forbids(from, v *Version, o offer) string {
	if file := untouchable(from.Project, o.Candidate); file != "" {
		return file + " is generated or in conflict, so it is not edited."
	}
	if why := e.Corrections.Object(correction.Key(o.bug.Diagnostics[0]), v.Changes()); why != "" {
		return why
	}
	if reasons := gate.Inspect(e.gateCase(from, v)); len(reasons) > 0 {
		return reasons[0].Message
	}
	return ""
}

// fresh reports whether a version is new to a bug, and no step back to one that has been accepted.
// What did not help one bug may still cure another.
func (e *engine) fresh(bug *Bug, v *Version) bool {
	key := v.Project.Key()
	return !e.seen[key] && e.once(bug.identity()+key)
}

func (e *engine) once(key string) bool {
	first := !e.seen[key]
	e.seen[key] = true
	return first
}

// untouchable returns a file of a candidate that only a tool may write, or "".
func untouchable(project *source.Project, c strategy.Candidate) string {
	for _, file := range c.Patch.Files() {
		if src := project.Read(file); !c.ByTool && (lang.Generated(file, src) || merge.Conflicts(src) != nil) {
			return file
		}
	}
	return ""
}

func (e *engine) gateCase(before, after *Version) gate.Case {
	c := gate.Case{
		Before: before.Project, After: after.Project, Red: before.Report,
		Command: e.Command, Dir: e.Dir, EditTests: e.EditTests, Packs: e.Packs, Work: e.Work,
	}
	for v := after; v != before && v.Previous != nil; v = v.Previous {
		c.ByTool, c.Followed = append(c.ByTool, v.byTool...), append(c.Followed, v.followed...)
		c.Seen = append(c.Seen, v.Previous.Report.Diagnostics...)
	}
	return c
}
