// Package toolchain offers what the compiler or the linter itself suggests.
package toolchain

import (
	"context"
	"iter"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/repair/strategy"
)

// Propose yields the fixes that the tool calls safe.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return suggested(ctx, p, true)
}

// Doubtful yields its other suggestions.
func Doubtful(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return suggested(ctx, p, false)
}

func suggested(ctx context.Context, p *strategy.Problem, safe bool) iter.Seq[strategy.Candidate] {
	return strategy.Stages(4, func() []strategy.Candidate {
		s := p.ErrorSite(p.First())
		if s == nil || s.Error.AtRunTime || s.Pack.Toolchain.Suggest == nil {
			return nil
		}
		candidates := strategy.From(s.Pack.Toolchain.Suggest(ctx, s, safe), strategy.Tie/2)
		if safe && len(candidates) == 1 && candidates[0].Grade() == evidence.Likely {
			candidates[0].Evidence = evidence.For(evidence.Compiler, "The tool itself calls this fix safe.")
		}
		if safe {
			return strategy.By("safe-suggestion", candidates)
		}
		return strategy.By("other-suggestion", candidates)
	})
}
