package upgrade

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/role"
)

// A use is a name in a file of the project.
type use struct {
	*lang.File
	at *tree.Node
}

func inImport(f *lang.File, n *tree.Node) bool { return delta.Import(f, n) != nil }

// isLabel reports whether a name is the keyword of an argument, or the key of a field.
func isLabel(n *tree.Node) bool {
	return n.Field == "name" && n.Parent.Is(role.NamedArgument) || n.Field == "key" && n.Parent.Is(role.Pair) ||
		n.Up().Up().Is(role.KeyedElement) && n.Parent == n.Parent.Parent.Part(0) ||
		n.Is(role.FieldName) && !lang.IsMember(n) && n.Enclosing(role.Construction) != nil
}

// labelled returns the name of what is called or built with a label.
func labelled(f *lang.File, label *tree.Node) string {
	return lastName(label.Enclosing(append([]string{role.Construction}, f.Pack.Kinds.Call...)...).Child("function", "type", "name",
		"constructor").Text())
}

// dotted returns the names that lead to one, itself last, or nil if they begin with anything but a name.
func dotted(f *lang.File, n *tree.Node) []string {
	qualifier := lang.Qualifier(n)
	if qualifier == nil {
		return []string{n.Text()}
	}
	names := separator.Split(qualifier.Text(), -1)
	if slices.ContainsFunc(names, func(name string) bool { return !isIdentifier(name) }) || len(f.Uses(names[0], qualifier)) == 0 {
		return nil
	}
	return append(names, n.Text())
}

