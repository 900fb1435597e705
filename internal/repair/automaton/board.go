package automaton

import "cmp"

const (
	// Crew is how many agents work on one bug: an observer, an analyst and a verifier.
	Crew = 3
	// MaxSeverity is that of the worst bug. The least is 1.
	MaxSeverity = 5
	// MaxAge is the number of ticks after which waiting adds no more to a bug's priority.
	MaxAge = 15
	// The weights of severity and of age, in tenths.
	alpha, beta = 4, 6
)

// A Ticket is a bug as the scheduler knows it.
type Ticket struct {
	State
	Severity int
	// Age counts the ticks before its admission, and Ticks those after.
	Age, Ticks int
}

// Priority is α·severity/S + β·min(age, A)/A. Since β > α(S−1)/S, the least
// bug of age A goes before the worst that has just come.
func (t Ticket) Priority() float64 {
	severity := min(max(t.Severity, 1), MaxSeverity)
	return float64(alpha*severity*MaxAge+beta*min(t.Age, MaxAge)*MaxSeverity) / (10 * MaxSeverity * MaxAge)
}

// Active reports whether agents are at work on the bug.
func (t Ticket) Active() bool { return t.Phase != Wait && !t.Ended() }

// Bound is the most ticks that a bug takes from its admission.
func Bound(attempts int) int { return PhaseTicks + 2*PhaseTicks*attempts }

// BoundAll is the most ticks that so many bugs take, if they come at once.
func BoundAll(bugs, agents, attempts int) int {
	crews := agents / Crew
	return (bugs + crews - 1) / crews * (1 + Bound(attempts))
}

// Advance is one tick. The active bugs take their events. Crews that were free when
// it began admit the waiting bugs of the highest priority. It returns each bug's effect.
func Advance(tickets []Ticket, events []Event, agents int) ([]Ticket, []Effect) {
	next, effects := append([]Ticket(nil), tickets...), make([]Effect, len(tickets))
	for i, t := range tickets {
		if t.Active() {
			next[i].State, effects[i] = Step(t.State, events[i])
			next[i].Ticks, agents = t.Ticks+1, agents-Crew
		}
	}
	for ; agents >= Crew; agents -= Crew {
		if i := first(next); i >= 0 {
			next[i].State, effects[i] = Step(next[i].State, Tick)
		}
	}
	for i := range next {
		if next[i].Phase == Wait {
			next[i].Age++
		}
	}
	return next, effects
}

// first returns the waiting bug that is to be admitted next, or -1. Of two equals it is the older.
func first(tickets []Ticket) int {
	best := -1
	for i, t := range tickets {
		if t.Phase == Wait && (best < 0 || cmp.Or(cmp.Compare(t.Priority(), tickets[best].Priority()), t.Age-tickets[best].Age) > 0) {
			best = i
		}
	}
	return best
}

// Broken names an invariant that does not hold, or returns "".
func Broken(tickets []Ticket, agents int) string {
	for _, t := range tickets {
		if t.Active() {
			agents -= Crew
		}
		switch {
		case t.Phase < Wait || t.Phase > Escalate:
			return "a bug is in no known state"
		case t.Timer < 0 || t.Timer > PhaseTicks || t.Active() == (t.Timer == 0):
			return "a timer is out of range"
		case t.Attempt < 0 || t.Attempt > t.Attempts:
			return "a bug has had more attempts than it may"
		case t.Ticks > Bound(t.Attempts):
			return "a bug has outlived its bound"
		case agents < 0:
			return "more agents are at work than there are"
		}
	}
	return ""
}
