package upgrade

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/strategy"
)

func fromError(l *lost) []strategy.Candidate {
	return l.asTold("The error", l.site.Error.Message)
}

// fromWarnings reads each by itself, so that the advice of one is not taken for that of another.
func fromWarnings(l *lost) (candidates []strategy.Candidate) {
	for warning := range strings.Lines(l.c.warningsAt(l.site)) {
		candidates = append(candidates, l.asTold("The old version's warning", warning)...)
	}
	return candidates
}

// fromNotes reads what stands at the name's declarations in both versions.
func fromNotes(l *lost) []strategy.Candidate {
	return l.asDocumented("A note at its declaration", notes, true)
}

// fromDocuments reads the changelogs, guides and other comments of both versions.
func fromDocuments(l *lost) []strategy.Candidate {
	return l.asDocumented("The dependency's own documentation", mentions, false)
}

// asDocumented follows a text that is not about this very use, and so must name something that the new version has.
func (l *lost) asDocumented(who string, patterns func(name string) []string, withBodies bool) []strategy.Candidate {
	if !hasWord(l.site.Error.Name+" "+l.site.Error.Message+" "+l.c.warningsAt(l.site), l.name) {
		return nil
	}
	u := l.c.libraries(l.ctx, l.Site, l.from)
	names := successors(l.name, u.now.passages(u.Pack, l.name)+u.old.passages(u.Pack, l.name), patterns)
	for _, s := range slices.Concat(u.old.declarations(u.Pack, l.name), u.now.declarations(u.Pack, l.name)) {
		if start := startOf(s); withBodies && !speaksOfParameter.MatchString(start) {
			names = append(names, successors(l.name, start, opening)...)
		}
	}
	return l.replacedBy(who, slices.DeleteFunc(names, func(next string) bool {
		return !l.exists(lastName(next)) && (next == lastName(next) || !slices.Contains(u.Pack.Names.Modules, separator.Split(next, -1)[0]))
	}))
}

// startOf returns the description of a declaration and its first warning, where those open its body.
func startOf(s delta.Symbol) string {
	var texts []string
	for _, n := range delta.Function(s.Node).Child("body").Parts() {
		if !onlyWarns(n.Text()) && !n.Part(0).Is(role.Text) {
			break
		}
		texts = append(texts, splitString.ReplaceAllString(n.Text(), ""))
	}
	return strings.Join(texts, "\n\n")
}

// exists reports whether the new version has a name: as a declaration, an export, a module or, for a label, in any way.
func (l *lost) exists(name string) bool {
	u := l.from
	isModule := func(file string) bool { return stem(file) == name || slices.Contains(strings.Split(file, "/"), name) }
	isAssigned := func(f *lang.File) bool { return bytes.Contains(f.Src, []byte("."+name+" = ")) }
	return len(u.now.declarations(u.Pack, name)) > 0 || slices.ContainsFunc(u.now.code(u.Pack, name), isAssigned) ||
		len(u.homes(name)) > 0 || isLabel(l.at) && l.isPublic(name) ||
		l.at.Sibling(1).Is(".", "::") && slices.ContainsFunc(slices.Collect(maps.Keys(u.now)), isModule)
}

func (l *lost) replacedBy(who string, names []string) (candidates []strategy.Candidate) {
	for _, next := range names[:min(len(names), 3)] {
		why := l.from.To.Name + " has " + next + " in place of " + l.name + "."
		for _, r := range l.readings(next) {
			candidates = append(candidates, l.everywhere(r, why, says("%s names %s in place of %s.", who, next, l.name)))
		}
	}
	return candidates
}

// asTold follows what a text about this very use says is to be written in place of the name.
func (l *lost) asTold(who, text string) []strategy.Candidate {
	if !hasWord(text, l.name) {
		return nil
	}
	candidates := append(l.reshaped(who, text), l.replacedBy(who, successors(l.name, text, advice))...)
	if isLabel(l.at) && hasNoEffect.MatchString(text) {
		candidates = append(candidates, l.withoutArgument(says("%s says that %s has no effect.", who, l.name)))
	}
	return candidates
}

