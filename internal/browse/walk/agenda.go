package walk

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/browse/browser"
)

// A phase is a part of a walk. What may spoil the app for other steps comes late.
type phase int

const (
	entering phase = iota // the login, and the way to it
	reading
	sampling // pages of a large folder, and routes that no link names
	writing
	straining // writes of empty and boundary values
	destroying
	leaving
)

// A move is a step that is still to be taken.
type move struct {
	browser.Control
	from *State
	// trail leads from a start address up to and including the step. route is a quicker way to the same.
	trail, route []Step
	// name is shared by its repetitions, and group by those of which only so many are taken.
	name, group string
	phase       phase
	// lacking is what the page lacks, so that what fails on it proves nothing.
	lacking missingResources
	// troubles holds what has been wrong with its page, and beside with all of its trail.
	troubles, beside []string
	// alone is true if it may write, so that no other tab may be at work. clean is true if the app must be started anew for it.
	alone, clean bool
	// hung is true if its page has once not answered.
	hung bool
	// guessed is true if only the source names its address, and odd if its page is made unlike its siblings.
	guessed, odd bool
	// unlinked is true if its trail goes through an address that was guessed.
	unlinked bool
	// siblings holds the links of a large folder. If there are any, the move only leads to their page to compare them.
	siblings []move
	// early is what came of the step, if it has been taken ahead of its turn.
	early *result

	counters []*int // of the moves that were taken in each of its sections, and with its like
	weight   int    // of those
	repeats  *int   // of its very control, on whatever page; nil for a link or a form
	bias     int
}

func (m move) step() Step { return m.trail[len(m.trail)-1] }

// An agenda holds the moves that wait, and tells which promises most that is new.
type agenda struct {
	moves []move
	hints hints
	taken map[string]*int
}

func (a *agenda) add(m move) {
	step := m.step()
	where := Route(step.Page)
	if step.URL != "" {
		where = Route(step.URL)
	}
	names, section := []string{step.Action + step.Label}, ""
	for segment := range strings.SplitSeq(strings.Trim(Pattern(where), "/"), "/") {
		section += "/" + segment
		names = append(names, section)
	}
	m.counters = nil
	for _, name := range names[:min(len(names), 4)] {
		m.counters = append(m.counters, a.counter(name))
	}
	if step.URL == "" && m.phase == reading {
		m.repeats = a.counter(digest(step.Action, step.Selector, step.Label, step.Values))
	}
	m.weight, m.bias = 4, 16*len(m.trail)
	if a.hints.own.match(where) {
		m.weight = 2
	}
	if a.hints.changed.match(where) {
		m.weight, m.bias = 1, m.bias-48
	}
	if step.Values != "" || m.Kind == "link" && strings.Contains(step.URL, "?") {
		m.bias += 24
	}
	if m.unlinked {
		m.bias += 64
	}
	a.moves = append(a.moves, m)
}

func (a *agenda) counter(name string) *int {
	if a.taken[name] == nil {
		a.taken[name] = new(int)
	}
	return a.taken[name]
}

// cost rises with a move's depth, and with the attention that its part of the app has had.
func (m *move) cost() int {
	cost := m.bias
	for _, count := range m.counters {
		// A few steps in each place are free, so a small app is walked nearest first.
		cost += m.weight * max(*count-8, 0)
	}
	// A switch that every page has, such as that of the theme, does the same on each.
	if m.repeats != nil {
		cost += 64 * max(*m.repeats-1, 0)
	}
	return cost
}

// best returns the index of the next move. The phases up to some one count as reading, so that they get their turn before a limit.
func (a *agenda) best(urgent phase) (at int) {
	rank := func(m *move) phase {
		if writing <= m.phase && m.phase <= urgent {
			return reading
		}
		return m.phase
	}
	least := a.moves[0].cost()
	for i := range a.moves {
		m, best := &a.moves[i], &a.moves[at]
		if cost := m.cost(); rank(m) < rank(best) || rank(m) == rank(best) && cost < least {
			at, least = i, cost
		}
	}
	return at
}

func (a *agenda) pop(at int) move {
	m := a.moves[at]
	a.moves = slices.Delete(a.moves, at, at+1)
	for _, count := range m.counters {
		*count++
	}
	if m.repeats != nil {
		*m.repeats++
	}
	return m
}
