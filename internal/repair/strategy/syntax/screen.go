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
	slowBatch  = 6  // texts for a parser that is slow
	// otherError is the cost in nats of each error that a compiler finds beside those of syntax.
	otherError = 5
)

// screen yields the edits with their verdicts, a batch at a time, the cheapest first.
func (s *search) screen(ctx context.Context, d *draft, edits []edit) iter.Seq[[]trial] {
	edits = edits[:min(len(edits), maxEdits)]
	batches := slices.Chunk(edits, quickBatch)
	if s.pack.Syntax.Slow {
		batches = s.sieve(d, edits)
	}
	return func(yield func([]trial) bool) {
		first := len(d.done) == 0
		for batch := range batches {
			if ctx.Err() != nil || s.bytes > maxBytes || d.cost+batch[0].cost > s.best+margin || !yield(s.parse(ctx, d, batch, first)) {
				return
			}
			first = false
		}
	}
}

// sieve yields the edits that the grammar accepts. After them come a few that
// it likes better than the draft, and a few of the rest: it may be wrong.
func (s *search) sieve(d *draft, edits []edit) iter.Seq[[]edit] {
	return func(yield func([]edit) bool) {
		before := s.byGrammar([]byte(d.src))
		var better, rest []edit
		accepted := 0
		for chunk := range slices.Chunk(edits, sieveBatch) {
			var whole []edit
			if s.bytes > maxBytes || chunk[0].cost > edits[0].cost+2*margin || accepted > 6*slowBatch {
				break
			}
			for _, e := range chunk {
				switch now := s.byGrammar(d.apply(e)); {
				case now.Errors == 0:
					whole = append(whole, e)
				case now.Errors < before.Errors || now.Line > before.Line:
					better = append(better, e)
				default:
					rest = append(rest, e)
				}
			}
			accepted += len(whole)
			for batch := range slices.Chunk(whole, slowBatch) {
				if !yield(batch) {
					return
				}
			}
		}
		last := slices.Concat(better[:min(len(better), 2*slowBatch)], rest[:min(len(rest), slowBatch)])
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
		s.blind, verdicts = true, nil
		for _, text := range texts {
			verdicts = append(verdicts, s.byGrammar(text))
		}
	}
	if own := verdicts[len(verdicts)-1]; first && own.Errors == 0 {
		s.blind, d.verdict.Others = true, own.Others
	} else if first {
		d.verdict = own
	}
	trials := make([]trial, len(batch))
	for i, e := range batch {
		trials[i] = trial{e, verdicts[i]}
		trials[i].cost += otherError * float64(min(max(verdicts[i].Others-d.verdict.Others, -1), 2))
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
