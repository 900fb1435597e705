package upgrade

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
	"github.com/darn/darn/internal/repair/strategy"
)

// A rewrite makes the edits for one use. It returns none for a use that it does not fit.
type rewrite func(w *writer, u use) patch.Patch

// A writer gathers the imports that the edits of each file need.
type writer struct {
	*lost
	needs []need
}

type need struct{ file, module, name string }

// imported returns how a file writes a module's name, and sees to its import.
func (w *writer) imported(u use, module, name string) string {
	_, written := u.Pack.Packages.Reimport(&lang.ErrorSite{Site: w.Site, File: u.File}, module, name)
	if n := (need{u.Path, module, name}); !slices.Contains(w.needs, n) {
		w.needs = append(w.needs, n)
	}
	return written
}

// everywhere returns the candidate that rewrites every use. It has no patch if the rewrite does not fit the use at the error.
func (l *lost) everywhere(r rewrite, why string, e evidence.Evidence) strategy.Candidate {
	return l.rewritten(l.uses(), r, why, e)
}

// atError is everywhere for a name that still exists, and of which other uses may be right as they are.
func (l *lost) atError(r rewrite, why string, e evidence.Evidence) strategy.Candidate {
	return l.rewritten([]use{{l.site.File, l.at}}, r, why, e)
}

func (l *lost) rewritten(uses []use, r rewrite, why string, e evidence.Evidence) strategy.Candidate {
	w := &writer{lost: l}
	var edits patch.Patch
	// A call within the arguments of another is left to the next round.
	for _, u := range uses {
		edits = edits.With(r(w, u)...)
	}
	project, err := l.Project.Apply(edits)
	if err != nil {
		return strategy.Candidate{}
	}
	for _, n := range w.needs {
		project = w.addImport(project, n)
	}
	for _, u := range uses {
		project = w.dropImport(project, u)
	}
	return strategy.Candidate{Patch: patch.From(project.Since(l.Project)), Why: why, Evidence: e}
}

func (w *writer) addImport(project *source.Project, n need) *source.Project {
	s := &lang.ErrorSite{Site: w.Site, File: w.Packs.Parse(project, n.file)}
	s.Project = project
	if slices.ContainsFunc(s.Imports(), func(i lang.Import) bool { return i.Name == n.name && (i.Module == n.module || n.module == "") }) {
		return project
	}
	edits, _ := s.Pack.Packages.Reimport(s, n.module, n.name)
	if next, err := project.Apply(edits); err == nil {
		return next
	}
	return project
}

// dropImport takes out the import of a use, if the edits have left it unused or brought the name from elsewhere.
func (w *writer) dropImport(project *source.Project, u use) *source.Project {
	old, f := rootImport(u.File, u.at), w.Packs.Parse(project, u.Path)
	for _, i := range f.Imports() {
		if old == nil || i.Module != old.Module || i.Item != old.Item || i.Node == nil {
			continue
		}
		moved := slices.ContainsFunc(w.needs, func(n need) bool { return n.file == u.Path && n.name == i.Name && n.module != i.Module })
		if moved || f.FreeUse(i.Name) == nil && u.FreeUse(i.Name) != nil {
			if next, err := project.Apply(f.RemoveAll([]*tree.Node{i.Node})); err == nil {
				return next
			}
		}
	}
	return project
}

// whole returns a name with all that qualifies it.
func (u use) whole() *tree.Node {
	if lang.Qualifier(u.at) != nil {
		return u.at.Parent
	}
	return u.at
}

// renamed writes another name in place of the last one. That may be dotted itself.
func renamed(name string) rewrite {
	return func(_ *writer, u use) patch.Patch {
		switch {
		case u.at.Is(role.Shorthand) && !inImport(u.File, u.at):
			return patch.Patch{u.Replace(u.at, "%s: %s", name, u.at.Text())}
		case inImport(u.File, u.at) && slices.ContainsFunc(u.Imports(), func(i lang.Import) bool { return i.Name == name }):
			return nil // the old import goes once nothing uses it
		case inImport(u.File, u.at) && !u.at.Sibling(1).Is(".", "::"):
			return patch.Patch{u.Replace(u.at, "%s", separator.Split(name, -1)[0])}
		}
		return patch.Patch{u.Replace(u.at, "%s", name)}
	}
}

