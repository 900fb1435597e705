package upgrade

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// migrate runs the makers' own tools, and keeps their edits of source. Of a language's tool it keeps those of the files that fail.
func (c *Case) migrate(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	for _, u := range c.Upgrades {
		for _, m := range u.Pack.Packages.Migrations {
			crosses := m.From == "" || lang.CompareVersions(u.From.Version, m.From) < 0 && lang.CompareVersions(m.From, u.To.Version) <= 0
			line := m.Line(u.To.Version)
			if m.Package != "" && m.Package != u.To.Name || !crosses || !u.isOf(p.Packs.For(p.First().File)) || !p.Once("migrate "+line) {
				continue
			}
			// A tool that must build the code gets it as it last worked.
			site := p.Site
			if m.Package == "" && c.Old != nil {
				site = *c.Old
			}
			out, err := site.Migrate(ctx, lang.Task{Dir: u.To.Dir, Line: line})
			if err != nil {
				continue
			}
			changes := slices.DeleteFunc(out.Left.Since(site.Project), func(change patch.Change) bool {
				fails := slices.ContainsFunc(p.Report.Diagnostics, func(d diag.Diagnostic) bool { return d.File == change.File })
				return u.Pack.Grammar(change.File) == "" || change.New == nil || !fails && (u.Language || m.Package == "") ||
					change.Old == nil || !source.Same(change.Old, p.Project.Read(change.File))
			})
			candidates = append(candidates, strategy.Candidate{
				Patch: patch.From(changes), Why: "This is what the migration tool of " + u.To.Name + " writes.",
				Evidence: says("The makers of %s offer that tool for this upgrade.", u.To.Name),
			})
		}
	}
	return ranked(candidates)
}
