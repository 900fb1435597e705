package engine

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// An offer is a candidate in a queue.
type offer struct {
	strategy.Candidate
	strategy string
	bug      *Bug            // the patch is made to the version that shows this bug
	base     *source.Project // the version that its strategy saw; others' patches may have come since
	patient  bool            // it gets the command's whole time
	weighed  bool            // its evidence has what can be said against it
	merged   bool            // it cures its error in several places
	rival    bool            // it is run only to see whether another that works is the only one
}

// A queue holds a bug's candidates in the order in which they are tried.
// Strategies do their work only as their candidates are asked for.
type queue struct {
	bug        *Bug
	strategies []strategy.Strategy // those not yet begun
	weigh      func(offer) evidence.Evidence

	name string          // of the strategy at work
	base *source.Project // what that sees
	pull func() (strategy.Candidate, bool)
	stop func()

	ahead   []offer // drawn and put back
	slow    []offer // cut short once
	guesses []offer
}

// newQueue returns a bug's. While the environment is at fault, code is not bent around it: only a misspelled
// module or a file that does not parse is worked.
func (e *engine) newQueue(bug *Bug) *queue {
	d := bug.Diagnostics[0]
	inCode := bug.In.Report.Environment == nil || d.Kind == diag.Module || d.Kind == diag.Syntax
	strategies := slices.DeleteFunc(slices.Clone(e.Strategies), func(s strategy.Strategy) bool { return !inCode && !s.Anywhere })
	return &queue{bug: bug, strategies: strategies, weigh: e.weigh}
}

// next returns the next candidate for a bug. Before any guess it steps back:
// the patch that uncovered the bug may be what is wrong, and have a better rival.
func (e *engine) next(ctx context.Context, bug *Bug) (offer, bool) {
	if o, ok := e.draw(ctx, bug.queue, false); ok {
		return o, true
	}
	if bug.HandOver != nil {
		return offer{}, false
	}
	if culprit := cmp.Or(bug.author(), bug.Parent); culprit != nil && bug.In.Report.Environment == nil {
		// No search will find a better cure than the project's own tool had.
		if o, ok := e.draw(ctx, culprit.queue, bug.In.toolHasCured(culprit)); ok {
			return o, true
		}
	}
	return bug.queue.guess()
}

// draw returns a queue's next candidate that is no guess. If it is to be quick, it begins no costly strategy.
func (e *engine) draw(ctx context.Context, q *queue, quick bool) (offer, bool) {
	for {
		switch o, ok := q.fromPresent(); {
		case ok && o.Person != nil:
			q.close()
			q.bug.HandOver, q.strategies, q.guesses = &o.Candidate, nil, nil
		case ok && o.Patch == nil:
			continue // a pause
		case ok:
			return o, true
		}
		if quick && (len(q.strategies) == 0 || q.strategies[0].Costly) {
			return offer{}, false
		}
		s, ok := shift(&q.strategies)
		if !ok || ctx.Err() != nil {
			return shift(&q.slow)
		}
		if !e.applies(ctx, s, q.bug) {
			continue
		}
		if s.Invents {
			e.suspects(ctx, q.bug)   // which shows on the side whether it may
			e.trace = locate.Trace{} // it holds the trees of all the tests, and a search needs the room
			if !e.mayInvent(ctx, q.bug.In) {
				continue
			}
		}
		q.close()
		q.name, q.base = s.Name, q.bug.In.Project
		q.pull, q.stop = iter.Pull(e.shielded(q.bug, s.Propose(ctx, e.problem(ctx, q.bug))))
	}
}

func (e *engine) applies(ctx context.Context, s strategy.Strategy, bug *Bug) bool {
	return s.Applies == nil || s.Applies(e.problem(ctx, bug))
}

// problem returns a bug as strategies see it.
func (e *engine) problem(ctx context.Context, bug *Bug) *strategy.Problem {
	base := bug.In.Project
	p := &strategy.Problem{
		Site: e.Site, Packs: e.Packs, Diagnostics: bug.Diagnostics, Report: bug.In.Report, Work: e.Work, Run: e.run, Once: e.once,
		RunAhead: e.runAhead,
		RunPart: func(ctx context.Context, versions ...*source.Project) ([]*diag.Report, error) {
			return e.runPart(ctx, bug, versions)
		},
		Weigh: func(c strategy.Candidate) evidence.Evidence {
			return e.weigh(offer{Candidate: c, bug: bug, base: base})
		},
		Suspects:  func() []locate.Suspect { return e.suspects(ctx, bug) },
		Implicate: func(at locate.Line) { bug.Implicated = append(bug.Implicated, at) },
		Notify:    func(message string) { e.Notify("trial", bug.ID, message) },
		Count:     func(trials int) { e.Screened += trials },
	}
	p.Project, p.Tell = base, func(message string) {
		p.Notify(message)
		e.remark(message)
	}
	return p
}

func (e *engine) remark(message string) {
	if !slices.Contains(e.Remarks, message) {
		e.Remarks = append(e.Remarks, message)
	}
}

// fromPresent returns the next candidate of the strategy at work.
func (q *queue) fromPresent() (offer, bool) {
	if o, ok := shift(&q.ahead); ok {
		return o, true
	}
	for q.pull != nil {
		c, ok := q.pull()
		if !ok {
			break
		}
		o := offer{Candidate: c, strategy: cmp.Or(c.From, q.name), bug: q.bug, base: q.base}
		if o.Patch == nil || o.Person != nil {
			return o, true // a pause or a hand-over
		}
		// Most guesses are never tried, and weighing cannot make them more.
		if o.weighed = o.Grade() != evidence.Guess || o.TryFirst; o.weighed {
			o.Evidence = q.weigh(o)
		}
		if o.Grade() != evidence.Guess || o.TryFirst {
			return o, true
		}
		q.guesses = append(q.guesses, o)
	}
	return offer{}, false
}

// guess returns the next of the candidates that were put off for want of evidence.
func (q *queue) guess() (offer, bool) {
	o, ok := shift(&q.guesses)
	if ok && !o.weighed {
		o.Evidence, o.weighed = q.weigh(o), true
	}
	return o, ok
}

// near returns the next candidate if its strategy thinks it nearly as good as o.
func (q *queue) near(o offer, within float64) (offer, bool) {
	next, ok := q.fromPresent()
	if ok && (next.Patch == nil || next.Person != nil || next.strategy != o.strategy || next.Cost > o.Cost+within) {
		q.putBack(next)
		return offer{}, false
	}
	return next, ok
}

func (q *queue) putBack(o offer) { q.ahead = append([]offer{o}, q.ahead...) }

func (q *queue) close() {
	if q.stop != nil {
		q.stop()
	}
}

func shift[T any](list *[]T) (first T, ok bool) {
	if len(*list) == 0 {
		return first, false
	}
	first, *list = (*list)[0], (*list)[1:]
	return first, true
}

// shielded ends a strategy that trips over an odd tree, and lets the run go
// on. Strategies touch nothing, so nothing is left half done.
func (e *engine) shielded(bug *Bug, candidates iter.Seq[strategy.Candidate]) iter.Seq[strategy.Candidate] {
	return func(yield func(strategy.Candidate) bool) {
		defer func() {
			if fault := recover(); fault != nil {
				e.Notify("trial", bug.ID, fmt.Sprintf("A strategy has a fault of its own: %v\n%s", fault, debug.Stack()))
			}
		}()
		candidates(yield)
	}
}
