// Package change finishes what a person has left half done. Their own diff and
// their project's own tools say what they meant, so it guesses little.
package change

import (
	"context"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/repair/strategy"
)

// A step yields candidates for one kind of unfinished work.
type step func(ctx context.Context, p *strategy.Problem) []strategy.Candidate

// as returns the step with its candidates marked as the work of a rule.
func as(rule string, s step) step {
	return func(ctx context.Context, p *strategy.Problem) []strategy.Candidate {
		return strategy.By(rule, s(ctx, p))
	}
}

// Propose yields the patches that finish the user's change. Where only a person
// can, it says so, and no other strategy is asked.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	merge, lock := as("merge-conflict", conflicts), as("lock-file", locks)
	follow, generate := as("follow-change", followed), as("generator", generators)
	steps := []step{
		merge, lock, follow, as("new-member", additions), generate, as("formatter", runFixers),
		as("removed-name", removals),
	}
	switch {
	case p.First().Kind == diag.Syntax && slices.ContainsFunc(p.Report.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Kind == diag.Undefined
	}):
		// To a C compiler, a declaration whose type has lost its name is bad syntax.
		steps = []step{merge, follow, generate}
	case p.First().Kind == diag.Syntax:
		steps = []step{merge, generate}
	case p.Report.Environment != nil:
		steps = []step{merge, lock, follow, generate}
	}
	var stages []func() []strategy.Candidate
	for _, s := range steps {
		stages = append(stages, func() []strategy.Candidate { return s(ctx, p) })
	}
	return strategy.Stages(8, stages...)
}
