// Package automaton is the life of one bug, as a pure function. It has no
// clock, no randomness and no I/O, and learns only PASS or FAIL from outside.
package automaton

// A Phase is where a bug stands.
type Phase int

// The phases. Done and Escalate are final.
const (
	Wait Phase = iota
	Repro
	Patch
	Verify
	Done
	Escalate
)

func (p Phase) String() string {
	return [...]string{"WAIT", "REPRO", "PATCH", "VERIFY", "DONE", "ESCALATE"}[p]
}

// PhaseTicks is the number of ticks that a phase may take.
const PhaseTicks = 3

// A State is all that the automaton knows of a bug.
type State struct {
	Phase    Phase
	Timer    int // ticks left in this phase, 0 to PhaseTicks
	Attempt  int // the present round, from 1
	Attempts int // the rounds that the bug may have
}

// Ended reports whether the phase is final.
func (s State) Ended() bool { return s.Phase >= Done }

// An Event takes one tick.
type Event int

// The events. A Tick brings no verdict; it admits a bug that waits.
const (
	Tick Event = iota
	Pass
	Fail
)

// An Effect is work for the driver, which answers with Pass or Fail.
type Effect int

// The effects.
const (
	None      Effect = iota
	Reproduce        // see the failure
	Propose          // find a patch
	Judge            // put the patch to the gate
)

// Step is total. An admitted bug ends within 3 + 6 × Attempts steps, whatever
// the events are.
func Step(s State, e Event) (State, Effect) {
	switch {
	case s.Ended():
		return s, None
	case s.Phase == Wait:
		return s.enter(Repro, Reproduce)
	case e == Tick && s.Timer > 1:
		s.Timer--
		return s, None
	case e == Pass && s.Phase == Patch:
		return s.enter(Verify, Judge)
	case e == Pass && s.Phase == Verify:
		return s.enter(Done, None)
	case e != Pass && s.Phase == Repro, s.Attempt >= s.Attempts:
		return s.enter(Escalate, None)
	}
	s.Attempt++
	return s.enter(Patch, Propose)
}

func (s State) enter(phase Phase, effect Effect) (State, Effect) {
	s.Phase, s.Timer = phase, PhaseTicks
	if s.Ended() {
		s.Timer = 0
	}
	return s, effect
}
