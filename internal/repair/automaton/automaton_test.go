package automaton

import "testing"

// longest follows every sequence of events, and returns the most steps to an end.
func longest(t *testing.T, s State, known map[State]int) int {
	if steps, ok := known[s]; ok || s.Ended() {
		return steps
	}
	for _, event := range []Event{Tick, Pass, Fail} {
		next, _ := Step(s, event)
		if next.Phase == Done && (s.Phase != Verify || event != Pass) {
			t.Errorf("%+v is done without the gate's PASS", s)
		}
		if next.Timer < 0 || next.Timer > PhaseTicks || next.Attempt > next.Attempts {
			t.Errorf("%+v leads to %+v", s, next)
		}
		known[s] = max(known[s], 1+longest(t, next, known))
	}
	return known[s]
}

func TestEveryBugEndsWithinItsBound(t *testing.T) {
	for attempts := 1; attempts <= 5; attempts++ {
		admitted, effect := Step(State{Attempts: attempts}, Tick)
		if got := longest(t, admitted, map[State]int{}); got != 3+6*attempts || effect != Reproduce {
			t.Errorf("%d attempts take up to %d steps", attempts, got)
		}
	}
}

func TestAnEndIsFinal(t *testing.T) {
	for _, s := range []State{{Phase: Done}, {Phase: Escalate}} {
		for _, event := range []Event{Tick, Pass, Fail} {
			if next, effect := Step(s, event); next != s || effect != None {
				t.Errorf("%+v leads to %+v", s, next)
			}
		}
	}
}
