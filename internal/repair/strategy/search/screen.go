package search

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/darn/darn/internal/repair/trial"
)

// A pass is how much is tried, and how.
type pass struct {
	batches  int // the most builds of candidates
	size     int // the most candidates in the first; each after a full one may have half as many again
	plain    int // the most plain runs
	patience int
	limit    float64 // if set, the cost above which no batch is begun
}

var (
	firstPass   = pass{batches: 80, size: 250, plain: 12, patience: 1}
	briefPass   = pass{batches: 12, size: 250, plain: 2, patience: 1}
	patientPass = pass{batches: 1, size: maxSlow, patience: 15}
	secondPass  = pass{batches: 1, size: 350, plain: 4, patience: 1}
)

const (
	// maxSlow is how many candidates that were cut off are tried again with more time.
	maxSlow = 8
	// farFetched is the cost above which a candidate is not tried.
	farFetched = 13.0
	// lookAhead is how many batches' worth of candidates one file's batch is picked from.
	lookAhead = 4
	// A fast trial of all the tests is broken off after the time of wholeRuns runs of the command, or wholeLeast.
	wholeRuns, wholeLeast = 3, 10 * time.Second
	// rivalry is how much more than the best a candidate may cost and still be sought as its rival.
	rivalry = 1.5
)

// screen tries edits in their order until one is green, and returns those that are left to be its rivals.
func (s *search) screen(edits []*edit, p pass) []*edit {
	if len(edits) == 0 {
		return nil
	}
	large, limit := len(s.Suspects()) > maxLines, cmp.Or(p.limit, edits[0].cost+farFetched)
	singles := &singles{search: s, most: p.plain, sparing: large}
	left := slices.Clone(edits)
	for batches := 0; len(left) > 0 && !s.spent(); {
		var batch []*edit
		switchable := slices.IndexFunc(left, s.isSwitchable)
		more := switchable >= 0 && left[switchable].cost <= limit && batches < p.batches
		switch {
		case switchable != 0 && left[0].cost <= limit && singles.mayRun(batches, more):
			batch, left = singles.take(left)
			singles.run(batch)
		case more:
			passed := left[:switchable]
			batch, left = s.take(left[switchable:], p.size)
			left = append(passed, left...)
			if batches++; len(batch) > p.size/2 {
				p.size += p.size / 2
			}
			if !s.fast(batch, p.patience, batches > 1 && !large || batches > 5 || len(left) == len(passed)) {
				left = slices.Clone(edits)
			}
			s.cover(having(batch, trial.Passed))
		default:
			return nil
		}
		if at := slices.IndexFunc(batch, (*edit).isGreen); at >= 0 {
			// Each other file takes a build, and a rival there could not be compared.
			green := batch[at]
			return slices.DeleteFunc(left, func(e *edit) bool { return large && e.file != green.file || e.cost > green.cost+remote })
		}
	}
	return nil
}

// rivals returns some more edits that pass, of those that were put off or not tried once one was green.
func (s *search) rivals(chosen *edit) []*edit {
	for len(s.putOff) > 0 {
		file := s.putOff[0].file
		batch := slices.DeleteFunc(slices.Clone(s.putOff), func(e *edit) bool { return e.file != file || e.cost > chosen.cost+remote })
		s.putOff = slices.DeleteFunc(s.putOff, func(e *edit) bool { return e.file == file })
		if s.coverAll(batch); len(having(batch, trial.Passed)) > 0 {
			return having(batch, trial.Passed)
		}
	}
	untried, p := s.untried, firstPass
	p.limit = chosen.cost + rivalry
	s.untried = s.screen(untried, p)
	return having(untried, trial.Passed)
}

func (s *search) isSwitchable(e *edit) bool { return !s.defeated && trial.Size(e.file, e.patch) > 0 }

// fast screens a batch against the failing test. It reports false if fast trials
// turn out not to work here: the test passes in them as it is, or a last batch has shown nothing either.
func (s *search) fast(batch []*edit, patience int, last bool) bool {
	original := s.run(batch, trial.Batch{Alone: true, Patience: patience})
	if original.Status == trial.Passed || original.Status == trial.Untried && !s.works && last && !s.spent() {
		s.defeated = true
		s.Tell("Fast trials do not work with this project's set-up, so each candidate takes a plain run of the command.")
		for _, e := range batch {
			e.result = trial.Result{}
		}
		return false
	}
	if original.Status == trial.Untried {
		return true
	}
	s.Count(len(batch))
	// A test that fails early may take much longer once it is right.
	if slow := having(batch, trial.Slow); !s.works && original.Status != trial.Slow && len(having(batch, trial.Passed)) == 0 {
		s.run(slow[:min(len(slow), maxSlow/2)], trial.Batch{Alone: true, Patience: patientPass.patience})
	}
	s.works = true
	return true
}

// take returns the next batch, which edits the file that the first candidate does, and the rest.
func (s *search) take(edits []*edit, most int) (batch, rest []*edit) {
	// The likely edits of other files go before the unlikely ones of this.
	file, size, dearest := edits[0].file, 0, min(edits[0].cost+farFetched/2, edits[min(lookAhead*most, len(edits)-1)].cost)
	for _, e := range edits {
		if s.ctx.Err() != nil {
			return nil, nil
		}
		if e.file != file || len(batch) >= most || size > file.Pack.Search.Trials.MaxSize || e.cost > dearest {
			rest = append(rest, e)
		} else if own := trial.Size(file, e.patch); own == 0 {
			rest = append(rest, e)
		} else if e.parses() {
			batch, size = append(batch, e), size+own
		}
	}
	return batch, rest
}

// run screens edits of one file, and notes their results. It returns how the code did without any.
func (s *search) run(edits []*edit, b trial.Batch) trial.Result {
	if len(edits) == 0 {
		return trial.Result{Status: trial.Failed}
	}
	s.Notify(fmt.Sprintf("Screening %d edits of %s", len(edits), edits[0].file.Path))
	if b.TestRun, b.File = s.tests, edits[0].file; !b.Alone {
		b.Until = time.Now().Add(max(wholeRuns*s.Report.Duration, wholeLeast))
	}
	edits = s.wellFormed(edits)
	for _, e := range edits {
		b.Candidates = append(b.Candidates, e.patch)
	}
	ctx, cancel := withDeadline(s)
	defer cancel()
	found := trial.Screen(ctx, b)
	for i, e := range edits {
		e.result, e.further = found.Results[i], trial.Compare(found.Results[i], found.Original) < 0
	}
	return found.Original
}
