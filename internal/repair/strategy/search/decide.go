package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/trial"
)

const (
	// maxRivals is how many edits that pass are run against each other.
	maxRivals = 12
	// maxConfirmed is how many of them may take a plain run.
	maxConfirmed = 8
	// leastCompared is how many inputs two edits must agree on to count as the same.
	leastCompared = 4
	// invented is the cost from which an edit is more made up than found.
	invented = 7.5
	// remote is how much more than the chosen edit another may cost and still be its rival.
	remote = 3.5
)

func withDeadline(s *search) (context.Context, context.CancelFunc) {
	return context.WithDeadline(s.ctx, s.until.Add(3*time.Second))
}

// decide returns the passing edits as candidates, the most natural first. One is
// a guess if a rival passes too and behaves differently.
func (s *search) decide(passing []*edit) (candidates []strategy.Candidate) {
	slices.SortStableFunc(passing, func(a, b *edit) int { return cmp.Or(a.result.Failures-b.result.Failures, cmp.Compare(a.cost, b.cost)) })
	passing = slices.DeleteFunc(passing, func(e *edit) bool { return e.result.Failures > passing[0].result.Failures })
	passing = passing[:min(len(passing), maxRivals)]
	inputs := s.probe(passing)
	// Of two that pass, one that fails on inputs where the other answers is the worse.
	most := 0
	for _, e := range passing {
		most = max(most, len(e.values))
	}
	for _, e := range passing {
		if e.file != nil && e.file == passing[0].file && len(e.values) < most {
			e.cost += 0.5 + 3*float64(most-len(e.values))/float64(most)
		}
	}
	slices.SortStableFunc(passing, func(a, b *edit) int { return cmp.Compare(a.cost, b.cost) })
	for i, e := range passing[:min(len(passing), maxConfirmed)] {
		// Later ones are offered in case the gate refuses the first, and it runs them itself.
		if len(candidates) == 0 {
			if r := s.plainly(e); r.Status != trial.Passed || r.Broke {
				continue
			}
		}
		c := strategy.Candidate{Patch: e.patch, Rule: e.rule, Why: "The tests pass with " + e.why + ".", Evidence: evidence.For(evidence.Tests, "The tests pass with it."), Cost: float64(i), TryFirst: true}
		if doubt := s.doubt(e, passing[i+1:], inputs, &c); doubt != "" || len(candidates) > 0 {
			c.Evidence = c.But(evidence.Rival, "%s", doubt)
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// doubt returns why an edit is a guess, or "". It gives the candidate the rival that makes it one.
func (s *search) doubt(e *edit, rivals []*edit, inputs []string, c *strategy.Candidate) string {
	if e.takesBack || slices.ContainsFunc(rivals, func(r *edit) bool {
		return r.takesBack && r.patch[0].Start <= e.patch[0].End && e.patch[0].Start <= r.patch[0].End
	}) {
		return "That takes back a change of your own: is the code wrong, or is the test stale?"
	}
	for _, rival := range rivals {
		input, compared := differ(e, rival)
		if rival.cost > e.cost+remote || input < 0 && compared >= leastCompared {
			continue
		}
		project, err := s.Project.Apply(rival.patch)
		if r := s.plainly(rival); err != nil || r.Status != trial.Passed || r.Broke {
			continue
		}
		c.Rival = &strategy.Rival{Diff: patch.Diff(project.Since(s.Project))}
		if input < 0 {
			return "They also pass with " + rival.why + ", and the two could not be compared."
		}
		c.Rival.Input, c.Rival.Chosen, c.Rival.Other = inputs[input], e.values[input], rival.values[input]
		c.Rival.Test = fmt.Sprintf(s.tests.Pack.Search.Trials.Expect, inputs[input], e.values[input])
		return "They also pass with " + rival.why + ", which behaves differently."
	}
	if e.cost-e.doubt >= invented {
		return "The edit is far-fetched."
	}
	return ""
}

// differ returns the first input on which two edits give different values, or -1, and on how many they agree.
func differ(a, b *edit) (input, compared int) {
	for i := range maxInputs {
		if x, y := a.values[i], b.values[i]; x != "" && y != "" && !sameValue(x, y) {
			return i, compared
		} else if x != "" && y != "" {
			compared++
		}
	}
	return -1, compared
}

// takingBack returns the edits that undo one hunk each of the user's work that is not committed.
func (s *search) takingBack(project *source.Project, m *mutator) {
	for d := range s.Work.All {
		for _, e := range (patch.Change{File: m.Path, Old: project.Read(m.Path), New: d.Base.Read(m.Path)}).Edits() {
			line, _ := source.Position(m.Src, e.Start)
			if size := max(strings.Count(e.Text, "\n"), strings.Count(string(m.Src[e.Start:e.End]), "\n")); d.Base.Read(m.Path) != nil && size <= 3 {
				m.line, m.rule = line, "take-back"
				if m.add(float64(size), "the line as it was before your change", e) {
					m.edits[len(m.edits)-1].takesBack = true
				}
			}
		}
	}
}
