// Package syntax repairs a file that does not parse. It searches small edits of
// the file's tokens for the readings that parse, weighs those against the code
// around them, and calls a reading a guess unless that rules the others out.
package syntax

import (
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxSize is the size in bytes of the largest file that is searched.
const maxSize = 1 << 20

// Propose yields edits that make a file parse, and none for a file that does.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(yield func(strategy.Candidate) bool) {
		if isParseError(p) {
			s := newSearch(p)
			s.offer(ctx, s.weigh(ctx, s.readings(ctx)), yield)
		}
	}
}

// isParseError reports whether a problem may be one. The language's own parser has the last word.
func isParseError(p *strategy.Problem) bool {
	first, pack := p.First(), p.Packs.For(p.First().File)
	if pack == nil || first.Line == 0 || len(p.Project.Read(first.File)) > maxSize {
		return false
	}
	// An unknown type leads a compiler to parse errors.
	afterName := slices.ContainsFunc(p.Diagnostics, func(d diag.Diagnostic) bool {
		return (d.Kind == diag.Undefined || d.Kind == diag.Member) && d.Line <= first.Line
	})
	switch {
	case first.Kind == diag.Syntax && !afterName:
		return true
	case first.Kind == diag.Syntax, first.Kind == diag.Unknown: // the message may be a translation
		return !tree.Parses(pack.Grammar(first.File), p.Project.Read(first.File))
	case first.Kind == diag.Undefined: // a lost bracket joins two names, and gcc reads no further in that statement
		src := p.Project.Read(first.File)
		return hasSurplusCloser(pack.Syntax.Lexicon.Code(string(src))) && !tree.Parses(pack.Grammar(first.File), src)
	}
	return false
}

func hasSurplusCloser(tokens []lex.Token) bool {
	open := 0
	for _, t := range tokens {
		if t.Is("(", "[") {
			open++
		} else if t.Is(")", "]") {
			open--
		}
	}
	return open < 0
}
