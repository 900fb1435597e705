package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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

// decide returns the passing edits as candidates, the most natural first. Only the first can have a witness.
func (s *search) decide(passing []*edit) (candidates []strategy.Candidate) {
	slices.SortStableFunc(passing, func(a, b *edit) int {
		return cmp.Or(a.result.Failures-b.result.Failures, cmp.Compare(a.cost, b.cost))
	})
	passing = slices.DeleteFunc(passing, func(e *edit) bool { return e.result.Failures > passing[0].result.Failures })
	passing = passing[:min(len(passing), maxRivals)]
	s.probe(passing)
	// Of two that pass, one that fails on inputs where the other answers is the worse.
	most := 0
	for _, e := range passing {
		most = max(most, len(e.values))
	}
	for _, e := range passing {
		if e.cost -= e.frailty; e.file != nil && e.file == passing[0].file && len(e.values) < most {
			e.frailty = 0.5 + 3*float64(most-len(e.values))/float64(most)
		}
		e.cost += e.frailty
	}
	slices.SortStableFunc(passing, func(a, b *edit) int { return cmp.Compare(a.cost, b.cost) })
	for i, e := range passing[:min(len(passing), maxConfirmed)] {
		c := strategy.Candidate{Patch: e.patch, Rule: e.rule, Why: "The tests pass with " + e.why + ".", Cost: float64(i), TryFirst: true}
		switch {
		case len(candidates) > 0:
			// Later ones are offered in case the gate refuses the first, and it runs them itself.
			c.Evidence = evidence.Against(evidence.Rival, "%s", strings.Replace(candidates[0].Why, "pass", "also pass", 1))
		case !s.passes(e):
			continue
		default:
			if c.Evidence = s.objections(&c, e, passing[i+1:]); len(c.Against) > 0 || s.isDoubted(e) {
				break
			}
			if more := s.rivals(e); len(more) > 0 {
				return s.decide(append(passing, more...))
			}
			c = s.pin(c)
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// passes reports whether a plain run with an edit cures the failure and breaks nothing.
func (s *search) passes(e *edit) bool {
	r := s.plainly(e)
	return r.Status == trial.Passed && !r.Broke
}

// objections returns what the search itself has found against an edit.
func (s *search) objections(c *strategy.Candidate, e *edit, others []*edit) evidence.Evidence {
	if e.takesBack || slices.ContainsFunc(slices.Concat(others, s.putOff), func(r *edit) bool {
		return r.takesBack && r.patch[0].Start <= e.patch[0].End && e.patch[0].Start <= r.patch[0].End
	}) {
		return evidence.Against(evidence.StaleTest, "That takes back a change of your own: is the code wrong, or is the test stale?")
	}
	others = slices.DeleteFunc(slices.Clone(others), func(other *edit) bool { return other.cost > e.cost+remote })
	if why := s.rival(c, e, others, s.Project, s.passes); why != "" {
		return evidence.Against(evidence.Rival, "%s", why)
	}
	return s.doubts(e)
}

// doubts returns what speaks against an edit before any other is run.
func (s *search) doubts(e *edit) evidence.Evidence {
	switch {
	case s.derailed:
		return evidence.Against(evidence.Symptom, "The test crashed, and the edit may only steer round the cause.")
	case e.cost-e.doubt >= invented:
		return evidence.Against(evidence.Invented, "The edit is far-fetched: it makes up more than it finds in the code.")
	}
	return evidence.Evidence{}
}

// rival finds another edit that passes and is not seen to behave as the chosen one does. It gives that to
// the candidate as a diff from the base, and returns the objection, or "".
func (s *search) rival(c *strategy.Candidate, chosen *edit, others []*edit, base *source.Project, passes func(*edit) bool) string {
	for _, other := range others {
		input, same := compare(chosen, other)
		project, err := s.Project.Apply(other.patch)
		if same || err != nil || !passes(other) {
			continue
		}
		c.Rival = &strategy.Rival{Diff: patch.Diff(project.Since(base))}
		if input == "" {
			return "The tests also pass with " + other.why + ", and the two could not be compared."
		}
		c.Rival.Input, c.Rival.Chosen, c.Rival.Other = input, chosen.values[input], other.values[input]
		c.Rival.Test = fmt.Sprintf(s.tests.Pack.Search.Trials.Expect, input, chosen.values[input])
		return "The tests also pass with " + other.why + ", which behaves differently."
	}
	return ""
}

// compare returns the shortest input on which two edits give different values, or else whether they are seen to be
// the same. A value that never varies shows nothing: the function may work by its effects.
func compare(a, b *edit) (input string, same bool) {
	var agreed []string
	byLength := func(x, y string) int { return cmp.Or(len(x)-len(y), cmp.Compare(x, y)) }
	for _, input := range slices.SortedFunc(maps.Keys(a.values), byLength) {
		switch other, ok := b.values[input]; {
		case !ok:
		case !sameValue(a.values[input], other):
			return input, false
		default:
			agreed = append(agreed, other)
		}
	}
	return "", len(agreed) >= leastCompared && slices.Min(agreed) != slices.Max(agreed)
}

// takingBack returns the edits that undo one hunk each of the user's work that is not committed.
func (s *search) takingBack(project *source.Project, m *mutator) {
	for d := range s.Work.All {
		for _, e := range (patch.Change{File: m.Path, Old: project.Read(m.Path), New: d.Base.Read(m.Path)}).Edits() {
			line, _ := source.Position(m.Src, e.Start)
			size := max(strings.Count(e.Text, "\n"), strings.Count(string(m.Src[e.Start:e.End]), "\n"))
			if d.Base.Read(m.Path) != nil && size <= 3 {
				m.line, m.rule = line, "take-back"
				if m.add(float64(size), "the line as it was before your change", e) {
					m.edits[len(m.edits)-1].takesBack = true
				}
			}
		}
	}
}
