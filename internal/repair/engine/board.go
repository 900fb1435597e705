package engine

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/repair/automaton"
)

// tick is one step of every bug that is on the board. It reports false if none is left.
// Once there is an error, each effect fails at once, so that every bug still ends.
func (e *engine) tick(ctx context.Context) bool {
	if e.err == nil {
		e.observe(ctx)
	} else {
		e.board = slices.DeleteFunc(e.board, (*Bug).waits)
	}
	if len(e.board) == 0 {
		return false
	}
	tickets, events := make([]automaton.Ticket, len(e.board)), make([]automaton.Event, len(e.board))
	for i, bug := range e.board {
		tickets[i], events[i] = bug.Ticket, bug.event
	}
	tickets, effects := automaton.Advance(tickets, events, e.Agents)
	if e.Ticks++; e.Broken == "" {
		e.Broken = automaton.Broken(tickets, e.Agents)
	}
	for i, bug := range e.board {
		bug.Ticket, bug.event = tickets[i], automaton.Tick
		if effects[i] != automaton.None {
			bug.due = effects[i]
		}
	}
	if e.Broken != "" {
		e.halt()
		return false
	}
	e.board = slices.DeleteFunc(e.board, func(b *Bug) bool { return b.Ended() })
	e.Checkpoint(&e.Outcome)
	e.carryOut(ctx)
	return true
}

// carryOut does what is due. Verdicts come first, so that analysts build on what is proven.
func (e *engine) carryOut(ctx context.Context) {
	for _, bug := range e.owing(automaton.Reproduce) {
		bug.answer(e.reproduce(ctx, bug))
	}
	for _, bug := range e.pending {
		passed := false
		if e.err == nil {
			passed, e.err = e.verify(ctx, bug)
		}
		bug.answer(passed)
	}
	e.pending, e.tip = nil, e.Last
	if e.err == nil {
		e.err = e.together(ctx, e.owing(automaton.Propose))
	}
	for _, bug := range e.owing(automaton.Propose) {
		switch {
		case e.err != nil:
			bug.answer(false)
		case !e.Last.shows(bug) && !e.tip.shows(bug):
			e.proposed(bug, nil) // another's patch has cured it
		case e.tip.shows(bug):
			var round *Round
			if round, e.err = e.analyse(ctx, bug); e.err == nil && round.Version != nil {
				e.proposed(bug, round)
			} else {
				bug.answer(false)
			}
		default:
			// It waits for the verdict on the patch that cures it too.
		}
	}
}

// proposed hands a bug to its verifier. Later analysts build on its patch.
func (e *engine) proposed(bug *Bug, round *Round) {
	bug.answer(true)
	if bug.round, e.pending = round, append(e.pending, bug); round != nil {
		e.tip, e.seen[round.Version.Project.Key()] = round.Version, true
	}
}

// owing returns the bugs for which an effect is due, those with the least time left first.
func (e *engine) owing(effect automaton.Effect) []*Bug {
	bugs := slices.DeleteFunc(slices.Clone(e.board), func(b *Bug) bool { return b.due != effect })
	slices.SortStableFunc(bugs, func(a, b *Bug) int { return a.Timer - b.Timer })
	return bugs
}

func (b *Bug) answer(passed bool) {
	if b.due, b.event = automaton.None, automaton.Fail; passed {
		b.event = automaton.Pass
	}
}

func (b *Bug) waits() bool { return b.Phase == automaton.Wait }

// halt ends every bug without the automaton, which can no longer be trusted, and with them all that was proven.
func (e *engine) halt() {
	for _, bug := range e.Bugs {
		bug.Phase = automaton.Escalate
	}
	e.Last, e.Proof = e.Last.First(), nil
}
