package upgrade

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// remoduled finds the module that now has every name which the file takes from one that is gone.
func (c *Case) remoduled(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	s := p.ErrorSite(named(p.First()))
	if s == nil || s.Error.Kind != diag.Module || s.Error.Name == "" {
		return nil
	}
	at := slices.IndexFunc(c.Upgrades, func(u *Upgrade) bool { return u.isOf(s.Pack) && u.owns(s.Error.Name) })
	if at < 0 {
		return nil
	}
	u := c.libraries(ctx, p.Site, c.Upgrades[at])
	u.involved = true
	var module string
	var homes []string
	for _, i := range s.Imports() {
		if !strings.Contains(i.Module, s.Error.Name) || module != "" && i.Module != module {
			continue
		}
		names := []string{i.Item}
		if i.Item == "" {
			names = slices.Sorted(maps.Keys(s.MembersTaken(i.Name)))
		}
		for _, name := range names {
			if own := u.homes(name); module == "" {
				module, homes = i.Module, own
			} else {
				homes = slices.DeleteFunc(homes, func(home string) bool { return !slices.Contains(own, home) })
			}
		}
	}
	module = cmp.Or(module, s.Error.Name)
	if subpaths := u.Pack.Packages.Subpaths; subpaths != nil {
		same := slices.DeleteFunc(subpaths(u.To, u.now), func(m string) bool { return stem(m) != stem(module) || m == module })
		slices.SortFunc(same, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
		homes = append(same[:min(len(same), 1)], homes...)
	}
	for _, home := range homes[:min(len(homes), 2)] {
		var edits patch.Patch
		whole := regexp.MustCompile(`(` + regexp.QuoteMeta(module) + `)(?:[^\w/.:]|(?:\.|::)[A-Z{*]|::\w+[;,])`)
		for _, f := range s.WithMentioning(module) {
			for _, m := range whole.FindAllSubmatchIndex(f.Src, -1) {
				if inImport(f, f.Root.At(m[2])) || f.Root.At(m[2]).Enclosing(f.Pack.Kinds.String...) == nil &&
					!f.Root.At(m[2]).IsComment() {
					edits = append(edits, patch.Edit{File: f.Path, Start: m[2], End: m[3], Text: home})
				}
			}
		}
		candidates = append(candidates, strategy.Candidate{
			Patch: edits, Why: module + " has moved to " + home +
				".", Evidence: says("The new version has each name there that the file takes."),
		})
	}
	return append(candidates, unfolded(s, u, module)...)
}

// unfolded takes a name from the top of a package that had a module for it.
func unfolded(s *lang.ErrorSite, u *Upgrade, module string) []strategy.Candidate {
	isExported := func(file string) bool { return isHead(file) && isAPI(u.Pack, file) }
	if u.Pack.Packages.Unfold == nil || module == u.To.Name || !slices.ContainsFunc(u.now.mentioning(stem(module)), isExported) {
		return nil
	}
	var edits patch.Patch
	for _, f := range s.WithMentioning(module) {
		edits = append(edits, u.Pack.Packages.Unfold(f, module, u.To.Name, stem(module))...)
	}
	return []strategy.Candidate{{
		Patch: edits, Why: module + " is now a name of " + u.To.Name + " itself.",
		Evidence: says("The new version exports %s at its top.", stem(module)),
	}}
}