var isIdentifier = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`).MatchString

// rootImport returns the import from which a dotted name starts, or nil.
func rootImport(f *lang.File, n *tree.Node) *lang.Import {
	names, statement := dotted(f, n), delta.Import(f, n)
	for _, i := range f.Imports() {
		switch {
		case statement != nil && statement.Contains(i.Node) && (i.Node.Contains(n) || hasWord(i.Module, n.Text())):
			return &i
		case statement != nil && i.Node == nil && (i.Item == n.Text() || i.Name == n.Text()) &&
			strings.Contains(statement.Text(), i.Module):
			return &i
		case statement != nil || names == nil || i.Name != names[0] || isLabel(n):
		case f.Declared(i.Name, n).Name == nil || inImport(f, f.Declared(i.Name, n).Name):
			return &i
		}
	}
	if len(names) > 1 && n.Sibling(-1).Is("::") && f.Declared(names[0], n).Name == nil {
		return &lang.Import{Module: names[0], Name: names[0]} // a crate needs no import
	}
	return nil
}

// qualifiedName returns the full name for which a name stands, from its module on, or nil if it is not imported.
func qualifiedName(f *lang.File, n *tree.Node) []string {
	i := rootImport(f, n)
	if i == nil {
		return nil
	}
	full := separator.Split(i.Module, -1)
	if i.Item != "" && i.Item != "default" && i.Item != "*" {
		full = append(full, i.Item)
	} else if len(full) > 1 && full[0] == i.Name {
		full = full[:1] // "import a.b" binds a
	}
	if inImport(f, n) {
		return full[:slices.Index(full, n.Text())+1]
	}
	return append(full, dotted(f, n)[1:]...)
}

// uses returns every place at which the project has the lost name in the same sense, whether or not the command gets there.
func (l *lost) uses() (found []use) {
	pack, full := l.site.Pack, qualifiedName(l.site.File, l.at)
	var files []*lang.File
	isOwn := false
	for _, file := range l.Project.Files() {
		if src := l.Project.Read(file); pack.Grammar(file) != "" && bytes.Contains(src, []byte(l.name)) && !lang.Generated(file, src) {
			files = append(files, l.Parse(file))
			isOwn = isOwn || slices.ContainsFunc(delta.Symbols(files[len(files)-1]), func(s delta.Symbol) bool {
				return s.Name == l.name && s.IsMember()
			})
		}
	}
	// Where no compiler points at each use of a member, its name must be telling enough by itself.
	isTelling := l.site.Error.AtRunTime && !isOwn && !slices.Contains(pack.Names.Members, l.name) && len(delta.Words(l.name)) > 1
	for _, f := range files {
		for _, n := range f.Uses(l.name, f.Root) {
			var same bool
			switch {
			case f.Path == l.site.Path && n.Start == l.at.Start || len(full) == 0 && l.isPointedAt(f, n):
				same = true
			case isLabel(l.at):
				same = isLabel(n) && labelled(f, n) == labelled(l.site.File, l.at) && (l.site.Error.AtRunTime || l.imports(f))
			case len(full) > 0:
				same = n.Field != "alias" && slices.Equal(qualifiedName(f, n), full)
			default:
				same = lang.IsMember(l.at) && lang.IsMember(n) && qualifiedName(f, n) == nil && (isTelling || l.isSameReceiver(f, n))
			}
			if same {
				found = append(found, use{f, n})
			}
		}
	}
	return found
}

func (l *lost) imports(f *lang.File) bool {
	return slices.ContainsFunc(f.Imports(), func(i lang.Import) bool { return l.from.owns(i.Module) })
}

// isSameReceiver reports whether a member is taken of the same variable as at the error.
func (l *lost) isSameReceiver(f *lang.File, n *tree.Node) bool {
	return f.Path == l.site.Path && lang.Qualifier(n).Text() == lang.Qualifier(l.at).Text() &&
		f.Function(n).Text() == l.site.Function(l.at).Text()
}

// isPointedAt reports whether the run has the same error at a name, or the old version has warned of it there.
func (l *lost) isPointedAt(f *lang.File, n *tree.Node) bool {
	if lang.IsMember(n) != lang.IsMember(l.at) || isLabel(n) != isLabel(l.at) {
		return false
	}
	// A line does not tell two uses apart, so they must then be written alike.
	hasTwo := slices.ContainsFunc(f.Uses(l.name, f.Root), func(other *tree.Node) bool { return other != n && other.Line() == n.Line() })
	if hasTwo && (lang.Qualifier(n).Text() != lang.Qualifier(l.at).Text() || isLabel(n) && labelled(f, n) != labelled(l.site.File, l.at)) {
		return false
	}
	first := l.site.Error
	return slices.ContainsFunc(l.Report.Diagnostics, func(d diag.Diagnostic) bool {
		isAlike := d.Name == first.Name && d.Owner == first.Owner && (d.Name != "" || d.Message == first.Message)
		return isAlike && d.File == f.Path && d.Line == n.Line() && d.Kind == first.Kind
	}) || l.c.Before != nil && slices.ContainsFunc(l.c.Before.Deprecations, func(d diag.Diagnostic) bool {
		return d.File == f.Path && hasWord(d.Message, l.name) && l.c.isSameLine(d, f, n.Line())
	})
}

// isSameLine reports whether a warning of the old version is on a line of the present one, which edits may have moved.
func (c *Case) isSameLine(warning diag.Diagnostic, f *lang.File, line int) bool {
	old := c.Old.Project.Read(warning.File)
	start, end := source.Line(old, warning.Line)
	now, _ := source.Position(f.Src, patch.Change{Old: old, New: f.Src}.Follow(start+len(source.Indent(old, start))))
	return end > start && now == line
}

// warningsAt returns what the old version has said of an error's statement, and of no place in the project.
func (c *Case) warningsAt(s *lang.ErrorSite) (text string) {
	if c.Before == nil {
		return ""
	}
	for _, d := range c.Before.Deprecations {
		here := d.File == s.Path && slices.ContainsFunc(namesAt(s), func(n *tree.Node) bool { return c.isSameLine(d, s.File, n.Line()) })
		if said := strings.ReplaceAll(d.Message+" "+d.Detail, "\n", " ") + "\n"; (here || d.File == "") &&
			!strings.Contains(text, said) {
			text += said
		}
	}
	return text
}
