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

// Propose yields the patches that finish the user's change. Where only a person
// can, it says so, and no other strategy is asked.
func Propose(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	steps := []step{conflicts, locks, followed, additions, generators, runFixers, upgrades, removals}
	switch {
	case p.First().Kind == diag.Syntax && slices.ContainsFunc(p.Report.Diagnostics, func(d diag.Diagnostic) bool { return d.Kind == diag.Undefined }):
		// To a C compiler, a declaration whose type has lost its name is bad syntax.
		steps = []step{conflicts, followed, generators}
	case p.First().Kind == diag.Syntax:
		steps = []step{conflicts, generators}
	case p.Report.Environment != nil:
		steps = []step{conflicts, locks, followed, generators}
	}
	var stages []func() []strategy.Candidate
	for _, s := range steps {
		stages = append(stages, func() []strategy.Candidate { return s(ctx, p) })
	}
	return strategy.Stages(8, stages...)
}
