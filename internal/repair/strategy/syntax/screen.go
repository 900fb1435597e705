package syntax

import (
	"cmp"
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A trial is an edit with a parser's verdict on it.
type trial struct {
	edit
	verdict lang.Parsed
}

const (
	quickBatch = 60 // texts for a parser that is quick
	sieveBatch = 24 // texts for the grammar
	slowBatch  = 10 // texts for a parser that is slow
	// otherError is the cost in nats of each error that a compiler finds beside those of syntax.
	otherError = 5
)

// screen yields the edits with their verdicts, a batch at a time, the cheapest
// first. It yields nothing for a file that parses as it is.
func (s *search) screen(ctx context.Context, d *draft, edits []edit) iter.Seq[[]trial] {
	s.unscreened = s.unscreened || len(edits) > maxEdits
	edits = edits[:min(len(edits), maxEdits)]
	batches := slices.Chunk(edits, quickBatch)
	if s.pack.Syntax.Slow {
		batches = s.sieve(ctx, d, edits)
	}
	return func(yield func([]trial) bool) {
		first := len(d.done) == 0
		for batch := range batches {
			if s.spent(ctx, d, batch[0]) {
				return
			}
			if trials := s.parse(ctx, d, batch, first); s.parses || !yield(trials) {
				return
			}
			first = false
		}
	}
}

// spent reports whether to screen no more edits of a draft, from one on. While
// only one reading is known, it is worth learning whether it is the only one.
func (s *search) spent(ctx context.Context, d *draft, next edit) bool {
	only := len(s.found) == 1 && len(d.done) == 0 && !s.inexact
	over := ctx.Err() != nil || s.bytes > maxBytes || d.cost+next.cost > s.best+margin && !only
	s.unscreened = s.unscreened || over
	return over
}

// sieve yields the edits that the grammar accepts. With the last come a few that
// it likes better than the draft, and a few of the rest: it may be wrong.
func (s *search) sieve(ctx context.Context, d *draft, edits []edit) iter.Seq[[]edit] {
	return func(yield func([]edit) bool) {
		before := s.byGrammar([]byte(d.src))
		var whole, better, rest []edit
		accepted := 0
		for chunk := range slices.Chunk(edits, sieveBatch) {
			if s.spent(ctx, d, chunk[0]) || accepted > 4*slowBatch {
				s.unscreened = true
				break
			}
			for _, e := range chunk {
				switch now := s.byGrammar(d.apply(e)); {
				case now.Errors == 0:
					whole, accepted = append(whole, e), accepted+1
				case now.Errors < before.Errors || now.Line > before.Line:
					better = append(better, e)
				default:
					rest = append(rest, e)
				}
			}
			if len(whole) >= slowBatch {
				if !yield(whole) {
					return
				}
				whole = nil
			}
		}
		last := slices.Concat(whole, better[:min(len(better), slowBatch)], rest[:min(len(rest), slowBatch/2)])
		if slices.SortStableFunc(last, byCost); len(last) > 0 {
			yield(last)
		}
	}
}

func byCost(a, b edit) int { return cmp.Compare(a.cost, b.cost) }

// parse gives the verdicts on a batch. With the first, it also asks about the draft itself.
func (s *search) parse(ctx context.Context, d *draft, batch []edit, first bool) []trial {
	var texts [][]byte
	for _, e := range batch {
		texts = append(texts, d.apply(e))
	}
	if first {
		texts = append(texts, []byte(d.src))
	}
	s.bytes += len(texts) * len(d.src)
	verdicts := s.pack.Syntax.Parse(ctx, s.problem.Site, s.file, texts)
	if len(verdicts) != len(texts) {
		s.inexact, verdicts = true, nil
		for _, text := range texts {
			verdicts = append(verdicts, s.byGrammar(text))
		}
	}
	if own := verdicts[len(verdicts)-1]; first && own.Errors > 0 {
		d.verdict = own
	} else if first {
		s.parses = !s.inexact // the grammar lets through what a compiler does not
	}
	trials := make([]trial, len(batch))
	for i, e := range batch {
		trials[i] = trial{e, verdicts[i]}
		trials[i].charge(byCompiler, otherError*float64(min(max(verdicts[i].Others-d.verdict.Others, -1), 2)))
		if verdicts[i].Idle > d.verdict.Idle {
			trials[i].guess = true // it leaves code without effect
			trials[i].charge(byEffect, implausible)
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return byCost(a.edit, b.edit) })
	return trials
}

// byGrammar is tree-sitter's verdict, which is not exact.
func (s *search) byGrammar(text []byte) lang.Parsed {
	s.bytes += 8 * len(text) // it is that much slower than the others
	at := tree.Errors(s.pack.Grammar(s.file), text)
	verdict := lang.Parsed{Errors: len(at)}
	if len(at) > 0 {
		verdict.Line, verdict.Column = source.Position(text, at[0])
	}
	return verdict
}
