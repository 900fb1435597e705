package python

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

func imports(f *lang.File) (found []lang.Import) {
	for statement := range f.Root.All("import_statement", "import_from_statement") {
		from := statement.Child("module_name")
		items := slices.DeleteFunc(statement.Parts(), func(n *tree.Node) bool { return n == from })
		for _, item := range items {
			i := lang.Import{Module: cmp.Or(item.Child("name"), item).Text(), Node: item}
			if i.Module != "*" {
				i.Name = cmp.Or(item.Child("alias"), item.First("identifier")).Text()
			}
			if from != nil {
				i.Module, i.Item = from.Text(), i.Module
			}
			if len(items) == 1 {
				i.Node = statement
			}
			found = append(found, i)
		}
	}
	return found
}

// loads returns a module's file and those of the packages above it. An item may be a module too.
func loads(s *lang.ErrorSite, i lang.Import) (files []string) {
	name := strings.TrimLeft(i.Module, ".")
	module := i.Module[:len(i.Module)-len(name)]
	for _, part := range strings.FieldsFunc(name+"."+i.Item, func(c rune) bool { return c == '.' }) {
		if file := find(s.Project, s, s.Path, module+part); file != "" {
			files = append(files, file)
		}
		module += part + "."
	}
	return files
}

// inert holds the library's decorators and functions that only make a value.
var inert = strings.Fields(`NewType TypeVar compile dict frozenset getLogger list object range set setter tuple
	property staticmethod classmethod Exception ValueError RuntimeError str int`)

// acts is true of a call, a decorator or a base class, each of which may register something, and of a change to an object.
func acts(n *tree.Node) bool {
	switch {
	case n.Is("call"), n.Up().Is("decorator") && n.Named && !n.IsComment(), n.Named && n.Parent != nil && n.Parent.Field == "superclasses":
		called := cmp.Or(n.Child("function", "value"), n)
		name := cmp.Or(called.Child("attribute"), called).Text()
		if slices.Contains(inert, name) || homes[name] != nil && called.Is("identifier") {
			return false
		}
	case !n.Is("attribute", "subscript") || n.Field != "left" || !n.Parent.Is(kinds.Assignment...):
		return false
	}
	for guard := n.Enclosing("if_statement"); guard != nil; guard = guard.Parent.Enclosing("if_statement") {
		if strings.HasPrefix(guard.Child("condition").Text(), "__name__ ==") && guard.Child("consequence").Contains(n) {
			return false
		}
	}
	return true
}

func needs(s *lang.ErrorSite, i lang.Import) string {
	name := regexp.QuoteMeta(i.Name)
	switch {
	case strings.HasSuffix(s.Path, "__init__.py") || strings.HasSuffix(s.Path, "conftest.py"),
		i.Item == i.Name && i.Node.First("as") != nil:
		return s.Path + " exports it"
	case i.Node.Enclosing("try_statement") != nil:
		return "it tests whether the module is installed"
	case i.Name == "":
		return "the names that it gives are not known"
	case regexp.MustCompile(`(?m)(>>>|# type:|^__all__).*\b` + name + `\b`).Match(s.Src):
		return "a doctest, a type comment or __all__ names it"
	case isTest(s.Path) && slices.ContainsFunc(s.Uses(i.Name, s.Root), func(n *tree.Node) bool { return n.Enclosing("parameters") != nil }):
		return "a test asks for it as a fixture"
	}
	// Tests patch a module's imports by their dotted names.
	stem := stemOf(s.Path)
	dotted := regexp.MustCompile(`\b` + regexp.QuoteMeta(stem[strings.LastIndexByte(stem, '/')+1:]) + `(\.|, *["'])` + name + `\b`)
	for other := range s.Mentioning(i.Name) {
		takes := func(theirs lang.Import) bool {
			return (theirs.Item == i.Name || theirs.Item == "*") && find(s.Project, s, other.Path, theirs.Module) == s.Path
		}
		if dotted.Match(other.Src) || slices.ContainsFunc(imports(other), takes) {
			return other.Path + " takes it from " + s.Path
		}
	}
	return ""
}
