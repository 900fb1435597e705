// Package recall makes a fix again that was proven for a like failure.
package recall

import (
	"context"
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/memory"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxRecalled is how many fixes are considered for one bug.
const maxRecalled = 20

// A Memory holds proven fixes.
type Memory interface {
	// Filed returns the newest under each of some keys.
	Filed(ctx context.Context, keys []int64) ([]record.Fix, error)
	// Standing counts the fixes with a pattern that have stayed, and those that were undone or rejected.
	Standing(ctx context.Context, pattern string) (stayed, undone int, err error)
}

// Subject returns a failure in a version of a project as memory knows it.
func Subject(p *strategy.Problem) (failure, code string) {
	d, language := p.First(), ""
	if pack := p.Packs.For(d.File); pack != nil {
		language = pack.Name
	}
	src := p.Project.Read(d.File)
	start, end := source.Line(src, d.Line)
	return memory.Describe(language, d), string(src[start:min(end, start+400)])
}

// Nearest returns the fixes of the failures that are most like a problem's. A memory that fails has none.
func Nearest(ctx context.Context, m Memory, p *strategy.Problem) []record.Fix {
	failure, code := Subject(p)
	fixes, _ := m.Filed(ctx, memory.Keys(failure, code))
	return memory.Nearest(fixes, failure, code, maxRecalled)
}

// fromEvidence names the strategies that read each fault's own evidence for nothing. Their old answers are not evidence.
var fromEvidence = []string{"change", "toolchain", "syntax", "names", "template", "search"}

// From returns the strategy for a memory.
func From(m Memory) func(context.Context, *strategy.Problem) iter.Seq[strategy.Candidate] {
	return func(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
		return strategy.Stages(4, func() (candidates []strategy.Candidate) {
			seen := map[string]bool{"": true}
			for _, fix := range Nearest(ctx, m, p) {
				var pattern memory.Pattern
				if ctx.Err() != nil || seen[fix.Pattern] || slices.Contains(fromEvidence, fix.Strategy) ||
					json.Unmarshal([]byte(fix.Pattern), &pattern) != nil {
					continue
				}
				seen[fix.Pattern] = true
				stayed, undone, err := m.Standing(ctx, fix.Pattern)
				edits, atError := apply(p, &pattern)
				why := "The same edit cured a like failure in run " + fix.Run + "."
				c := strategy.Candidate{Patch: edits, Why: why, Cost: float64(len(candidates))}
				if atError && isPrecedent(p, fix) {
					c.Evidence = evidence.For(evidence.Precedent, "You have kept this edit for such an error in run %s.", fix.Run)
				}
				if undone > 0 {
					c.Evidence = c.But(evidence.Refused, "You have undone or rejected this edit before.")
				}
				if err == nil && c.Patch != nil && stayed > undone {
					candidates = append(candidates, c)
				}
			}
			return strategy.By("precedent", candidates)
		})
	}
}

// isPrecedent reports whether a fix had a witness itself, and was for the same sort of error.
// Wrong answers all read alike, so one says nothing of another's cause.
func isPrecedent(p *strategy.Problem, fix record.Fix) bool {
	failure, _ := Subject(p)
	sort := strings.TrimSuffix(failure, diag.Valueless(p.First().Message))
	return fix.Confidence > evidence.Guess && p.First().Kind != diag.Assertion && strings.HasPrefix(fix.Failure, sort)
}

// apply makes a pattern on the lines at which the bug's errors are, or else on the first further up
// the stack that has it. Last it looks among the suspects, and atError is then false.
func apply(p *strategy.Problem, pattern *memory.Pattern) (edits patch.Patch, atError bool) {
	at := func(place diag.Place) {
		if s := p.ErrorSite(diag.Diagnostic{Place: diag.Place{File: place.File, Line: place.Line}}); s != nil {
			for _, n := range s.OnLine() {
				edits = edits.With(pattern.Apply(s.File, n)...)
			}
		}
	}
	for _, d := range p.Diagnostics {
		at(d.Place)
	}
	for _, frame := range p.First().Stack {
		if edits == nil {
			at(frame.Place)
		}
	}
	if edits != nil {
		return edits, true
	}
	for _, s := range p.Suspects()[:min(len(p.Suspects()), 10)] {
		if edits == nil {
			at(diag.Place{File: s.File, Line: s.Line.Line})
		}
	}
	return edits, false
}
