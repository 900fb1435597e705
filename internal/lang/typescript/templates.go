package typescript

import (
	"context"
	"regexp"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "newer-edition", Repair: newerEdition, On: []diag.Kind{diag.Setting, diag.Type, diag.Undefined},
			Doc: "Raises `target` or `lib` in `tsconfig.json`."},
		{Name: "missing-new", Repair: missingNew, On: []diag.Kind{diag.Type, diag.Crash},
			Doc: "Constructs a class that is called."},
		{Name: "called-or-not", Repair: calledOrNot, On: []diag.Kind{diag.Type, diag.Member, diag.Crash, diag.Assertion},
			Doc: "Adds or drops the brackets of a call."},
		{Name: "type-only-import", Repair: typeOnlyImport, On: []diag.Kind{diag.Type},
			Doc: "Marks an imported type with `type`."},
		{Name: "convert", Repair: convert, On: []diag.Kind{diag.Type},
			Doc: "Converts a value of the wrong type, or corrects its annotation."},
		{Name: "first-entry", Repair: firstEntry, On: []diag.Kind{diag.Crash},
			Doc: "Starts a list that is pushed to before it exists."},
		{Name: "null-access", Repair: optionalAccess, On: []diag.Kind{diag.Type, diag.Crash},
			Doc: "Reads through a value that may be absent."},
	},
	Statement: "expression_statement",
	Receiver:  receiver,
	Await:     "await_expression",
	Self:      "this.",
	Constant:  regexp.MustCompile(`Assignment to constant|because it is a constant|' is constant`),
	Variable:  map[string]string{"const": "let "},
}

func receiver(f *lang.File, name *tree.Node) string {
	// An arrow function has the "this" of what is around it, and any other function its own.
	method := f.Function(name)
	for method.Is("arrow_function") {
		method = f.Function(method.Parent)
	}
	isStatic := func(member *tree.Node) bool {
		return slices.ContainsFunc(member.Children, func(n *tree.Node) bool { return n.Is("static") })
	}
	if !method.Is("method_definition") || !method.Parent.Is("class_body") || isStatic(method) {
		return ""
	}
	for _, n := range f.Uses(name.Text(), method.Parent) {
		isAssigned := n.Sibling(-2).Is("this") && n.Parent.Field == "left"
		isDeclared := n.Parent.Parent == method.Parent && !isStatic(n.Parent) || n.Sibling(-1).Is("accessibility_modifier", "readonly")
		if n != name && (isAssigned || isDeclared) {
			return "this"
		}
	}
	return ""
}

// typeOnlyImport marks an imported type, as verbatimModuleSyntax wants.
func typeOnlyImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	specifier := s.Node().Enclosing("import_specifier", "export_specifier")
	if specifier == nil || s.Error.Code != "TS1484" && s.Error.Code != "TS1205" {
		return nil
	}
	return []lang.Proposal{lang.Propose(specifier.Text()+" is only a type.", s.Before(specifier, "type ")).
		Because("A type does not exist at run time, and the module is still loaded.")}
}
