package engine

import (
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/repair/strategy"
)

// ask gives the model one attempt at a bug. It notes on the bug why there should be no other.
func (e *engine) ask(ctx context.Context, round *Round) (choice, error) {
	bug := round.Bug
	stopped := e.Model == nil || bug.HandOver != nil || bug.Stop != "" || e.Stop != ""
	if stopped || bug.In.Report.Environment != nil || bug.In.Report.Idle || !e.mayInvent(ctx, bug.In) {
		return choice{}, nil
	}
	attempt := strategy.Attempt{Number: round.Attempt, Of: e.Attempts, RuledOut: round.Tried}
	for _, earlier := range e.Rounds {
		if earlier.Bug == bug && earlier.Answer != nil {
			attempt.Earlier = append(attempt.Earlier, earlier.told())
		} else if earlier.Bug == bug {
			attempt.RuledOut = append(attempt.RuledOut, earlier.Tried...)
		}
	}
	answer := e.Model(ctx, e.problem(ctx, bug), attempt)
	round.Strategy, round.Candidate, round.Answer = "model", answer.Candidate, &answer
	if bug.Stop = answer.Stop; answer.Stop == "provider" || answer.Stop == "budget" {
		e.Stop = answer.Stop
	}
	o := offer{Candidate: answer.Candidate, strategy: "model", bug: bug, base: bug.In.Project, patient: true}
	project, err := bug.In.Project.Apply(o.Patch)
	switch {
	case o.Patch == nil || err != nil:
		round.Tried = append(round.Tried, "No patch came from "+answer.Adapter+": "+answer.Reason+".")
	case !e.once("model " + project.Key()):
		bug.Stop, round.Tried = "cycle", append(round.Tried, o.Why+" It has been tried before.")
	default:
		o.Evidence = e.weigh(o)
		version, err := e.try(ctx, round, o)
		if version != nil {
			o.Candidate = e.pin(ctx, bug, o.Candidate)
		}
		if round.report = e.runs[keyOf(project)]; version != nil || err != nil {
			return choice{o, version}, err
		}
	}
	if n := len(attempt.Earlier); bug.Stop == "" && n > 0 && sameFailure(attempt.Earlier[n-1], round.told()) {
		bug.Stop = "no_improvement"
	}
	return choice{}, ctx.Err()
}

// pin adds what the tests say of a patch to its evidence. One that has an objection already is spared the runs.
func (e *engine) pin(ctx context.Context, bug *Bug, c strategy.Candidate) strategy.Candidate {
	switch {
	case e.NoTests:
		c.Evidence = c.But(evidence.Unpinned, "A walk sees that the error is gone, and checks no value that the edit gives.")
	case e.Pin != nil && len(c.Against) == 0:
		measure := func(yield func(strategy.Candidate) bool) { yield(e.Pin(ctx, e.problem(ctx, bug), c)) }
		for measured := range e.shielded(bug, measure) {
			c = measured
		}
	}
	return c
}

// told returns a model's round as the next attempt is told of it.
func (r *Round) told() strategy.Tried {
	t := strategy.Tried{Report: r.report}
	if len(r.Tried) > 0 {
		t.Outcome = r.Tried[len(r.Tried)-1]
	}
	if project, err := r.Bug.In.Project.Apply(r.Patch); err == nil {
		t.Diff = patch.Diff(project.Since(r.Bug.In.Project))
	}
	return t
}

func sameFailure(a, b strategy.Tried) bool {
	message := func(t strategy.Tried) (text string) {
		if t.Report != nil {
			for _, d := range t.Report.Diagnostics {
				text += d.Identity() + d.Message + d.Detail
			}
		}
		return t.Outcome + text
	}
	return message(a) == message(b)
}
