package search

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/trial"
)

// The first fewPassing edits that pass the failing test get plain runs. At most maxCovered meet the other tests in a fast trial.
const fewPassing, maxCovered = 2, 60

func (e *edit) isGreen() bool {
	return e.result.Status == trial.Passed && !e.result.Broke && e.result.Failures == 0
}

// cover shows what the other tests make of some edits that pass the failing one. The first is mostly right, and needs a
// plain run anyway. If it is green, the rest are put off until its rivals matter.
func (s *search) cover(passing []*edit) {
	others := s.tests.RunsAlone() && len(s.Report.Tests)+s.Report.Unnamed > 1
	if len(passing) == 0 || s.defeated || !others {
		return
	}
	if s.isSecond {
		s.coverAll(passing)
		return
	}
	first := passing[:min(len(passing), fewPassing)]
	doubted := s.isDoubted(first[0])
	if !doubted {
		s.RunAhead(s.ctx, s.versions(first)...)
	}
	for i, e := range first {
		if e.result = s.plainly(e); e.isGreen() && doubted {
			first = first[:i+1]
			break
		}
	}
	switch rest := passing[len(first):]; {
	case slices.ContainsFunc(first, (*edit).isGreen):
		for _, e := range rest {
			e.result.Status = trial.Untried
		}
		s.putOff = append(s.putOff, rest...)
	case len(rest) > 0:
		// A plain run counts failures in another way.
		s.coverAll(append(having(first, trial.Passed), rest...))
	}
}

// coverAll runs edits that pass the failing test against every test that reaches their code.
func (s *search) coverAll(passing []*edit) {
	if len(passing) <= fewPassing {
		s.RunAhead(s.ctx, s.versions(passing)...)
		for _, e := range passing {
			e.result = s.plainly(e)
		}
		return
	}
	for _, e := range passing[min(len(passing), maxCovered):] {
		e.result.Status = trial.Untried
	}
	passing = passing[:min(len(passing), maxCovered)]
	s.run(passing, trial.Batch{Patience: 4})
	for _, e := range passing {
		// The other failures may be other bugs.
		e.result.Status = trial.Passed
	}
}

// isDoubted reports whether an edit will be a guess, whatever the tests make of its rivals.
func (s *search) isDoubted(e *edit) bool {
	return len(s.doubts(e).Against) > 0 || len(s.Weigh(strategy.Candidate{Patch: e.patch}).Against) > 0
}

// versions returns the project with each of some edits, which have been seen to parse.
func (s *search) versions(edits []*edit) (versions []*source.Project) {
	for _, e := range edits {
		project, _ := s.Project.Apply(e.patch) // it has been applied before
		versions = append(versions, project)
	}
	return versions
}

// plainly runs the whole command with an edit, and tells it as a fast trial would.
func (s *search) plainly(e *edit) trial.Result {
	project, err := s.Project.Apply(e.patch)
	if err != nil || s.ctx.Err() != nil {
		return trial.Result{Status: trial.Invalid}
	}
	report, err := s.Run(s.ctx, project)
	if err != nil {
		return trial.Result{Status: trial.Invalid}
	}
	return s.resultOf(report)
}

func (s *search) resultOf(report *diag.Report) trial.Result {
	if report.TimedOut {
		return trial.Result{Status: trial.Slow}
	}
	r := trial.Result{Status: trial.Passed, Failures: len(report.Diagnostics)}
	for _, d := range report.Diagnostics {
		r.Broke = r.Broke || s.Report.Tests[d.Test] == diag.Passed
		if d.Stage() < diag.StageRun {
			return trial.Result{Status: trial.Invalid}
		}
		if d.Test == s.First().Test || s.First().Test == "" {
			r.Status, r.Reached = trial.Failed, d.Line
		}
	}
	return r
}
