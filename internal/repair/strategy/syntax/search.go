package syntax

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// The bounds of a search.
const (
	maxSlips  = 8        // in one patch
	maxDrafts = 16       // versions of the file whose edits are listed
	maxEdits  = 600      // that are screened for one version
	maxBytes  = 64 << 20 // that are parsed in all
	maxOffers = 24
	// margin is by how much a patch may cost more than the best one, in nats.
	margin = 14
	// unit is the cost in nats that strategy.Candidate calls 1.
	unit = 4
)

// A search is the work on one file.
type search struct {
	problem *strategy.Problem
	file    string
	at      diag.Place // of the error
	pack    *lang.Pack
	model   func() *model
	yield   func(strategy.Candidate) bool

	drafts, bytes, offers int
	best                  float64
	stopped               bool
	unasked               bool // the file parses
	blind                 bool // there is no exact parser, or it does not see the error
}

// newSearch returns nil for a problem that has no place in a file of a known language.
func newSearch(p *strategy.Problem, yield func(strategy.Candidate) bool) *search {
	d := p.First()
	s := &search{problem: p, file: d.File, pack: p.Packs.For(d.File), yield: yield, best: math.Inf(1)}
	if s.pack == nil || d.Line == 0 || len(p.Project.Read(d.File)) > maxSize {
		return nil
	}
	s.at = d.Place
	if header := s.brokenHeader(); header != "" {
		s.file, s.at = header, diag.Place{Line: bytes.Count(p.Project.Read(header), []byte("\n")) + 1}
	}
	s.model = lazyModel(p.Project, s.pack, s.file)
	return s
}

// brokenHeader returns a header that leaves a brace open, which a compiler
// notices only in the file that includes it. It returns "" if there is none.
func (s *search) brokenHeader() string {
	project, lexicon := s.problem.Project, s.pack.Syntax.Lexicon
	if !lexicon.Directives || s.problem.First().Kind != diag.Syntax {
		return ""
	}
	for _, file := range s.pack.Neighbours(project, s.file) {
		if bytes.Contains(project.Read(s.file), []byte(path.Base(file)+`"`)) && measure(lexicon.Code(string(project.Read(file))), false).surplus[2] > 0 {
			return file
		}
	}
	return ""
}

// part offers to part a word that holds an unknown name: where the name is
// used, or where it should have been declared.
func (s *search) part(ctx context.Context, name string) {
	s.offerUnasked(ctx, func(e edit) bool { return e.parts == name }, 12)
	src := s.problem.Project.Read(s.file)
	for _, t := range s.pack.Syntax.Lexicon.Code(string(src)) {
		if t.Text == name || t.Kind != lex.Word || !strings.HasPrefix(t.Text, name) && !strings.HasSuffix(t.Text, name) {
			continue
		}
		if line, column := source.Position(src, t.Start); line < s.at.Line && bytes.Count(src, []byte(t.Text)) == 1 && !s.stopped {
			s.at = diag.Place{Line: line, Column: column}
			s.offerUnasked(ctx, func(e edit) bool { return e.parts == t.Text && e.text == "," }, 12)
		}
	}
}

// start returns the file as it is, with its error where the tool saw it.
func (s *search) start() *draft {
	return s.newDraft(s.problem.Project.Read(s.file), lang.Parsed{Errors: 1, Line: s.at.Line, Column: s.at.Column})
}

// repair looks for a patch that makes the whole file parse. Failing that, it
// offers the edits that get the parser further.
func (s *search) repair(ctx context.Context) {
	d := s.start()
	further := s.deepen(ctx, d)
	if s.offers == 0 {
		for _, t := range further[:min(len(further), 4)] {
			s.offer(d, t.edit, false)
		}
	}
}

