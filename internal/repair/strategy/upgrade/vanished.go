package upgrade

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// users yields the files that import an upgraded package.
func (c *Case) users(project *source.Project, packs lang.Packs) iter.Seq[*lang.File] {
	return func(yield func(*lang.File) bool) {
		for _, file := range project.Files() {
			pack := packs.For(file)
			if !slices.ContainsFunc(c.Upgrades, func(u *Upgrade) bool { return u.isOf(pack) }) {
				continue
			}
			if f := packs.Parse(project, file); c.Concerns(f) && !lang.Generated(file, f.Src) && !yield(f) {
				return
			}
		}
	}
}

// vanished compares the two versions for the calls of which no compiler and no probe can tell: a method of some object
// that the library no longer declares, and a callback that it no longer takes.
func (c *Case) vanished(ctx context.Context, site lang.Site, packs lang.Packs) (found []diag.Diagnostic) {
	if c.Old == nil || c.Deprecations {
		return nil
	}
	for f := range c.users(site.Project, packs) {
		for n := range f.Root.All(f.Pack.Kinds.Identifier...) {
			if f.Pack.Packages.Probe == nil || f.CallOf(n) == nil || isGuarded(f, n) {
				continue
			}
			for _, u := range c.Upgrades {
				if !slices.ContainsFunc(f.Imports(), func(i lang.Import) bool { return u.isOf(f.Pack) && u.owns(i.Module) }) {
					continue
				}
				if d, ok := c.libraries(ctx, site, u).lacks(site.Project, f, n); ok {
					d.Place, d.Type = diag.Place{File: f.Path, Line: n.Line()}, "Incompatible"
					found = append(found, d)
				}
			}
		}
	}
	return found
}

var isCallback = regexp.MustCompile(`^(cb|callback|done)$`).MatchString

// lacks tells what the new version has lost that a call needs.
func (u *Upgrade) lacks(project *source.Project, f *lang.File, n *tree.Node) (diag.Diagnostic, bool) {
	name, root := n.Text(), rootImport(f, n)
	isMethod := root == nil && lang.IsMember(n) && len(name) > 4 && !slices.Contains(f.Pack.Names.Members, name)
	last := lang.Arguments(f.CallOf(n)).Part(-1)
	passesFunction := root != nil && u.owns(root.Module) && (last.Is(f.Pack.Kinds.Function...) || isCallback(last.Text()))
	if len(u.now) == 0 || !isMethod && !passesFunction {
		return diag.Diagnostic{}, false
	}
	was, is := u.declared(name)
	takesCallback := func(s delta.Symbol) bool {
		return slices.ContainsFunc(s.File.Params(lang.ParamList(s.Node)), func(p lang.Param) bool { return isCallback(p.Name) || p.Rest })
	}
	switch {
	case isMethod && slices.ContainsFunc(was, delta.Symbol.IsMember) && !slices.ContainsFunc(is, delta.Symbol.IsMember) &&
		!declaresMember(project, f.Pack, name):
		message := fmt.Sprintf("%s %s has no method %s any more", u.To.Name, u.To.Version, name)
		return diag.Diagnostic{Kind: diag.Member, Name: name, Message: message}, true
	case passesFunction && slices.ContainsFunc(was, takesCallback) && len(is) > 0 && !slices.ContainsFunc(is, takesCallback):
		return diag.Diagnostic{Kind: diag.Type, Message: name + " takes no callback any more"}, true
	}
	return diag.Diagnostic{}, false
}

// declared returns a name's declarations in both versions. Each run of the command asks again.
func (u *Upgrade) declared(name string) (was, is []delta.Symbol) {
	if u.symbols == nil {
		u.symbols = map[string][2][]delta.Symbol{}
	}
	if _, ok := u.symbols[name]; !ok {
		u.symbols[name] = [2][]delta.Symbol{u.old.declarations(u.Pack, name), u.now.declarations(u.Pack, name)}
	}
	return u.symbols[name][0], u.symbols[name][1]
}

func declaresMember(project *source.Project, pack *lang.Pack, name string) bool {
	return slices.ContainsFunc(project.Files(), func(file string) bool {
		return pack.Grammar(file) != "" && hasWord(string(project.Read(file)), name) &&
			slices.ContainsFunc(delta.Symbols(pack.Parse(file, project.Read(file))), func(s delta.Symbol) bool { return s.Name == name })
	})
}

var quotedName = regexp.MustCompile("['`](\\w+)['`]")

// placed gives a warning that points into the library the places at which the project has the keyword that it speaks of.
func (c *Case) placed(project *source.Project, packs lang.Packs, warnings []diag.Diagnostic) (found []diag.Diagnostic) {
	for _, d := range warnings {
		m := quotedName.FindStringSubmatch(d.Message)
		if d.File != "" || m == nil {
			found = append(found, d)
			continue
		}
		for f := range c.users(project, packs) {
			for _, n := range slices.DeleteFunc(f.Uses(m[1], f.Root), func(n *tree.Node) bool { return !isLabel(n) }) {
				callee := n.Enclosing(f.Pack.Kinds.Call...).First(f.Pack.Kinds.Identifier...)
				if callee == nil {
					continue
				}
				if root := rootImport(f, callee); root != nil && c.provides(f.Pack, root.Module) {
					d.Place, d.Name = diag.Place{File: f.Path, Line: n.Line()}, m[1]
					found = append(found, d)
				}
			}
		}
	}
	return found
}
