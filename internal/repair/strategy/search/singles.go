package search

import (
	"runtime"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/repair/trial"
)

// plainInstead multiplies the runs of single edits where fast trials do not work.
const plainInstead = 12

// singles runs the edits that no fast trial can hold, each by itself.
type singles struct {
	*search
	// most is how many runs of the command they are worth. Runs of the failing test alone are quicker, so there may be more of those.
	most int
	// sparing is true if they must not get ahead of the fast trials.
	sparing bool

	runs int
	took time.Duration
}

// mayRun reports whether it is their turn, after so many fast trials, of which there may be more.
func (s *singles) mayRun(batches int, more bool) bool {
	switch {
	case s.First().Kind == diag.Unknown && !s.Report.TimedOut && !s.works: // it may be a linter that fails
		return false
	case s.runs >= s.most*plainInstead:
		return false
	case s.sparing && more:
		return s.took < time.Duration(min(batches, s.most))*s.Report.Duration
	}
	return s.defeated || s.runs < s.most || s.took < time.Duration(s.most)*s.Report.Duration
}

// take returns one for each core, and the rest.
func (s *singles) take(edits []*edit) (batch, rest []*edit) {
	for i, e := range edits {
		switch {
		case len(batch) == runtime.GOMAXPROCS(0) || e.cost > edits[0].cost+rivalry:
			return batch, append(rest, edits[i:]...)
		case s.isSwitchable(e):
			rest = append(rest, e)
		case e.parses():
			batch = append(batch, e)
		}
	}
	return batch, rest
}

// run gives each edit a run of as little as shows the failure, and then of the whole command if it has passed.
func (s *singles) run(edits []*edit) {
	began := time.Now()
	reports, err := s.RunPart(s.ctx, s.versions(edits)...)
	s.runs, s.took = s.runs+len(edits), s.took+time.Since(began)
	for i := 0; err == nil && i < len(edits); i++ {
		e, unedited := edits[i], trial.Result{Status: trial.Failed, Failures: len(s.Report.Diagnostics), Reached: s.First().Line}
		if e.result = s.resultOf(reports[i]); reports[i].Partial {
			unedited.Failures = 1
		}
		if e.further = trial.Compare(e.result, unedited) < 0; e.result.Status == trial.Passed && reports[i].Partial {
			e.result = s.plainly(e)
		}
	}
}
