package app

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// mendDeprecations counts the warnings of the installed packages as errors. Those that it cannot mend are listed, and do
// not keep the others from being written.
func (r *run) mendDeprecations(ctx context.Context, own *stage) (*Result, []patch.Change, error) {
	site := own.site()
	c, known := &upgrade.Case{Deprecations: true}, dependencies(site)
	goals := slices.DeleteFunc(slices.Clone(known), func(g goal) bool { return !g.Direct || len(r.Upgrade.Packages) > 0 })
	for _, name := range r.Upgrade.Packages {
		g, err := find(known, name)
		if err != nil {
			return nil, nil, err
		}
		goals, c.Only = append(goals, g), true
	}
	for _, g := range goals {
		c.Upgrades = append(c.Upgrades, &upgrade.Upgrade{Pack: g.pack, To: g.Package})
	}
	if err := c.Consult(ctx, site, site, all.Packs); err != nil {
		return nil, nil, err
	}
	r.upgrade, r.command.Line = c, c.Warning
	site.Runner = r.command
	first, err := engine.Run(ctx, r.jobFor(ctx, site, r.judge(), c.Before))
	outcome, left := first, &Result{}
	if err == nil && !first.Last.Report.Passed {
		r.explainUpgrade(ctx, left, first)
		if first.Last.Previous != nil {
			c.Left = first.Last.Report.Diagnostics
			outcome, err = engine.Run(ctx, r.jobFor(ctx, site, r.judge(), c.Before))
		}
	}
	if err != nil {
		return nil, nil, err
	}
	result := r.describe(outcome)
	if result.NeedsPerson = left.NeedsPerson; result.Status == "noop" {
		result.Remarks = append(result.Remarks, "No dependency warns of anything that the project uses.")
	}
	return result, outcome.Last.Project.Changes(), nil
}
