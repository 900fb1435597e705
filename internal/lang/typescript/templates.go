package typescript

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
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
		{Name: "import-extension", Repair: importExtensions, On: []diag.Kind{diag.Type, diag.Module},
			Doc: "Gives the relative imports of ES modules their file names."},
		{Name: "commonjs-in-module", Repair: commonJSInModule, On: []diag.Kind{diag.Undefined},
			Doc: "Rewrites `__dirname`, `__filename`, `require` and `module.exports` for an ES module."},
		{Name: "default-or-named", Repair: defaultOrNamed, On: []diag.Kind{diag.Export, diag.Type},
			Doc: "Imports a name in the form in which it is exported."},
		{Name: "type-only-import", Repair: typeOnlyImport, On: []diag.Kind{diag.Type, diag.Export, diag.Crash},
			Doc: "Marks an imported type with `type`, also to break a cycle, or takes that mark off a value."},
		{Name: "missing-annotation", Repair: resultAnnotation, On: []diag.Kind{diag.Lint},
			Doc: "Writes the result type that the compiler infers."},
		{Name: "caught-value", Repair: caughtValue, On: []diag.Kind{diag.Type, diag.Member},
			Doc: "Narrows what a `catch` has, which may be no `Error`."},
		{Name: "narrow-optional", Repair: narrowOptional, On: []diag.Kind{diag.Type},
			Doc: "Throws where a value is absent and the code would fail on it."},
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
