package upgrade

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/change"
)

// fromDifference compares the two versions of the library where they have the name.
func fromDifference(l *lost) []strategy.Candidate {
	u := l.c.libraries(l.ctx, l.Site, l.from)
	if l.c.Deprecations {
		return l.inlined(u.now)
	}
	if len(u.old) == 0 {
		return nil
	}
	if l.name != lastName(l.site.Error.Name) && l.site.Error.Name != "" && !isLabel(l.at) && l.site.Error.Kind != diag.Module {
		return nil // the error is about another name
	}
	name := l.name
	if isLabel(l.at) && l.at.Parent.Is(role.NamedArgument) {
		name = labelled(l.site.File, l.at)
	}
	d := u.difference(l.Project, name)
	return slices.Concat(l.rehomed(), l.inlined(u.old), l.renames(d), l.respelled(), l.twin(), l.resigned(d, name))
}

// difference reads how the files that had a name have changed, as if they were the project's own.
func (u *Upgrade) difference(project *source.Project, name string) *delta.Delta {
	was, is := map[string][]byte{}, map[string][]byte{}
	// The folder makes a file's own module part of its path.
	within := func(file string) string { return path.Join(lang.RigDir, path.Base(u.To.Name), file) }
	for _, s := range u.old.declarations(u.Pack, name) {
		was[within(s.File.Path)], is[within(s.File.Path)] = s.File.Src, u.now[s.File.Path]
		for file := range u.now {
			if u.old[file] == nil && isAPI(u.Pack, file) && len(is) < maxParsed &&
				(u.now[s.File.Path] == nil || path.Dir(file) == path.Dir(s.File.Path)) {
				is[within(file)] = u.now[file]
			}
		}
	}
	for _, s := range u.now.declarations(u.Pack, name) {
		was[within(s.File.Path)], is[within(s.File.Path)] = u.old[s.File.Path], s.File.Src
	}
	return delta.Read(lang.Packs{u.Pack}, project.With(was), project.With(is))
}

