// Package search repairs a wrong answer: it tries small edits of the lines that
// are most suspect, thousands of them, and says how well the tests decide.
package search

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/trial"
)

const (
	// share is the part of the time left that one search may take. The gate needs the rest.
	share = 0.6
	// proofRuns is about how many runs of the command it takes to choose a patch and prove it.
	proofRuns = 10
	// maxLeads is how many edits that get further are each searched for a second one.
	maxLeads = 3
	// maxOffers is how many patches are put to the gate.
	maxOffers = 4
)

// A search is the work on one failing test.
type search struct {
	*strategy.Problem
	tests lang.TestRun
	ctx   context.Context
	until time.Time
	// works and defeated say what is known of fast trials in this project.
	works, defeated bool
	// derailed is true if the test has crashed on something other than a bound. Only everyday edits are tried then.
	derailed bool
	// isSecond is true if the project has a first edit already.
	isSecond bool
	// Once an edit is green, putOff holds those that have passed the failing test and met no other, and untried those
	// that have met none.
	putOff, untried []*edit
}

// Propose yields the patches that make the failing test pass, the most natural first.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(maxOffers, func() []strategy.Candidate {
		tests, ok := locate.Tests(p.Site, p.Packs, p.Report, p.First())
		if !ok || !isWrongAnswer(tests) && !isDerailed(tests) {
			return nil
		}
		suspects := p.Suspects()
		// Tests that fail for one reason would each lead to the same search.
		if len(suspects) == 0 || !p.Once(fmt.Sprint("search ", p.Project.Key(), suspects[0].Line)) {
			return nil
		}
		s := &search{Problem: p, tests: tests, ctx: ctx, until: time.Now().Add(time.Hour), derailed: isDerailed(tests)}
		if deadline, ok := ctx.Deadline(); ok {
			spare := time.Duration((1 - share) * float64(time.Until(deadline)))
			// Among many suspects, going on is worth more than a new search for the next test.
			if len(suspects) > maxLines {
				spare = min(spare/2, proofRuns*p.Report.Duration)
			}
			s.until = deadline.Add(-spare)
		}
		edits := s.propose(s.Project, suspects)
		passing := s.find(edits, suspects)
		s.implicate(edits)
		return s.decide(passing)
	})
}

// find returns the edits with which the test passes. Failing one, it follows those that get further.
func (s *search) find(edits []*edit, suspects []locate.Suspect) []*edit {
	if s.derailed {
		s.screen(edits, briefPass)
		return slices.DeleteFunc(having(edits, trial.Passed), s.hidesCause)
	}
	s.untried = s.screen(edits, firstPass)
	if passing := having(edits, trial.Passed); len(passing) > 0 {
		return passing
	}
	// The test may need longer once it gets past its failure.
	slow := having(edits, trial.Slow)
	if s.screen(slow[:min(len(slow), maxSlow)], patientPass); len(having(slow, trial.Passed)) > 0 {
		return having(slow, trial.Passed)
	}
	leads := slices.CompactFunc(furthestFirst(gettingFurther(edits)), func(a, b *edit) bool {
		return a.patch[0].Start == b.patch[0].Start && trial.Compare(a.result, b.result) == 0
	})
	for _, lead := range leads[:min(len(leads), maxLeads)] {
		if passing := s.follow(lead, suspects); len(passing) > 0 {
			return passing
		}
	}
	return nil
}

// hidesCause reports whether an edit goes round something that is missing outside the code, or against what the code says of itself.
func (s *search) hidesCause(e *edit) bool {
	found := s.Weigh(strategy.Candidate{Patch: e.patch})
	return found.Has(evidence.Missing) || found.Has(evidence.AsMeant)
}

// implicate tells of the few lines whose edits have left the fewest failures.
func (s *search) implicate(edits []*edit) {
	var lines []locate.Line
	for _, e := range furthestFirst(append(having(edits, trial.Passed), gettingFurther(edits)...)) {
		line, _ := source.Position(e.file.Src, e.patch[0].Start)
		if at := (locate.Line{File: e.file.Path, Line: line}); len(lines) < maxLeads && !slices.Contains(lines, at) {
			lines = append(lines, at)
			s.Implicate(at)
		}
	}
}

// follow searches for a second edit on top of one, and returns the pairs that pass.
func (s *search) follow(lead *edit, suspects []locate.Suspect) (pairs []*edit) {
	project, err := s.Project.Apply(lead.patch)
	if err != nil {
		return nil
	}
	next, problem := *s, *s.Problem
	next.Problem, problem.Project, next.tests.Project, next.isSecond = &problem, project, project, true
	seconds := next.propose(project, suspects)
	next.screen(seconds, secondPass)
	for _, second := range having(seconds, trial.Passed) {
		both, err := project.Apply(second.patch)
		if err != nil {
			continue
		}
		pair := &edit{
			patch: patch.From(both.Since(s.Project)), why: lead.why + ", and " + second.why,
			rule: lead.rule + "+" + second.rule,
			cost: lead.cost + second.cost, result: second.result,
		}
		if second.file.Path == lead.file.Path {
			pair.file = lead.file
		}
		if len(pair.patch) > 0 {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func having(edits []*edit, status trial.Status) []*edit {
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool { return e.result.Status != status || e.result.Broke })
}

// gettingFurther returns the edits with which the test still fails, but later.
func gettingFurther(edits []*edit) []*edit {
	return slices.DeleteFunc(having(edits, trial.Failed), func(e *edit) bool { return !e.further })
}

func furthestFirst(edits []*edit) []*edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b *edit) int { return trial.Compare(a.result, b.result) })
}

func (s *search) spent() bool { return s.ctx.Err() != nil || time.Now().After(s.until) }
