package engine

import (
	"context"
	"math/bits"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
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

// needed returns the rounds whose failure comes back without their patch, whichever other
// patch stays. It leaves out half of the patches at a time, so that each is once left
// out while each other is kept, in 2 log n runs. It judges those that have their files to themselves.
func (e *engine) needed(ctx context.Context, v *Version) (map[*Round]bool, error) {
	steps, editors := v.steps(), map[string]int{}
	for _, step := range steps {
		for _, file := range step.patch.Files() {
			editors[file]++
		}
	}
	steps = slices.DeleteFunc(steps, func(s *Version) bool {
		return s.Round.Bug.Parent != nil || slices.ContainsFunc(s.patch.Files(), func(file string) bool { return editors[file] > 1 })
	})
	if len(steps) <= manyPatches {
		return nil, nil
	}
	needed := map[*Round]bool{}
	for _, step := range steps {
		needed[step.Round] = true
	}
	for half := range 2 * bits.Len(uint(len(steps)-1)) {
		var out []*Version
		old := map[string][]byte{}
		for i, step := range steps {
			if i>>(half/2)&1 == half%2 {
				out = append(out, step)
				for _, file := range step.patch.Files() {
					old[file] = step.Previous.Project.Read(file)
				}
			}
		}
		less := v.Project.With(old)
		if !v.Project.Invented() {
			less = less.Vouched()
		}
		report, err := e.run(ctx, less)
		if err != nil {
			return nil, err
		}
		for _, step := range out {
			needed[step.Round] = needed[step.Round] && slices.ContainsFunc(report.Diagnostics, step.Round.Bug.is)
		}
	}
	return needed, nil
}
