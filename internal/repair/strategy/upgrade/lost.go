package upgrade

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxLost is how many names of one statement are looked into.
const maxLost = 3

var namesKeyword = regexp.MustCompile(`(?:keyword|argument|option|parameter) ['"\x60](\w+)['"\x60]|^\x60(?:\w+\.)*(\w+)\x60 (?:was|` +
	`is) removed`)

// named gives an error the name that only its words tell.
func named(d diag.Diagnostic) diag.Diagnostic {
	if m := namesKeyword.FindStringSubmatch(d.Message); m != nil && d.Name == "" {
		d.Name = m[1] + m[2]
	}
	if m := namesPath.FindStringSubmatch(d.Message); m != nil && d.Kind == diag.Module {
		d.Name = m[1]
	}
	if m := namesSubpath.FindStringSubmatch(d.Message); m != nil {
		d.Kind, d.Name = diag.Module, m[2]+m[1]
	}
	return d
}

var (
	namesPath    = regexp.MustCompile(`\x60(\w+(?:::\w+)+)\x60`)
	namesSubpath = regexp.MustCompile(`subpath '\.(\S+)' is not defined by "exports" in .*node_modules/((?:@[^/]+/)?[^/]+)/`)
)

// lostAt returns the names at an error that may have changed: the one that it is about, those that it or
// the old version's warnings speak of, and then what is called there.
func (c *Case) lostAt(ctx context.Context, p *strategy.Problem, d diag.Diagnostic) (found []*lost) {
	s := p.ErrorSite(named(d))
	if s == nil || d.Kind == diag.Syntax || d.Kind == diag.Unused || d.Kind == diag.Lint && !c.Deprecations {
		return nil
	}
	// Without a known upgrade, only a name that is plainly gone is worth the question.
	known := c.Upgrades != nil || c.Deprecations
	if !known && !saysGone.MatchString(d.Message) && (s.Error.Name == "" || d.Kind == diag.Undefined || d.Kind == diag.Path) {
		return nil
	}
	warned, original := c.warningsAt(s), string(s.Src)
	for _, change := range s.Project.Changes() {
		if change.File == s.Path {
			original = string(change.Old)
		}
	}
	rank := func(n *tree.Node) int {
		isOwn := s.TopLevel(n.Text()).Name != nil || s.Declares(n) && !inImport(s.File, n)
		switch {
		case !hasWord(original, n.Text()) || n.Text() == "require":
			return -1 // darn has written it, or it is the language's
		case n.Text() == s.Error.Name || n.Text() == lastName(path.Base(s.Error.Name)):
			return 0
		case s.Error.Name != "" && s.Error.Kind != diag.Type && !isLabel(n) && !hasWord(warned, n.Text()),
			n.Sibling(1).Is(".", "::") && !lang.IsMember(n):
			return -1
		case isOwn && !lang.IsMember(n) || !lang.IsMember(n) && !isLabel(n) && s.CallOf(n) == nil && qualifiedName(s.File, n) == nil:
			return -1
		case hasWord(d.Message, n.Text()):
			return 1 + strings.Index(d.Message, n.Text())
		case hasWord(warned, n.Text()):
			return 1000 + strings.Index(warned, n.Text())
		case known && s.CallOf(n) != nil:
			return 10000
		}
		return -1
	}
	nodes := slices.DeleteFunc(namesAt(s), func(n *tree.Node) bool { return rank(n) < 0 })
	slices.SortStableFunc(nodes, func(a, b *tree.Node) int { return cmp.Compare(rank(a), rank(b)) })
	for _, n := range nodes {
		if len(found) < maxLost && !slices.ContainsFunc(found, func(l *lost) bool { return l.name == n.Text() }) &&
			(known || found == nil) {
			found = append(found, &lost{Problem: p, ctx: ctx, c: c, site: s, at: n, name: n.Text(), from: c.owner(ctx, s, n)})
			found[0].from.involved = true
		}
	}
	return found
}

// namesAt returns the identifiers on an error's line, and those of the rest of its simple statement.
func namesAt(s *lang.ErrorSite) []*tree.Node {
	nodes := s.OnLine(s.Pack.Kinds.Identifier...)
	if named := s.Named(); named != nil {
		nodes = slices.Insert(nodes, 0, named)
	}
	if statement := s.Statement(s.Node()); s.Error.Line > 0 && statement.First(s.Pack.Kinds.Block...) == nil {
		nodes = slices.AppendSeq(nodes, statement.All(s.Pack.Kinds.Identifier...))
	}
	return nodes
}

// owner returns the upgrade to which a name belongs: by its import, by the file's imports, or as the only one.
func (c *Case) owner(ctx context.Context, s *lang.ErrorSite, n *tree.Node) *Upgrade {
	modules := []string{strings.Trim(s.Error.Owner, `"'*`)}
	if root := rootImport(s.File, n); root != nil {
		modules = slices.Insert(modules, 0, root.Module)
	}
	for _, i := range s.Imports() {
		modules = append(modules, i.Module)
	}
	own := slices.DeleteFunc(slices.Clone(c.Upgrades), func(u *Upgrade) bool { return !u.isOf(s.Pack) })
	for _, module := range modules {
		for _, u := range own {
			if u.owns(module) && (len(own) == 1 || u.Language || c.libraries(ctx, s.Site, u).old.mentions(n.Text()) || u.old == nil) {
				return u
			}
		}
	}
	for _, u := range own {
		if len(own) == 1 || u.To.Direct && c.libraries(ctx, s.Site, u).old.mentions(n.Text()) {
			return u
		}
	}
	for _, module := range modules[:min(len(modules), 6)] {
		if u := c.provider(ctx, s, module); u != nil && (c.libraries(ctx, s.Site, u).now.mentions(n.Text()) || module == modules[0]) {
			return u
		}
	}
	return &Upgrade{Pack: s.Pack, Language: true, To: lang.Package{Name: s.Pack.Packages.Release.Name}}
}

func (u *Upgrade) owns(module string) bool {
	return module != "" && !u.Language && u.Pack.Packages.Owns(u.To, module)
}

// provider returns the installed package that has a module, as an upgrade from an unknown version, or nil.
func (c *Case) provider(ctx context.Context, s *lang.ErrorSite, module string) *Upgrade {
	packages := s.Pack.Packages
	if u, asked := c.installed[module]; asked || module == "" || packages.List == nil {
		return u
	}
	var found *Upgrade
	for _, p := range packages.List(s.Project, ManifestDir(s.Project, s.Pack, s.Path)) {
		if packages.Owns(p, module) {
			found = &Upgrade{Pack: s.Pack, To: p}
		}
	}
	if found == nil && packages.Provider != nil {
		if p, ok := packages.Provider(ctx, s.Site, s.Path, module); ok {
			found = &Upgrade{Pack: s.Pack, To: p}
		}
	}
	if c.installed == nil {
		c.installed = map[string]*Upgrade{}
	}
	c.installed[module] = found
	return found
}

// ManifestDir returns the nearest folder above a file that has a manifest of a language, or else the top one.
func ManifestDir(project *source.Project, pack *lang.Pack, file string) string {
	best := ""
	for _, other := range project.Files() {
		dir := path.Dir(other)
		if pack.Packages.Files.MatchString(path.Base(other)) && (dir == "." || strings.HasPrefix(file, dir+"/")) && len(dir) > len(best) {
			best = dir
		}
	}
	return cmp.Or(best, ".")
}
