package app

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/strategy/search"
)

// Strength is what the tests make of small faults that are planted in a change.
type Strength struct {
	// Tried counts the faults that the tests have met, and Survivors lists those of them that none noticed.
	Tried     int        `json:"tried"`
	Survivors []Survivor `json:"survivors"`
	// Unrun lists the changed lines that no test runs. Their faults need no trying.
	Unrun []Unrun `json:"unrun"`
	// Untried counts the faults that got no verdict.
	Untried int `json:"untried"`
	// Score is the percentage of the faults that the tests catch, rounded down. Those in unrun lines are not caught.
	Score int `json:"score"`
}

func (s *Strength) String() string {
	return fmt.Sprintf("Strength %d%%. Faults tried: %d; not noticed: %d; untried: %d. Stretches that no test runs: %d.",
		s.Score, s.Tried, len(s.Survivors), s.Untried, len(s.Unrun))
}

// A Survivor is a fault with which the tests pass: Replace in place of Search, which begins in the line.
type Survivor struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Search  string `json:"search"`
	Replace string `json:"replace"`
}

// Unrun is a stretch of changed lines that no test runs, with the number of faults that could be planted there.
type Unrun struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Last   int    `json:"last"`
	Faults int    `json:"faults"`
}

// addStrength measures the tests of a change that has passed, if that is asked for. It stops early where ctx does,
// and its result must be dropped if that was cancelled.
func (l *harness) addStrength(ctx context.Context, v *Verdict, before, after *source.Project) {
	if !l.Strength && l.MinStrength == 0 || v.Verdict != "PASS" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, l.StrengthBudget)
	defer cancel()
	found := search.Measure(ctx, search.Change{
		Site:  lang.Site{Project: after, Command: l.Command, Dir: l.place.Dir, Runner: l.command},
		Packs: all.Packs, Before: before, Run: l.judge().Check.Run,
		Notify: func(message string) { l.Progress(Event{Step: "trial", Message: message}) },
	})
	s := &Strength{Tried: found.Caught + len(found.Survivors), Survivors: []Survivor{}, Unrun: []Unrun{}, Untried: found.Untried}
	// What the fast trials have let through counts as missed, or a short budget would flatter the tests.
	counted := s.Tried + found.Doubtful
	for _, f := range found.Survivors {
		s.Survivors = append(s.Survivors, Survivor{f.File, f.Line.Line, f.Search, f.Replace})
	}
	for _, u := range found.Unrun {
		s.Unrun, counted = append(s.Unrun, Unrun{u.File, u.Line.Line, u.Last, u.Faults}), counted+max(u.Faults, 1)
	}
	if counted > 0 {
		s.Score = 100 * found.Caught / counted
	} else if s.Untried == 0 {
		s.Score = 100
	}
	notes := strengthNotes(found)
	v.Strength, v.Notes = s, append(v.Notes, notes...)
	if s.Score >= l.MinStrength {
		return
	}
	// A score under 100 has a note.
	v.Verdict, v.Reasons = "FAIL", append(v.Reasons, Reason{
		Code: gate.CodeWeakTests, File: notes[0].File, Line: notes[0].Line,
		Message: fmt.Sprintf("The tests catch %d%% of the faults in the changed lines, and %d%% are asked for. %s",
			s.Score, l.MinStrength, notes[0].Message),
		Cure: notes[0].Cure + " The notes list all that is unchecked.",
	})
}

// strengthNotes returns one for each survivor, for each stretch that is not run, and for all that is untried.
func strengthNotes(found search.Strength) (notes []Reason) {
	for _, f := range found.Survivors {
		notes = append(notes, Reason{
			Code: "fault_survives", File: f.File, Line: f.Line.Line, Message: "No test fails if " + f.Why + ".",
			Cure: "Add a test that fails for this fault, or take out the code if it makes no difference.",
		})
	}
	for _, u := range found.Unrun {
		lines := "line " + strconv.Itoa(u.Last)
		if u.Last > u.Line.Line {
			lines = fmt.Sprintf("lines %d to %d", u.Line.Line, u.Last)
		}
		notes = append(notes, Reason{
			Code: "line_not_run", File: u.File, Line: u.Line.Line, Message: "No test runs " + lines + ".",
			Cure: "Add a test that gets there and checks the result.",
		})
	}
	untried := Reason{
		Code: "faults_untried", File: found.FirstUntried.File, Line: found.FirstUntried.Line,
		Message: fmt.Sprintf("The time ran out with %d of the faults untried.", found.Untried),
		Cure:    "Raise --strength-budget and --budget, or name a quicker command.",
	}
	if r := found.Obstacle; r != nil {
		untried.Message = "No fault was tried, since the command fails in isolation: " + cmp.Or(r.Diagnostics[0].Message,
			"no cause was read")
		untried.Cure = "Name a command whose tests need no network and no service."
	}
	if found.Untried > 0 {
		notes = append(notes, untried)
	}
	return notes
}
