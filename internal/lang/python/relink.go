package python

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// find returns the file that a module's name stands for in another file, or "".
func find(project *source.Project, s *lang.ErrorSite, from, module string) string {
	name := strings.TrimLeft(module, ".")
	roots := []string{path.Join(path.Dir(from), strings.Repeat("../", max(len(module)-len(name)-1, 0)))}
	if name == module {
		roots = []string{".", "src", s.Dir}
		for dir := path.Dir(from); dir != "."; dir = path.Dir(dir) {
			roots = append(roots, dir, path.Join(dir, "src"))
		}
	}
	for _, root := range roots {
		stem := path.Join(root, strings.ReplaceAll(name, ".", "/"))
		for _, file := range []string{stem + ".py", path.Join(stem, "__init__.py")} {
			if project.Read(file) != nil {
				return file
			}
		}
	}
	return ""
}

func stemOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__")
}

// respelled returns the name of a file's module, written as that of another was.
func respelled(s *lang.ErrorSite, module, old, file string) string {
	if strings.HasPrefix(module, ".") && s.Project.Read(path.Join(path.Dir(file), "__init__.py")) != nil {
		way, _ := filepath.Rel(path.Dir(s.Path), stemOf(file)) // both are relative
		up := strings.Count(way+"/", "../")
		return strings.Repeat(".", up+1) + strings.ReplaceAll(strings.Trim(strings.ReplaceAll(way+"/", "../", ""), "./"), "/", ".")
	}
	root, below := strings.CutSuffix(stemOf(old), strings.ReplaceAll(module, ".", "/"))
	if rest, ok := strings.CutPrefix(stemOf(file), root); ok && below {
		return strings.ReplaceAll(rest, "/", ".")
	}
	return moduleName(s, file)
}

// A linker mends the imports of one file.
type linker struct {
	*lang.ErrorSite
	lang.Moves
}

// was returns the file that a module's name stood for. That of a dependency is only a name.
func (l linker) was(module string) string {
	if old := find(l.Base, l.ErrorSite, l.Was(l.Path), module); old != "" && l.Kept(l.Path, "from "+module+" ") {
		return old
	}
	return cmp.Or(find(l.Project, l.ErrorSite, l.Path, module), find(l.Base, l.ErrorSite, l.Was(l.Path), module),
		strings.ReplaceAll(module, ".", "/")+".py")
}

func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	l := linker{s, m}
	for statement := range s.Root.All("import_from_statement") {
		edits = edits.With(l.fromImport(statement)...)
	}
	for statement := range s.Root.All("import_statement") {
		for _, item := range statement.Parts() {
			edits = edits.With(l.plainImport(statement, item)...)
		}
	}
	return edits
}

// fromImport sorts the names of "from m import a, b" by the modules that have them now.
func (l linker) fromImport(statement *tree.Node) (edits patch.Patch) {
	module := statement.Child("module_name").Text()
	old := l.was(module)
	usual := module
	if now := cmp.Or(l.Files[old], old); find(l.Project, l.ErrorSite, l.Path, module) != now && l.Project.Read(now) != nil {
		usual = respelled(l.ErrorSite, module, old, now)
	}
	homes, items := map[string][]*tree.Node{}, statement.Parts()[1:]
	texts := map[*tree.Node]string{}
	for _, item := range items {
		name, home := cmp.Or(item.Child("name"), item).Text(), usual
		texts[item] = item.Text()
		inner := strings.TrimSuffix(module, ".") + "." + name
		if to := l.Home(old, name); to != "" {
			home = respelled(l.ErrorSite, module, old, to)
		} else if to := l.Files[l.was(inner)]; to != "" {
			full := respelled(l.ErrorSite, inner, l.was(inner), to)
			cut := strings.LastIndexByte(full, '.')
			if home = full[:max(cut, 0)]; strings.Trim(home, ".") == "" {
				home = full[:cut+1]
			}
			texts[item] = full[cut+1:] + strings.TrimPrefix(item.Text(), name)
			if item.Child("alias") == nil {
				edits = append(edits, l.requalify(name, func(string) string { return full[cut+1:] })...)
			}
		} else if file := l.was(inner); l.Project.Read(file) != nil {
			edits = append(edits, l.followNames(statement, cmp.Or(item.Child("alias").Text(), name), inner, file)...)
		}
		homes[home] = append(homes[home], item)
	}
	if len(homes) == 1 && homes[module] != nil && !slices.ContainsFunc(items, func(n *tree.Node) bool { return texts[n] != n.Text() }) {
		return edits
	}
	if homes[usual] != nil || len(homes) == 1 {
		// The statement stays for the names that do, which keeps its layout.
		stays := usual
		if homes[usual] == nil {
			stays = slices.Collect(maps.Keys(homes))[0]
		}
		if stays != "" {
			edits = append(edits, l.Replace(statement.Child("module_name"), "%s", stays))
			for _, item := range homes[stays] {
				edits = append(edits, l.Replace(item, "%s", texts[item]))
			}
			edits = edits.With(l.RemoveAll(slices.DeleteFunc(slices.Clone(items),
				func(n *tree.Node) bool { return slices.Contains(homes[stays], n) }))...)
			if delete(homes, stays); len(homes) == 0 {
				return edits
			}
			return append(edits, l.LineBelow(statement, l.lines(statement, homes, texts)))
		}
	}
	return append(edits, l.Replace(statement, "%s", l.lines(statement, homes, texts)))
}

func (l linker) lines(at *tree.Node, homes map[string][]*tree.Node, texts map[*tree.Node]string) string {
	var lines []string
	for _, home := range slices.Sorted(maps.Keys(homes)) {
		var names []string
		for _, item := range homes[home] {
			names = append(names, texts[item])
		}
		lines = append(lines, strings.TrimPrefix("from "+home+" import "+strings.Join(names, ", "), "from  "))
	}
	return strings.Join(lines, "\n"+source.Indent(l.Src, at.Start))
}

// plainImport follows the module of "import a.b", and the names that are reached through it.
func (l linker) plainImport(statement, item *tree.Node) patch.Patch {
	name := cmp.Or(item.Child("name"), item)
	module, old := name.Text(), l.was(name.Text())
	if l.Files[old] == "" {
		return l.followNames(statement, cmp.Or(item.Child("alias").Text(), module), module, old)
	}
	now := respelled(l.ErrorSite, module, old, l.Files[old])
	edits := patch.Patch{l.Replace(name, "%s", now)}
	if item.Child("alias") == nil {
		edits = append(edits, l.requalify(module, func(string) string { return now })...)
	}
	return edits
}

// followNames follows each "local.name" whose name has left the module's file.
func (l linker) followNames(statement *tree.Node, local, module, file string) patch.Patch {
	var imports patch.Patch
	edits := l.requalify(local, func(name string) string {
		to := l.Home(file, name)
		if to == "" {
			return local
		}
		now := respelled(l.ErrorSite, strings.TrimLeft(module, "."), file, to)
		if !strings.Contains(string(l.Src)+"\n", "import "+now+"\n") {
			imports = imports.With(l.LineBelow(statement, "import "+now))
		}
		return now
	})
	return append(edits, imports...)
}

// requalify replaces a module's name where an attribute is taken of it.
func (l linker) requalify(module string, now func(attribute string) string) (edits patch.Patch) {
	for n := range l.Root.All("attribute") {
		if object := n.Child("object"); object.Text() == module && l.Function(l.Declared(module, n).Name) == nil {
			if text := now(n.Child("attribute").Text()); text != module {
				edits = append(edits, l.Replace(object, "%s", text))
			}
		}
	}
	return edits
}
