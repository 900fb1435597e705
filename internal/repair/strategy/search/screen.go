package search

import (
	"fmt"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/repair/trial"
)

// A pass is how much is tried, and how.
type pass struct {
	batches  int // the most builds of candidates
	size     int // the most candidates in the first; each after a full one may have half as many again
	plain    int // the most plain runs
	patience int
}

var (
	firstPass   = pass{batches: 80, size: 250, plain: 12, patience: 1}
	patientPass = pass{batches: 1, size: maxSlow, patience: 15}
	secondPass  = pass{batches: 1, size: 350, plain: 4, patience: 1}
)

const (
	// maxSlow is how many candidates that were cut off are tried again with more time.
	maxSlow = 8
	// plainInstead multiplies the plain runs where fast trials do not work.
	plainInstead = 12
	// farFetched is the cost above which a candidate is not tried.
	farFetched = 13.0
	// lookAhead is how many batches' worth of candidates one file's batch is picked from.
	lookAhead = 4
	// slowRun is the time from which a run of the command is not spent on one untried candidate, unless it must be.
	slowRun = 2500 * time.Millisecond
	// rivalry is how much more than the best a candidate may cost and still be sought as its rival.
	rivalry = 1.5
)

// screen tries edits in their order until some pass and their near rivals have been tried too.
func (s *search) screen(edits []*edit, p pass) {
	if len(edits) == 0 {
		return
	}
	large := len(s.Suspects()) > maxLines
	if s.Report.Duration > slowRun && large {
		p.plain = 1
	}
	if s.First().Kind == diag.Unknown && !s.Report.TimedOut && !s.works {
		p.plain = 0 // it may be a linter that fails
	}
	left, limit := slices.Clone(edits), edits[0].cost+farFetched
	for plain, batches := 0, 0; len(left) > 0 && left[0].cost <= limit && !s.spent(); {
		batch := left[:1]
		switch first := left[0]; {
		case s.defeated || trial.Size(first.file, first.patch) == 0:
			if left = left[1:]; (plain < p.plain || s.defeated && plain < p.plain*plainInstead) && first.parses() {
				plain++
				first.result = s.plainly(first)
				unedited := trial.Result{Status: trial.Failed, Failures: len(s.Report.Diagnostics), Reached: s.First().Line}
				first.further = trial.Compare(first.result, unedited) < 0
			}
		case batches == p.batches:
			return
		default:
			batch, left = s.take(left, p.size)
			if batches++; len(batch) > p.size/2 {
				p.size += p.size / 2
			}
			if !s.fast(batch, p.patience, batches > 1 && !large || batches > 5 || len(left) == 0) {
				left = slices.Clone(edits)
			}
		}
		s.cover(having(batch, trial.Passed))
		for _, e := range having(batch, trial.Passed) {
			if e.result.Failures == 0 {
				limit = min(limit, e.cost+rivalry)
				// Each other file takes a build, and a rival there could not be compared.
				left = slices.DeleteFunc(left, func(other *edit) bool { return large && other.file != e.file })
			}
		}
	}
}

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

// parses reports whether the grammar has no more to say against the edited function than before.
func (e *edit) parses() bool {
	around := e.file.Function(e.file.Root.At(e.patch[0].Start))
	outside := func(p patch.Edit) bool { return p.Start < around.Start || around.End < p.End }
	for around != nil && slices.ContainsFunc(e.patch, outside) {
		around = e.file.Function(around.Parent)
	}
	if around == nil {
		around = e.file.Root
	}
	text, err := e.patch.Apply(e.file.Path, e.file.Src)
	if err != nil {
		return false
	}
	grammar := e.file.Pack.Grammar(e.file.Path)
	edited := text[around.Start : around.End+len(text)-len(e.file.Src)]
	errors := len(tree.Errors(grammar, edited))
	return errors == 0 || errors <= len(tree.Errors(grammar, []byte(around.Text())))
}

// run screens edits of one file, and notes their results. It returns how the code did without any.
func (s *search) run(edits []*edit, b trial.Batch) trial.Result {
	if len(edits) == 0 {
		return trial.Result{Status: trial.Failed}
	}
	s.Notify(fmt.Sprintf("Screening %d edits of %s", len(edits), edits[0].file.Path))
	b.TestRun, b.File = s.tests, edits[0].file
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

// maxParsed is how many bytes an exact parser is given for one batch.
const maxParsed = 20 << 20

// wellFormed leaves out what an exact parser refuses, if it is a quick one. A parse error hides all others.
func (s *search) wellFormed(edits []*edit) []*edit {
	f := edits[0].file
	if !f.Pack.Syntax.InProcess || len(edits)*len(f.Src) > maxParsed {
		return edits
	}
	var texts [][]byte
	for _, e := range edits {
		text, _ := e.patch.Apply(f.Path, f.Src) // it has been applied before
		texts = append(texts, text)
	}
	var kept []*edit
	for i, verdict := range f.Pack.Syntax.Parse(s.ctx, s.Site, f.Path, texts) {
		if edits[i].result = (trial.Result{Status: trial.Invalid}); verdict.Errors == 0 {
			kept = append(kept, edits[i])
		}
	}
	return kept
}

// Edits that pass the failing test are run against the others at once, if there are more than fewPassing, and at most maxCovered.
const fewPassing, maxCovered = 2, 60

// cover runs edits that pass the failing test against every test that reaches their code.
func (s *search) cover(passing []*edit) {
	others := s.tests.Line(true) != s.tests.Line(false) && len(s.Report.Tests)+s.Report.Unnamed > 1
	if len(passing) == 0 || s.defeated || !others || trial.Size(passing[0].file, passing[0].patch) == 0 {
		return
	}
	// One of so few will need a plain run anyway.
	if len(passing) <= fewPassing {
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
