package rust

import (
	"cmp"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

func imports(f *lang.File) (found []lang.Import) {
	for statement := range f.Root.All(kinds.Import...) {
		items := itemsOf(cmp.Or(statement.Child("argument", "name"), statement), "")
		if len(items) == 1 {
			items[0].Node = statement
		}
		found = append(found, items...)
	}
	return found
}

// itemsOf returns the leaves of a tree of paths, which stands after a prefix.
func itemsOf(n *tree.Node, prefix string) (found []lang.Import) {
	switch {
	case n.Is("scoped_use_list"):
		return itemsOf(n.Child("list"), prefix+n.Child("path").Text()+"::")
	case n.Is("use_list"):
		for _, item := range n.Parts() {
			found = append(found, itemsOf(item, prefix)...)
		}
		return found
	}
	written := n
	if n.Is("use_as_clause") {
		written = n.Child("path")
	}
	parts := strings.Split(strings.TrimSuffix(prefix+written.Text(), "::self"), "::")
	i := lang.Import{Module: strings.Join(parts[:len(parts)-1], "::"), Item: parts[len(parts)-1], Node: n}
	if name := cmp.Or(n.Child("alias").Text(), i.Item); name != "*" && name != "_" {
		i.Name = name
	}
	return []lang.Import{i}
}

var (
	conditional = regexp.MustCompile(`#!?\[(cfg|test\b)|cfg_if!`)
	fromParent  = regexp.MustCompile(`\b(super|crate)::\*`)
)

// needs knows that a trait is used without its name, and that a module sees the imports of those above it.
func needs(s *lang.ErrorSite, i lang.Import) string {
	statement := i.Node.Enclosing(kinds.Import...)
	mayBeTrait := i.Name == "" || i.Item[:1] != strings.ToLower(i.Item[:1]) && homes[i.Item] == nil && !isType(s, i.Item)
	through := regexp.MustCompile(`\b(super|crate)::(\{[^}]*)?\b` + regexp.QuoteMeta(i.Name) + `\b`)
	switch {
	case statement.First("visibility_modifier") != nil:
		return s.Path + " exports it"
	case statement.Is("extern_crate_declaration"):
		return "it links the crate"
	case mayBeTrait && conditional.Match(s.Src):
		return "code of another configuration may call its methods"
	case i.Name == "":
		return ""
	case through.Match(s.Src):
		return "a module within " + s.Path + " takes it from there"
	}
	below := strings.TrimSuffix(s.Path, ".rs") + "/"
	if stem := path.Base(below); stem == "lib" || stem == "main" || stem == "mod" {
		below = strings.TrimSuffix(below, stem+"/")
	}
	for other := range s.Mentioning(i.Name) {
		if strings.HasPrefix(other.Path, below) &&
			(through.Match(other.Src) || fromParent.Match(other.Src) && other.FreeUse(i.Name) != nil) {
			return other.Path + " takes it from " + s.Path
		}
	}
	return ""
}

// isType reports whether the project declares a name as something other than a trait.
func isType(s *lang.ErrorSite, name string) bool {
	for other := range s.Mentioning(name) {
		if other.TopLevel(name).By.Is("struct_item", "enum_item", "type_item", "const_item", "static_item") {
			return true
		}
	}
	return false
}