// rehomed takes a name from where the new version has it.
func (l *lost) rehomed() (candidates []strategy.Candidate) {
	root := rootImport(l.site.File, l.at)
	if root == nil || l.site.Error.Name == "" || l.site.Error.Kind == diag.Module {
		return nil
	}
	e := says("The new version has %s there, and no longer where the old one had it.", l.name)
	declared := slices.DeleteFunc(l.from.now.declarations(l.from.Pack, l.name), delta.Symbol.IsMember)
	if len(slices.CompactFunc(declared, func(a, b delta.Symbol) bool { return stem(a.File.Path) == stem(b.File.Path) })) > 1 {
		e = e.But(evidence.Rival, "The new version has more than one %s.", l.name)
	}
	homes := slices.DeleteFunc(l.from.homes(l.name), func(module string) bool { return module == root.Module })
	for _, f := range l.from.old.code(l.from.Pack, l.name) {
		for _, i := range f.Imports() {
			if isHead(f.Path) && i.Name == l.name && i.Item == l.name && !l.from.owns(i.Module) && isIdentifier(i.Module) {
				candidates = append(candidates, l.everywhere(moved(i.Module, l.name), l.name+" comes from "+i.Module+".",
					says("The old version only passed on the %s of %s.", l.name, i.Module)))
			}
		}
	}
	for _, module := range homes[:min(len(homes), 2)] {
		candidates = append(candidates, l.everywhere(moved(module, l.name), l.name+" has moved to "+module+".", e))
	}
	return candidates
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// renames follows a declaration that stands under another name.
func (l *lost) renames(d *delta.Delta) (candidates []strategy.Candidate) {
	for _, r := range d.Renames {
		if r.Old.Name != l.name || r.New.Name == l.name || r.Old.Local && !isLabel(l.at) {
			continue
		}
		e := says("The two versions declare %s and %s alike, in the same place.", l.name, r.New.Name)
		shared := slices.ContainsFunc(delta.Words(l.name), func(word string) bool { return slices.Contains(delta.Words(r.New.Name), word) })
		if d.Revalued(r) || !shared && len(r.Old.Node.Tokens()) < 30 || isOpposite(l.name, r.New.Name) {
			e = e.But(evidence.Invented, "%s may mean something else than %s did.", r.New.Name, l.name)
		}
		for _, way := range l.readings(r.New.Name) {
			candidates = append(candidates, l.everywhere(way, l.name+" is now called "+r.New.Name+".", e))
		}
	}
	return candidates
}

// respelled follows a name whose words stand in another case, or without an underscore, where it stood.
func (l *lost) respelled() []strategy.Candidate {
	u := l.from
	for _, old := range u.old.code(u.Pack, l.name) {
		now := u.Pack.Parse(old.Path, u.now[old.Path])
		for n := range now.Root.All(u.Pack.Kinds.Identifier...) {
			word := n.Text()
			if word != l.name && spell.Distance(word, l.name) == 0 && len(now.Uses(l.name, now.Root)) == 0 &&
				!u.Pack.Packages.IsPrivate(word) && len(now.Uses(word, now.Root)) > len(old.Uses(word, old.Root)) {
				return []strategy.Candidate{l.everywhere(renamed(word), l.name+" is now spelled "+word+".",
					says("The new version has %s where the old one had %s.", word, l.name))}
			}
		}
	}
	return nil
}

// twin follows a function that has given its parameters to a new one beside it, whose name has the old name's words.
func (l *lost) twin() (candidates []strategy.Candidate) {
	u := l.from
	params := func(s delta.Symbol) string { return strings.Join(strings.Fields(lang.ParamList(s.Node).Text()), "") }
	for _, old := range u.old.declarations(u.Pack, l.name) {
		if len(old.File.Params(lang.ParamList(old.Node))) == 0 {
			continue
		}
		twins := slices.DeleteFunc(delta.Symbols(u.Pack.Parse(old.File.Path, u.now[old.File.Path])), func(s delta.Symbol) bool {
			return s.Owner != old.Owner || params(s) != strings.Replace(params(old), ",)", ")", 1) && params(s) != params(old) ||
				!strings.Contains(strings.ToLower(s.Name), strings.ToLower(l.name)) || hasWord(string(old.File.Src), s.Name)
		})
		if len(twins) == 1 && !isOpposite(l.name, twins[0].Name) {
			e := says("%s is new, and has the very parameters that %s had.", twins[0].Name, l.name)
			candidates = append(candidates, l.atError(renamed(twins[0].Name), l.name+" with these arguments is now "+twins[0].Name+".", e))
		}
	}
	return candidates
}

var (
	identifier = regexp.MustCompile(`\w+`)
	polar      = regexp.MustCompile(`^(no|not|non|without|skip|disabled?|enabled?|allow|deny|include|exclude|min|max|ms|millis|seconds|` +
		`secs?)$`)
)

// isOpposite reports whether two names differ in a word that turns or scales the value.
func isOpposite(a, b string) bool {
	differs := func(a, b string) bool {
		return slices.ContainsFunc(delta.Words(a), func(word string) bool {
			return polar.MatchString(word) && !slices.Contains(delta.Words(b), word)
		})
	}
	return differs(a, b) || differs(b, a)
}

// resigned brings the calls of a function up to its new signature. An argument goes only if the old body never read it.
func (l *lost) resigned(d *delta.Delta, name string) (candidates []strategy.Candidate) {
	for _, s := range d.Signatures {
		if s.Callee() != name || len(candidates) > 1 {
			continue
		}
		body, drops := delta.Function(s.Old.Node).Child("body"), false
		for i, p := range s.Was {
			isRead := body == nil || s.Old.File.CountUses(p.Name, body) > 0
			drops = drops || !slices.Contains(s.From, i) && isRead && l.passes(p, i)
		}
		if drops {
			continue
		}
		s.Old.At = nil // no checker of the project knows that place
		for _, c := range change.Follow(l.ctx, l.Problem,
			&delta.Delta{Moves: lang.Moves{Base: l.Project}, Now: l.Project, Signatures: []delta.Signature{s}}) {
			c.Why = cmp.Or(l.from.To.Name, "The dependency") + " has changed the signature of " + name + "."
			c.Witness = says("The arguments go to the same parameters as in the old version.").Witness
			candidates = append(candidates, c)
		}
	}
	return candidates
}

// passes reports whether some call of the project gives an argument for a parameter.
func (l *lost) passes(p lang.Param, index int) bool {
	return slices.ContainsFunc(l.uses(), func(u use) bool {
		call := cmp.Or(u.CallOf(u.at), u.at.Enclosing(u.Pack.Kinds.Call...))
		return call != nil && !inImport(u.File, u.at) && slices.ContainsFunc(u.Args(call), func(a lang.Arg) bool {
			return a.Name == p.Name || a.Name == "" && slices.Index(u.Args(call), a) == index
		})
	})
}
