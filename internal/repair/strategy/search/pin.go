package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/trial"
)

const (
	// pinRuns is how many plain runs of the command one measurement may take.
	pinRuns = 16
	// plainNeighbours is how many neighbours are tried of those that no fast trial has judged.
	plainNeighbours = 4
)

// A fate is what the tests make of a mutant.
type fate int

const (
	invalid  fate = iota // it does not build, or only a linter objects
	killed               // a test fails
	survived             // the tests do as well as without it
)

// A pinning is a search around a patch that works. Its project is the patched one.
type pinning struct {
	*search
	before *source.Project
	fates  map[*edit]fate
	runs   int
	// cut is true once a mutant has gone untried for want of runs or time.
	cut bool
}

// Pin measures whether the tests pin a patch that cures a problem: they run it, check both outcomes of each
// condition that it changes, and fail for its neighbours. It returns the candidate with the witness Tests,
// or with one more objection.
func Pin(ctx context.Context, p *strategy.Problem, c strategy.Candidate) strategy.Candidate {
	s := &search{Problem: p, ctx: ctx}
	return s.pin(c)
}

func (s *search) pin(c strategy.Candidate) strategy.Candidate {
	p, gap := s.around(c)
	var found evidence.Evidence
	if p == nil {
		found = evidence.Against(evidence.Unpinned, "%s", gap)
	} else {
		found = p.measure(&c)
	}
	c.Evidence = c.And(found)
	return c
}

// around returns the pinning of a candidate, or why there can be none.
func (s *search) around(c strategy.Candidate) (*pinning, string) {
	patched, err := s.Project.Apply(c.Patch)
	if err != nil {
		return nil, "The patch does not apply."
	}
	report, err := s.Run(s.ctx, patched)
	if err != nil || report.TimedOut {
		return nil, "The tests could not be run to see whether they pin the edit."
	}
	problem := *s.Problem
	problem.Project, problem.Report = patched, report
	tests, ok := locate.Tests(problem.Site, s.Packs, report, s.First())
	if !ok && (report.Count(diag.Passed) > 0 || locate.RunsTests(s.Site, s.Packs)) {
		tests, ok = locate.AllTests(problem.Site, s.Packs, report, s.Packs.For(c.Patch[0].File))
	}
	if !ok {
		return nil, "The command runs no test, so nothing checks what the edit does."
	}
	next := &search{Problem: &problem, tests: tests, ctx: s.ctx, until: time.Now().Add(time.Hour), defeated: s.defeated}
	if deadline, ok := s.ctx.Deadline(); ok {
		next.until = deadline.Add(-proofRuns / 2 * report.Duration)
	}
	return &pinning{search: next, before: s.Project, fates: map[*edit]fate{}}, ""
}

// measure runs the mutants of a patch. It gives the candidate a neighbour that the tests cannot tell from it.
func (p *pinning) measure(c *strategy.Candidate) evidence.Evidence {
	var files []*mutants
	for _, change := range p.Project.Since(p.before) {
		f := p.Parse(change.File)
		if f == nil || f.Pack != p.tests.Pack || f.Pack.IsTest(f.Path) {
			return evidence.Against(evidence.Unpinned, "The tests cannot be shown to pin an edit of %s.", change.File)
		}
		files = append(files, p.newMutator(f).mutants(p.ctx, change.Old))
	}
	failing, outcomes := 0, ""
	for _, m := range files {
		p.screenAll(m)
		if gap := p.gap(m); gap != "" {
			return evidence.Against(evidence.Unpinned, "%s", gap)
		}
		open := p.open(m)
		p.probe(append([]*edit{m.control}, open...))
		if why := p.rival(c, m.control, open, p.before, func(e *edit) bool { return p.fate(e) == survived }); why != "" {
			return evidence.Against(evidence.Rival, "%s", why)
		}
		for _, e := range m.neighbours {
			if p.fates[e] == killed {
				failing++
			}
		}
		if len(m.outcomes) > 0 {
			outcomes = ", check both outcomes of its condition,"
		}
	}
	switch {
	case p.cut || p.ctx.Err() != nil:
		return evidence.Against(evidence.Unpinned, "There were not enough runs or time to see whether the tests pin the edit.")
	case failing == 0:
		return evidence.Against(evidence.Unpinned, "No edit near this one makes a test fail.")
	}
	return evidence.For(evidence.Tests, "The tests run the edit%s and fail for %d of its neighbours.", outcomes, failing)
}