// deepen offers each edit of a draft after which the file parses. If there is
// none, it goes on from those that get further, and returns them.
func (s *search) deepen(ctx context.Context, d *draft) (further []trial) {
	s.drafts++
	cheapest := math.Inf(1)
	var idle []trial
	for batch := range s.screen(ctx, d, s.rank(d)) {
		var whole []trial
		for _, t := range batch {
			switch {
			case t.verdict.Errors == 0 && t.verdict.Idle > d.verdict.Idle:
				idle = append(idle, t)
			case t.verdict.Errors == 0:
				whole = append(whole, t)
			case d.advancedBy(t):
				further = append(further, t)
			}
		}
		for _, t := range whole {
			alone := len(whole) == 1 && math.IsInf(cheapest, 1) && !s.blind
			if cheapest = min(cheapest, t.cost); !s.offer(d, t.edit, alone) {
				break
			}
		}
		if s.stopped = s.stopped || len(whole) > 0 && !s.yield(strategy.Pause); s.stopped {
			return nil
		}
		// An edit that plainly helps is believed: the file has another slip.
		if len(whole) == 0 && len(further) > 0 && (s.pack.Syntax.Slow || further[0].cost < 0) && math.IsInf(cheapest, 1) {
			break
		}
	}
	slices.SortStableFunc(further, func(a, b trial) int { return cmp.Compare(d.promise(a), d.promise(b)) })
	for _, t := range further[:min(len(further), 2)] {
		if t.cost < cheapest+3 && len(d.done) < maxSlips && s.drafts < maxDrafts && !s.stopped {
			if next := s.after(d, t); next != nil {
				s.deepen(ctx, next)
			}
		}
	}
	// An edit that leaves code without effect parses, and is seldom what was meant.
	slices.SortStableFunc(idle, func(a, b trial) int { return byCost(a.edit, b.edit) })
	for _, t := range idle[:min(len(idle), 2)] {
		t.guess = true
		s.offer(d, t.edit, false)
	}
	return further
}

// offerUnasked offers edits of the failing line that no parser has called for.
// It screens at most so many, and offers those that spare a compiler some errors.
func (s *search) offerUnasked(ctx context.Context, wanted func(edit) bool, most int) {
	d := s.start()
	edits := slices.DeleteFunc(s.rank(d), func(e edit) bool { return !wanted(e) })
	s.offers, s.unasked = maxOffers-4, true
	for batch := range s.screen(ctx, d, edits[:min(len(edits), most)]) {
		for _, t := range batch {
			t.guess = t.guess || t.parts == "" && t.prior != doubled && t.prior != habit
			if t.verdict.Errors == 0 && t.verdict.Idle <= d.verdict.Idle && (d.verdict.Others == 0 || t.verdict.Others < d.verdict.Others) && !s.offer(d, t.edit, false) {
				return
			}
		}
	}
}

// offer yields the patch of a draft and one more edit. It reports whether
// costlier ones are still wanted.
func (s *search) offer(d *draft, e edit, alone bool) bool {
	edits, ok := d.with(e)
	cost := d.cost + e.cost
	if s.best = min(s.best, cost); s.stopped || cost > s.best+margin {
		return false
	}
	if !ok {
		return true
	}
	c := strategy.Candidate{Patch: edits, Cost: cost / unit, Evidence: evidence.For(evidence.BestParse, "No other edit that parses is as likely.")}
	if alone && len(d.done) == 0 {
		c.Evidence = evidence.For(evidence.OnlyParse, "No other small edit parses.")
	}
	c.Rule = "parse-error"
	if e.parts != "" {
		c.Rule = "joined-names"
	} else if s.unasked {
		c.Rule = "stray-token"
	}
	var reasons []string
	for _, step := range append(slices.Clone(d.done), e) {
		c.Tentative = c.Tentative || step.prior >= spurious || s.unasked && step.parts == ""
		if reasons = append(reasons, step.why); step.guess {
			c.Evidence = c.But(evidence.Invented, "The edit makes up code.")
		}
	}
	c.Why = strings.Join(slices.Compact(reasons), " ")
	s.offers++
	s.stopped = !s.yield(c) || s.offers >= maxOffers
	return !s.stopped
}
