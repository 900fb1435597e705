package upgrade

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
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
	return slices.Concat(l.rehomed(), l.inlined(u.old), l.renames(d), l.resigned(d, name))
}

// difference reads how the files that had a name have changed, as if they were the project's own.
func (u *Upgrade) difference(project *source.Project, name string) *delta.Delta {
	was, is := map[string][]byte{}, map[string][]byte{}
	// The folder makes a file's own module part of its path.
	within := func(file string) string { return path.Join(lang.RigDir, path.Base(u.To.Name), file) }
	for _, s := range u.old.declarations(u.Pack, name) {
		was[within(s.File.Path)], is[within(s.File.Path)] = s.File.Src, u.now[s.File.Path]
		for file := range u.now {
			if u.old[file] == nil && isAPI(u.Pack, file) && len(is) < maxParsed && (u.now[s.File.Path] == nil || path.Dir(file) == path.Dir(s.File.Path)) {
				is[within(file)] = u.now[file]
			}
		}
	}
	for _, s := range u.now.declarations(u.Pack, name) {
		was[within(s.File.Path)], is[within(s.File.Path)] = u.old[s.File.Path], s.File.Src
	}
	return delta.Read(lang.Packs{u.Pack}, project.With(was), project.With(is))
}

// rehomed takes a name, or all that a lost module gave, from where the new version has it.
func (l *lost) rehomed() (candidates []strategy.Candidate) {
	if l.site.Error.Kind == diag.Module {
		return l.remoduled()
	}
	root := rootImport(l.site.File, l.at)
	if root == nil || l.site.Error.Name == "" {
		return nil
	}
	e := says("The new version has %s there, and no longer where the old one had it.", l.name)
	declared := slices.DeleteFunc(l.from.now.declarations(l.from.Pack, l.name), delta.Symbol.IsMember)
	if len(slices.CompactFunc(declared, func(a, b delta.Symbol) bool { return stem(a.File.Path) == stem(b.File.Path) })) > 1 {
		e = e.But(evidence.Rival, "The new version has more than one %s.", l.name)
	}
	homes := slices.DeleteFunc(l.from.homes(l.name), func(module string) bool { return module == root.Module })
	for _, module := range homes[:min(len(homes), 2)] {
		candidates = append(candidates, l.everywhere(moved(module, l.name), l.name+" has moved to "+module+".", e))
	}
	return candidates
}

func stem(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// remoduled finds the module that now has every name which the file takes from one that is gone.
func (l *lost) remoduled() (candidates []strategy.Candidate) {
	var module string
	var homes []string
	for _, i := range l.site.Imports() {
		if !strings.Contains(i.Module, l.site.Error.Name) && !hasWord(i.Module, l.name) || module != "" && i.Module != module {
			continue
		}
		names := []string{i.Item}
		if i.Item == "" {
			names = slices.Sorted(maps.Keys(l.site.MembersTaken(i.Name)))
		}
		for _, name := range names {
			if own := l.from.homes(name); module == "" {
				module, homes = i.Module, own
			} else {
				homes = slices.DeleteFunc(homes, func(home string) bool { return !slices.Contains(own, home) })
			}
		}
	}
	for _, home := range homes[:min(len(homes), 2)] {
		var edits patch.Patch
		for _, f := range l.site.WithMentioning(module) {
			for _, m := range regexp.MustCompile(`(`+regexp.QuoteMeta(module)+`)(?:[^\w/.:]|(?:\.|::)[A-Z{*]|::\w+[;,])`).FindAllSubmatchIndex(f.Src, -1) {
				if inImport(f, f.Root.At(m[2])) || f.Root.At(m[2]).Enclosing(f.Pack.Kinds.String...) == nil && !f.Root.At(m[2]).IsComment() {
					edits = append(edits, patch.Edit{File: f.Path, Start: m[2], End: m[3], Text: home})
				}
			}
		}
		candidates = append(candidates, strategy.Candidate{
			Patch: edits, Why: module + " has moved to " + home + ".", Evidence: says("The new version has each name there that the file takes."),
		})
	}
	return candidates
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
	// A name that is only spelled anew.
	plain := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
	for _, s := range l.from.old.declarations(l.from.Pack, l.name) {
		for _, word := range identifier.FindAllString(string(l.from.now[s.File.Path]), -1) {
			if word != l.name && plain(word) == plain(l.name) && !l.from.Pack.Packages.IsPrivate(word) && len(l.from.now.declarations(l.from.Pack, word)) > 0 {
				return append(candidates, l.everywhere(renamed(word), l.name+" is now spelled "+word+".", says("The new version has the same words as %s.", word)))
			}
		}
	}
	return candidates
}

var (
	identifier = regexp.MustCompile(`\w+`)
	polar      = regexp.MustCompile(`^(no|not|non|without|skip|disabled?|enabled?|allow|deny|include|exclude|min|max|ms|millis|seconds|secs?)$`)
)

// isOpposite reports whether two names differ in a word that turns or scales the value.
func isOpposite(a, b string) bool {
	differs := func(a, b string) bool {
		return slices.ContainsFunc(delta.Words(a), func(word string) bool { return polar.MatchString(word) && !slices.Contains(delta.Words(b), word) })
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
		for _, c := range change.Follow(l.ctx, l.Problem, &delta.Delta{Moves: lang.Moves{Base: l.Project}, Now: l.Project, Signatures: []delta.Signature{s}}) {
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
