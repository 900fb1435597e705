// Package syntax repairs a file that does not parse, by a search over small
// edits of its tokens.
package syntax

import (
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxSize is the size in bytes of the largest file that is searched.
const maxSize = 1 << 20

// Propose yields edits that make a file parse. For an unknown name it yields
// those that part it into two known ones, as when the mark between them is lost.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(yield func(strategy.Candidate) bool) {
		switch s, d := newSearch(p, yield), p.First(); {
		case s == nil:
		case d.Kind == diag.Syntax && !s.mayBeAName(), d.Kind == diag.Unknown && !s.parses(): // the message may be a translation
			s.repair(ctx)
		case d.Kind == diag.Undefined || d.Kind == diag.Member:
			s.part(ctx, d.Name)
		}
	}
}

// Doubtful yields the edits to try when other strategies have failed: a slip
// may leave a line that parses and means something else.
func Doubtful(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(yield func(strategy.Candidate) bool) {
		switch s, d := newSearch(p, yield), p.First(); {
		case s == nil || d.Kind == diag.Assertion || d.Kind == diag.Lint || d.Kind == diag.Module || d.Kind == diag.Path:
		case d.Kind == diag.Syntax && s.mayBeAName():
			s.repair(ctx)
		case d.Kind != diag.Syntax && d.AtRunTime:
			s.offerUnasked(ctx, func(e edit) bool { return e.prior <= doubled && e.cost < 0 }, 12)
		case d.Kind != diag.Syntax:
			s.offerUnasked(ctx, func(e edit) bool { return !e.guess && e.cost < confused }, 32)
		}
	}
}

// mayBeAName reports whether the parse errors may follow from an unknown name,
// as they do in C when a type is not declared.
func (s *search) mayBeAName() bool {
	first := s.problem.First()
	return slices.ContainsFunc(s.problem.Diagnostics, func(d diag.Diagnostic) bool {
		return (d.Kind == diag.Undefined || d.Kind == diag.Member) && d.Line <= first.Line
	}) && s.parses()
}

func (s *search) parses() bool {
	return tree.Parses(s.pack.Grammar(s.file), s.problem.Project.Read(s.file))
}
