package syntax

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// The bounds of a search.
const (
	maxSlips    = 8        // in one patch
	maxDrafts   = 24       // versions of the file whose edits are listed
	maxEdits    = 600      // that are screened for one version
	maxBytes    = 64 << 20 // that are parsed in all
	maxReadings = 32       // that are weighed
	maxWeighed  = 4 << 20  // bytes of them, whose trees are all held at once
	// margin is by how much a patch may cost more than the best one, in nats.
	margin = 16
)

// A search is the work on one file.
type search struct {
	problem *strategy.Problem
	file    string
	at      diag.Place // of the error
	pack    *lang.Pack
	model   *model

	found []*draft // the versions that parse
	// unexplored is a version that the search had no room to go on from, though it was as good as the one that it took.
	unexplored *draft

	drafts, bytes int
	best          float64
	parses        bool // the file does, as it is
	inexact       bool // there is no exact parser
	unscreened    bool // some edits have met no parser
}

func newSearch(p *strategy.Problem) *search {
	d := p.First()
	s := &search{problem: p, file: d.File, at: d.Place, pack: p.Packs.For(d.File), best: math.Inf(1)}
	if header := s.brokenHeader(); header != "" {
		s.file, s.at = header, diag.Place{Line: bytes.Count(p.Project.Read(header), []byte("\n")) + 1}
	}
	s.model = newModel(p.Project, s.pack, s.file)
	return s
}

// brokenHeader returns an included file that leaves a brace open, which a
// compiler notices only in the file that includes it. It returns "" if there is none.
func (s *search) brokenHeader() string {
	project, syntax := s.problem.Project, &s.pack.Syntax
	if s.pack.Includers == nil || s.problem.First().Kind != diag.Syntax {
		return ""
	}
	for _, file := range s.pack.Neighbours(project, s.file) {
		included := bytes.Contains(project.Read(s.file), []byte(path.Base(file)+`"`))
		if included && measure(syntax, syntax.Lexicon.Code(string(project.Read(file))), false).surplus[braces] > 0 {
			return file
		}
	}
	return ""
}

// readings returns the versions of the file that parse, the cheapest first.
// Failing any, it returns a few with which the parser gets further.
func (s *search) readings(ctx context.Context) []*draft {
	start := s.newDraft(s.problem.Project.Read(s.file), lang.Parsed{Errors: 1, Line: s.at.Line, Column: s.at.Column})
	further := s.deepen(ctx, start)
	if len(s.found) == 0 {
		s.inexact = true
		for _, t := range further[:min(len(further), 6)] {
			s.keep(start, t)
		}
	}
	slices.SortStableFunc(s.found, func(a, b *draft) int { return cmp.Compare(a.cost, b.cost) })
	return s.found[:min(len(s.found), start.room())]
}

// room returns how many readings of a draft can be weighed.
func (d *draft) room() int { return min(maxReadings, maxWeighed/(len(d.src)+1)) }

// deepen keeps each edit of a draft after which the file parses. It goes on
// from those that only get further, and returns them.
func (s *search) deepen(ctx context.Context, d *draft) (further []trial) {
	s.drafts++
	cheapest := math.Inf(1)
	for batch := range s.screen(ctx, d, s.rank(ctx, d)) {
		for _, t := range batch {
			switch {
			case t.verdict.Errors == 0:
				if s.keep(d, t); !t.guess {
					cheapest, s.best = min(cheapest, t.cost), min(s.best, d.cost+t.cost)
				}
			case d.advancedBy(t):
				further = append(further, t)
			}
		}
		// An edit that plainly helps is believed: the file has another slip.
		if len(further) > 0 && (s.pack.Syntax.Slow || further[0].cost < 0) && math.IsInf(cheapest, 1) {
			s.unscreened = true
			break
		}
	}
	slices.SortStableFunc(further, func(a, b trial) int { return cmp.Compare(d.promise(a), d.promise(b)) })
	for _, t := range further[:min(len(further), 2)] {
		if t.cost >= cheapest || len(d.done) >= maxSlips || ctx.Err() != nil {
			continue
		}
		switch next := s.after(d, t); {
		case next == nil:
		case s.drafts < maxDrafts:
			s.deepen(ctx, next)
		case t.cost < further[0].cost+decisive && d.lineAt(t.start) == d.lineAt(further[0].start):
			s.unexplored = next
		}
	}
	return further
}

func (s *search) keep(d *draft, t trial) {
	if len(s.found) >= 4*d.room() {
		return
	}
	if next := s.after(d, t); next != nil {
		s.found = append(s.found, next)
	}
}