// screenAll gives a file's mutants their fast trials, and notes those that die there.
func (p *pinning) screenAll(m *mutants) {
	if p.defeated || trial.Size(m.control.file, m.control.patch) == 0 {
		return
	}
	batch, _ := p.take(slices.Concat(m.needed, m.outcomes, m.constants, m.neighbours), maxMutants)
	// All the tests take part, since each mutant that they let through costs a plain run.
	original := p.run(append(batch, m.control), trial.Batch{Patience: 4})
	worse := func(e *edit) bool { return e.result.Broke || trial.Compare(original, e.result) < 0 }
	// A test that fails when it is merely run again would seem to kill every mutant.
	p.works = original.Status >= trial.Failed && !worse(m.control)
	for _, e := range batch {
		switch {
		case !p.works:
			e.result = trial.Result{}
		case e.result.Status == trial.Invalid:
			p.fates[e] = invalid
		case e.result.Status != trial.Untried && worse(e):
			p.fates[e] = killed
		}
	}
	p.Count(len(batch))
}

// gap returns what the tests leave unchecked of a file's edit, or "".
func (p *pinning) gap(m *mutants) string {
	for _, e := range slices.Concat(m.needed, m.outcomes) {
		if p.fate(e) == survived {
			return e.why
		}
	}
	if !p.cut && slices.ContainsFunc(m.outcomes, func(e *edit) bool { return p.fates[e] == invalid }) {
		return "It could not be measured whether the tests check both outcomes of the edited condition."
	}
	for pair := range slices.Chunk(m.constants, 2) {
		// Where both pass, the tests look at something other than the result.
		if pair[0].result.Status == trial.Passed && pair[1].result.Status == trial.Passed {
			continue
		}
		for i, e := range pair {
			if p.fate(e) == survived && p.fate(pair[1-i]) == killed {
				return e.why
			}
		}
	}
	return ""
}

// open returns the neighbours that may survive: those that passed their fast trial, and the nearest that had none.
func (p *pinning) open(m *mutants) (open []*edit) {
	untried := 0
	for _, e := range m.neighbours {
		if _, known := p.fates[e]; known {
			continue
		}
		if e.result.Status == trial.Untried {
			if untried++; untried > plainNeighbours {
				continue
			}
		}
		open = append(open, e)
	}
	return open
}

// fate returns what becomes of a mutant. Unless a fast trial has ruled it out, that takes a plain run.
func (p *pinning) fate(e *edit) fate {
	if known, ok := p.fates[e]; ok {
		return known
	}
	if p.runs++; p.runs > pinRuns || p.spent() {
		p.cut = true
		return invalid
	}
	p.Notify(fmt.Sprintf("Seeing whether the tests pin the edit of %s", e.file.Path))
	p.fates[e] = invalid
	project, err := p.Project.Apply(e.patch)
	if err != nil {
		return invalid
	}
	report, err := p.Run(p.ctx, project)
	if p.cut = p.cut || err != nil; err == nil {
		p.fates[e] = fateOf(p.Report, report, p.works && p.First().Kind == diag.Unknown)
	}
	return p.fates[e]
}

// fateOf compares a mutant's run with the patch's. A failure that no reader understands may be a linter's,
// unless the tests are known to fail in that way.
func fateOf(patched, mutated *diag.Report, unread bool) fate {
	result := survived
	for _, d := range mutated.Diagnostics {
		switch {
		case slices.ContainsFunc(patched.Diagnostics, d.Is):
		case d.AtRunTime || d.Kind == diag.Assertion || mutated.TimedOut || d.Kind == diag.Unknown && unread:
			return killed
		default:
			result = invalid
		}
	}
	return result
}
