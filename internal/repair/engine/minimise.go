package engine

import (
	"context"
	"math/bits"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/host/check"
)

// manyPatches is the number above which patches are left out in groups.
const manyPatches = 8

// minimise leaves out each earlier patch that a green version can do without.
func (e *engine) minimise(ctx context.Context, v *Version) (*Version, error) {
	needed, err := e.needed(ctx, v)
	if err != nil {
		return nil, err
	}
	for i := len(v.steps()) - 2; i >= 0; i-- {
		if needed[v.steps()[i].Round] {
			continue
		}
		less := v.without(i)
		if less == nil || e.breaksParse(v, less) {
			continue
		}
		if less.Report, err = e.run(ctx, less.Project); err != nil {
			return nil, err
		}
		if less.Report.Passed {
			v = less
		}
	}
	return v, nil
}

// without returns the version less its i-th patch, or nil if a later one builds on that.
func (v *Version) without(i int) *Version {
	steps := v.steps()
	less := steps[i].Previous
	back := steps[i].patch.Invert(less.Project.Read)
	for _, step := range steps[i+1:] {
		moved, ok := step.patch.Rebase(back)
		if !ok {
			return nil
		}
		if back, ok = back.Rebase(step.patch); !ok {
			return nil
		}
		next, err := less.apply(moved, step.Round, step.Round.Vouches())
		if err != nil {
			return nil
		}
		next.byTool, next.followed, next.Report = step.byTool, step.followed, step.Report
		less = next
	}
	return less
}

// breaksParse spares the run of a version that plainly does not parse.
func (e *engine) breaksParse(v, less *Version) bool {
	return slices.ContainsFunc(less.Project.Since(v.Project), func(c patch.Change) bool {
		pack := e.Packs.For(c.File)
		return pack != nil && tree.Parses(pack.Grammar(c.File), c.Old) && !tree.Parses(pack.Grammar(c.File), c.New)
	})
}

// needed returns the rounds whose failure comes back without their patch, whichever other patch stays.
// Where that is not plain, it leaves out half of the patches at a time, so that each is once left
// out while each other is kept, in 2 log n runs.
func (e *engine) needed(ctx context.Context, v *Version) (map[*Round]bool, error) {
	needed, steps := map[*Round]bool{}, v.steps()
	var doubtful []*Round
	var backs []patch.Patch
	for i, step := range steps {
		if needed[step.Round] = step.isPlainlyNeeded(steps); needed[step.Round] || step.Round.Bug.Parent != nil {
			continue
		}
		back, apart := step.patch.Invert(step.Previous.Project.Read), true
		for _, later := range steps[i+1:] {
			if back, apart = back.Rebase(later.patch); !apart {
				break
			}
		}
		if apart {
			doubtful, backs = append(doubtful, step.Round), append(backs, back)
		}
	}
	if len(doubtful) <= manyPatches {
		return needed, nil
	}
	isOut := func(i, half int) bool { return i>>(half/2)&1 == half%2 }
	var halves []*source.Project
	for half := range 2 * bits.Len(uint(len(doubtful)-1)) {
		var edits patch.Patch
		for i, back := range backs {
			if isOut(i, half) {
				edits = append(edits, back...)
			}
		}
		less, err := v.Project.Apply(edits)
		if err != nil {
			return needed, nil //nolint:nilerr // each is then left out by itself
		}
		// Code that does not build needs no service, and in isolation the runs can share the cores.
		if check.Width(e.Judge.Check) == 1 || slices.ContainsFunc(doubtful, func(r *Round) bool { return r.Bug.Diagnostics[0].AtRunTime }) {
			less = less.VouchedAs(v.Project)
		}
		halves = append(halves, less)
	}
	reports, err := check.Several(ctx, e.briefCheck(), halves...)
	if err != nil {
		return nil, err
	}
	for i, round := range doubtful {
		needed[round] = true
		for half, report := range reports {
			needed[round] = needed[round] && (!isOut(i, half) || slices.ContainsFunc(report.Diagnostics, round.Bug.is))
		}
	}
	return needed, nil
}

// isPlainlyNeeded reports whether a step takes an unknown name off the line that failed, and no step makes it known.
func (v *Version) isPlainlyNeeded(steps []*Version) bool {
	d := v.Round.Bug.Diagnostics[0]
	if d.Kind != diag.Undefined && d.Kind != diag.Member || d.Name == "" || v.Round.Witness.Kind != evidence.Typo {
		return false
	}
	name := regexp.MustCompile(`\b` + regexp.QuoteMeta(d.Name) + `\b`)
	return len(name.FindAll(v.Project.Read(d.File), -1)) < len(name.FindAll(v.Previous.Project.Read(d.File), -1)) &&
		!slices.ContainsFunc(steps, func(other *Version) bool {
			return other.Round.Witness.Kind != evidence.Typo || slices.ContainsFunc(other.patch, func(e patch.Edit) bool {
				return name.MatchString(e.Text)
			})
		})
}