// readings returns the ways to write a successor's name at a use, the plainest first. A private name has none.
func (l *lost) readings(next string) (ways []rewrite) {
	pack, parts := l.site.Pack, separator.Split(next, -1)
	name, full := parts[len(parts)-1], qualifiedName(l.site.File, l.at)
	if pack.Packages.IsPrivate == nil || pack.Packages.IsPrivate(name) && !isLabel(l.at) ||
		slices.ContainsFunc(parts, func(part string) bool { return strings.HasPrefix(part, "_") }) {
		return nil
	}
	if isLabel(l.at) {
		return []rewrite{renamed(name)}
	}
	// What the successor has in common with the old name is written already.
	rest := parts
	for len(rest) > 1 && (slices.Contains(full, rest[0]) || slices.Contains(dotted(l.site.File, l.at), rest[0])) {
		rest = rest[1:]
	}
	join := strings.Trim(separator.FindString(next), " ")
	isElsewhere := len(rest) > 1 && len(rest) == len(parts) && rest[0] == strings.ToLower(rest[0])
	if name != l.name && !isElsewhere {
		ways = append(ways, renamed(name))
	}
	if len(rest) > 1 && !isElsewhere && len(full) > 0 {
		ways = append([]rewrite{renamed(strings.Join(rest, join))}, ways...)
	}
	u := l.c.libraries(l.ctx, l.Site, l.from)
	modules := u.homes(name)
	if module := strings.Join(parts[:len(parts)-1], join); module != "" && pack.Follow.DottedModules {
		modules = slices.Insert(modules, 0, module)
	} else if at := slices.IndexFunc(modules, func(m string) bool { return module != "" && strings.HasSuffix(m, module) }); at > 0 {
		modules = modules[at : at+1]
	}
	for _, module := range modules[:min(len(modules), 2)] {
		if len(full) > 0 {
			ways = append(ways, moved(module, name))
		} else if lang.IsMember(l.at) {
			ways = append(ways, pattern{libraryName(module, name) + "(\x00R, \x00A)", true}.rewrite)
		}
	}
	if isElsewhere && name != l.name {
		ways = append(ways, renamed(name))
	}
	return ways
}

// reshaped changes the form of a call's first argument, where the text shows that call.
func (l *lost) reshaped(who, text string) (candidates []strategy.Candidate) {
	first := lang.Arguments(l.site.CallOf(l.at)).Part(0)
	if first == nil || !strings.Contains(text, l.name+"(") {
		return nil
	}
	u := l.c.libraries(l.ctx, l.Site, l.from)
	if m := wraps.FindStringSubmatch(text); m != nil && m[1] != l.name && len(u.homes(m[1])) > 0 {
		wrap := onArguments(func(w *writer, u use, arguments []*tree.Node) patch.Patch {
			if arguments[0].Kind != first.Kind || !first.Is(u.Pack.Kinds.String...) && arguments[0].Text() != first.Text() {
				return nil
			}
			return patch.Patch{u.Before(arguments[0], w.imported(u, l.from.homes(m[1])[0], m[1])+"("), u.After(arguments[0], ")")}
		})
		candidates = append(candidates, l.everywhere(wrap, l.name+" now takes that argument in "+m[1]+"().",
			says("%s asks for %s() around it.", who, m[1])))
	}
	takesEach := slices.ContainsFunc(u.now.declarations(u.Pack, l.name), func(s delta.Symbol) bool {
		params := s.File.Params(lang.ParamList(s.Node))
		return len(params) > 0 && params[0].Rest
	})
	if first.Is(role.List) && takesEach {
		spread := onArguments(func(_ *writer, u use, arguments []*tree.Node) patch.Patch {
			if list := arguments[0]; list.Is(role.List) && len(arguments) == 1 {
				return patch.Patch{u.Replace(list, "%s", list.Text()[1:len(list.Text())-1])}
			}
			return nil
		})
		candidates = append(candidates, l.everywhere(spread, l.name+" now takes its values one by one.",
			says("%s speaks of this call, and the new %s takes any number of arguments.", who, l.name)))
	}
	return candidates
}

// withoutArgument takes out a keyword that has never done anything, with its value.
func (l *lost) withoutArgument(e evidence.Evidence) strategy.Candidate {
	return l.everywhere(func(_ *writer, u use) patch.Patch {
		if argument := u.at.Parent; argument.First(u.Pack.Kinds.Call...) == nil {
			return u.RemoveAll([]*tree.Node{argument})
		}
		return nil
	}, l.name+" is gone, and did nothing before.", e)
}