// moved takes a name from another module.
func moved(module, name string) rewrite {
	return func(w *writer, u use) patch.Patch {
		statement := u.at.Enclosing(role.ImportOfName, role.ImportFrom)
		switch i := rootImport(u.File, u.at); {
		case !inImport(u.File, u.at):
			return patch.Patch{u.Replace(u.whole(), "%s", w.imported(u, module, name))}
		case i != nil && i.Name != i.Item && statement != nil:
			return nil // the import has an alias, which only a person should part with
		}
		w.imported(u, module, name)
		return nil
	}
}

// A pattern is the text of an expression with holes: "\x00R" for the receiver, "\x00A" for all arguments, "\x001" for
// the first, and "\x00<module name>" for a name of the library, whose module is "" where that is the old name's own.
type pattern struct {
	text   string
	isCall bool // it takes the place of a call, and not just of a name
}

var hole = regexp.MustCompile(`\x00([RA1-9]|<(\S*) (\S+)>)`)

func libraryName(module, name string) string { return "\x00<" + module + " " + name + ">" }

// rewrite fills the pattern in for a call, or for a use that is none. It drops no argument, and computes none twice.
func (p pattern) rewrite(w *writer, u use) patch.Patch {
	call, target := u.CallOf(u.at), u.whole()
	var args []lang.Arg
	if inImport(u.File, u.at) {
		return nil
	}
	if p.isCall {
		if call == nil {
			return nil
		}
		target, args = call, u.Args(call)
	}
	used, fits := map[int]int{}, true
	text := hole.ReplaceAllStringFunc(p.text, func(h string) string {
		switch m := hole.FindStringSubmatch(h); {
		case m[1] == "R":
			fits = fits && lang.Qualifier(u.at) != nil
			return lang.Qualifier(u.at).Text()
		case m[1] == "A":
			var texts []string
			for i, a := range args {
				used[i], texts = used[i]+1, append(texts, a.Text)
			}
			return strings.Join(texts, ", ")
		case m[3] != "":
			return w.spell(u, m[2], m[3])
		default:
			i := lang.Number(m[1]) - 1
			if fits = fits && i < len(args) && args[i].Name == "" && !args[i].Spread; !fits {
				return ""
			}
			used[i]++
			return args[i].Text
		}
	})
	for i, a := range args {
		fits = fits && (used[i] == 1 || used[i] > 1 && isIdentifier(a.Text))
	}
	if !fits {
		return nil
	}
	return patch.Patch{u.Replace(target, "%s", strings.ReplaceAll(text, ", )", ")"))}
}

// spell writes a name of the library in the way in which a file reaches that.
func (w *writer) spell(u use, module, name string) string {
	root := rootImport(u.File, u.at)
	if module == "" && root != nil && lang.Qualifier(u.at) != nil && len(dotted(u.File, u.at)) == 2 && root.Item != root.Name {
		return lang.Qualifier(u.at).Text() + u.at.Sibling(-1).Text() + name
	}
	if homes := w.from.homes(name); module == "" && len(homes) > 0 {
		module = homes[0]
	} else if module == "" && root != nil {
		module = root.Module
	}
	for _, i := range u.Imports() {
		if i.Module == module && i.Item == "" && i.Name != "" && u.Pack.Follow.DottedModules {
			if strings.HasPrefix(module, i.Name+".") {
				return module + "." + name
			}
			return i.Name + "." + name
		}
	}
	return w.imported(u, module, name)
}

// onArguments edits the arguments of each call.
func onArguments(edit func(w *writer, u use, arguments []*tree.Node) patch.Patch) rewrite {
	return func(w *writer, u use) patch.Patch {
		if call := u.CallOf(u.at); call != nil && len(lang.Arguments(call).Parts()) > 0 {
			return edit(w, u, lang.Arguments(call).Parts())
		}
		return nil
	}
}

func appendArgument(u use, list *tree.Node, argument string) patch.Edit {
	if last := list.Part(-1); last != nil {
		return u.After(last, ", "+argument)
	}
	return patch.Insert(u.Path, list.Start+1, argument)
}

// says is the witness of the dependency's own word.
func says(format string, args ...any) evidence.Evidence {
	return evidence.For(evidence.Dependency, format, args...)
}
