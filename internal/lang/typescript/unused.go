package typescript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

func imports(f *lang.File) (found []lang.Import) {
	for n := range f.Root.All("import_statement", "export_statement", "call_expression") {
		if n.Is("call_expression") && n.Child("function").Text() == "require" {
			found = append(found, required(n)...)
		} else if n.Child("source") != nil {
			found = append(found, itemsOf(n)...)
		}
	}
	return found
}

// itemsOf reads an import, or an export from another module.
func itemsOf(statement *tree.Node) (found []lang.Import) {
	for n := range statement.First("import_clause").All("identifier", "import_specifier", "namespace_import") {
		i := lang.Import{Module: moduleOf(statement), Name: n.Text(), Item: "default", Node: n}
		switch {
		case n.Is("import_specifier"):
			i.Item, i.Name = n.Child("name").Text(), cmp.Or(n.Child("alias"), n.Child("name")).Text()
		case n.Is("namespace_import"):
			i.Item, i.Name = "", n.Part(0).Text()
		case !n.Parent.Is("import_clause"):
			continue
		}
		found = append(found, i)
	}
	switch {
	case statement.Is("export_statement"):
		return []lang.Import{{Module: moduleOf(statement), Item: "*"}}
	case found == nil:
		return []lang.Import{{Module: moduleOf(statement), Node: statement}}
	case len(found) == 1:
		found[0].Node = statement
	}
	return found
}

func required(call *tree.Node) (found []lang.Import) {
	module, names := unquoted(call.Child("arguments").Part(0)), call.Enclosing("variable_declarator").Child("name")
	if taken := call.Parent.Child("property"); taken != nil && names.Is("identifier") && call.Parent.Parent == names.Parent {
		return []lang.Import{{Module: module, Item: taken.Text(), Name: names.Text()}}
	}
	if names.Is("identifier") || names == nil {
		return []lang.Import{{Module: module, Name: names.Text()}}
	}
	for n := range names.All("identifier", "shorthand_property_identifier_pattern") {
		found = append(found, lang.Import{Module: module, Item: n.Text(), Name: n.Text()})
	}
	return found
}

func loads(s *lang.ErrorSite, i lang.Import) []string {
	file := find(s.Project, s.Path, i.Module)
	switch {
	case file == "":
		return nil
	case strings.HasPrefix(i.Node.Enclosing("import_statement").Text(), "import type "):
		return []string{}
	}
	return []string{file}
}

// inert holds the functions that only make a value.
var inert = strings.Fields(`require Array Date Error Map Object.freeze RegExp Set Symbol WeakMap`)

// acts is true of a call, a decorator, and a change to an object other than the exports.
func acts(n *tree.Node) bool {
	if n.Is(kinds.Call...) {
		return !slices.Contains(inert, n.Child("function", "constructor").Text())
	}
	return n.Is("decorator") || n.Is("member_expression", "subscript_expression") && n.Field == "left" &&
		n.Parent.Is(kinds.Assignment...) && !strings.HasPrefix(strings.TrimPrefix(n.Text(), "module."), "exports")
}

func needs(s *lang.ErrorSite, i lang.Import) string {
	switch {
	case i.Item == "*":
		return s.Path + " exports it"
	case i.Name == "":
		return "it is there only for the code that it runs"
	case (i.Name == "React" || i.Name == "h") && s.Root.First("jsx_element", "jsx_self_closing_element") != nil:
		return "the file's JSX may be compiled to calls of it"
	}
	return ""
}
