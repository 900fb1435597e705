package automaton

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/darn/darn/internal/testkit"
)

func TestMain(m *testing.M) { testkit.RunSeeded(m) }

func events(t *rapid.T, n int) []Event {
	return rapid.SliceOfN(rapid.SampledFrom([]Event{Tick, Tick, Tick, Pass, Fail}), n, n).Draw(t, "events")
}

func unfinished(t Ticket) bool { return !t.Ended() }

func TestAllBugsEndWithinTheBoundAndNoAgentIsOverbooked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		agents, attempts := rapid.IntRange(Crew, 14).Draw(t, "agents"), rapid.IntRange(1, 5).Draw(t, "attempts")
		tickets := make([]Ticket, rapid.IntRange(1, 12).Draw(t, "bugs"))
		for i := range tickets {
			tickets[i] = Ticket{State: State{Attempts: attempts}, Severity: rapid.IntRange(-9, 9).Draw(t, "severity")}
		}
		for tick := 1; slices.ContainsFunc(tickets, unfinished); tick++ {
			tickets, _ = Advance(tickets, events(t, len(tickets)), agents)
			active := len(slices.DeleteFunc(slices.Clone(tickets), func(t Ticket) bool { return !t.Active() }))
			if why := Broken(tickets, agents); why != "" || 3*active > agents || tick > BoundAll(len(tickets), agents, attempts) {
				t.Fatalf("at tick %d, %q: %+v", tick, why, tickets)
			}
		}
	})
	if Bound(2) != 15 || BoundAll(10, 9, 2) > 75 {
		t.Errorf("the bounds are %d and %d", Bound(2), BoundAll(10, 9, 2))
	}
}

func TestABugThatHasWaitedGoesBeforeAnyThatComesLater(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tickets := []Ticket{{State: State{Attempts: 2}, Severity: rapid.IntRange(-9, 9).Draw(t, "severity")}}
		for tickets[0].Phase == Wait {
			// A worse one comes whenever it alone would wait.
			if !slices.ContainsFunc(tickets[1:], func(t Ticket) bool { return t.Phase == Wait }) &&
				!slices.ContainsFunc(tickets, Ticket.Active) {
				tickets = append(tickets, Ticket{State: State{Attempts: 2}, Severity: 1000})
			}
			if tickets, _ = Advance(tickets, events(t, len(tickets)), Crew); tickets[0].Age > MaxAge+1+Bound(2) {
				t.Fatalf("it starves: %+v", tickets)
			}
		}
	})
}

func TestTheWorstBugGoesFirst(t *testing.T) {
	tickets := []Ticket{{Severity: 1}, {Severity: 4}, {Severity: 3}}
	if _, effects := Advance(tickets, make([]Event, 3), 8); !slices.Equal(effects, []Effect{None, Reproduce, Reproduce}) {
		t.Errorf("the effects are %v", effects)
	}
	if top := (Ticket{Severity: 99, Age: 99}).Priority(); top != 1 {
		t.Errorf("the highest priority is %v", top)
	}
}

func TestEachInvariantCanBreak(t *testing.T) {
	sound := Ticket{State: State{Phase: Patch, Timer: 1, Attempt: 1, Attempts: 1}}
	for i, harm := range []func(*Ticket){
		func(t *Ticket) { t.Phase = 9 }, func(t *Ticket) { t.Timer = 0 }, func(t *Ticket) { t.Timer = 4 },
		func(t *Ticket) { t.Attempt = 2 }, func(t *Ticket) { t.Ticks = 10 },
	} {
		harmed := sound
		if harm(&harmed); Broken([]Ticket{harmed}, Crew) == "" {
			t.Errorf("harm %d goes unseen", i)
		}
	}
	if Broken([]Ticket{sound}, Crew) != "" || Broken([]Ticket{sound, sound}, 5) == "" {
		t.Error("agents are not counted")
	}
}
