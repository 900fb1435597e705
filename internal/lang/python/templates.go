package python

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "missing-self-parameter", Repair: missingSelfParameter, On: []diag.Kind{diag.Undefined, diag.Type, diag.Crash},
			Doc: "Gives a method its `self`."},
		{Name: "annotation-cycle", Repair: annotationCycle, On: []diag.Kind{diag.Export},
			Doc: "Moves an import that closes a cycle under `TYPE_CHECKING`, if only annotations need it."},
		{Name: "missing-annotation", Repair: missingAnnotation, On: []diag.Kind{diag.Type, diag.Lint},
			Doc: "Writes the type that mypy infers, or that a literal has."},
		{Name: "mutable-default", Repair: mutableDefault, On: []diag.Kind{diag.Lint, diag.Crash, diag.Assertion},
			Doc: "Gives each call or instance a default of its own."},
		{Name: "narrow-optional", Repair: narrowOptional, On: []diag.Kind{diag.Type, diag.Member},
			Doc: "Raises an error where a value is `None` and the code would fail on it."},
		{Name: "misspelled-key", Repair: wrongKey, On: []diag.Kind{diag.Crash},
			Doc: "Respells a key of a dict."},
		{Name: "misspelled-keyword", Repair: wrongKeyword, On: []diag.Kind{diag.Type, diag.Crash},
			Doc: "Respells a keyword argument."},
		{Name: "called-or-not", Repair: calledOrNot, On: []diag.Kind{diag.Type, diag.Member, diag.Crash},
			Doc: "Adds or drops the brackets of a call."},
		{Name: "convert", Repair: convert, On: []diag.Kind{diag.Type, diag.Crash},
			Doc: "Converts a value of the wrong type."},
		{Name: "lost-comma", Repair: lostComma, On: []diag.Kind{diag.Assertion, diag.Crash},
			Doc: "Parts two strings of a list that Python has joined."},
		{Name: "first-entry", Repair: firstEntry, On: []diag.Kind{diag.Crash},
			Doc: "Starts an entry of a dict that is added to before it exists."},
		{Name: "null-access", Repair: guardNone, On: []diag.Kind{diag.Crash},
			Doc: "Passes a `None` on."},
	},
	Statement: "expression_statement",
	Receiver:  receiver,
	Await:     "await",
	Self:      "self.",
}

func receiver(f *lang.File, name *tree.Node) string {
	class, method := name.Enclosing("class_definition"), f.Function(name)
	if first := method.Child("parameters").Part(0).Text(); method == nil || first == "cls" ||
		first != "self" && method.Parent.Is("decorated_definition") {
		return ""
	}
	for _, n := range f.Uses(name.Text(), class) {
		if n.Field == "attribute" && n.Sibling(-2).Text() == "self" || n.Parent.Is("function_definition") && n.Field == "name" ||
			n.Field == "left" && f.Function(n) == nil {
			return "self"
		}
	}
	return ""
}

func narrowOptional(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	var value *tree.Node
	if m := s.Says(`^Item "None" .* attribute "(\w+)"|^"(\w+)" is not a known attribute of "None"`); m != nil {
		for _, attribute := range s.OnLine("attribute") {
			if attribute.Child("attribute").Text() == m[1]+m[2] {
				value = attribute.Child("object")
			}
		}
	} else if m := s.Says(`^Argument (\d+) to "(\w+)".* type "(?:[^"]* \| None|Optional\[[^"]*)"; expected`); m != nil {
		s.Error.Name = m[2]
		value = s.CallOf(s.Named()).Child("arguments").Part(lang.Number(m[1]) - 1)
	} else if returns := s.OnLine("return_statement"); s.Says(`^Incompatible return value type \(got "[^"]* \| None"`) != nil &&
		returns != nil {
		value = returns[0].Part(0)
	}
	if value.Enclosing("for_in_clause", "list_comprehension", "generator_expression", "dictionary_comprehension",
		"set_comprehension") != nil {
		return nil
	}
	return s.Narrow(value, "if %[1]s is None:\n    raise TypeError(\"%[1]s is None\")", "%s = %s")
}

var oneWord = regexp.MustCompile(`^["']\w+["']$`)

// lostComma parts two strings of a list, in the error's file or one that mentions a function of its line.
func lostComma(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	files := []*lang.File{s.File}
	for _, call := range s.OnLine("call") {
		function := call.Child("function")
		files = slices.AppendSeq(files, s.Mentioning("def "+cmp.Or(function.Child("attribute"), function).Text()+"("))
	}
	for _, f := range files {
		for joined := range f.Root.All("concatenated_string") {
			list := joined.Parent
			if !list.Is("list", "tuple", "set") || len(joined.Parts()) != 2 || len(list.Parts()) < 2 || s.Pack.IsTest(f.Path) {
				continue
			}
			unlike := slices.ContainsFunc(append(joined.Parts(), list.Parts()...), func(n *tree.Node) bool {
				return n != joined && !oneWord.MatchString(n.Text())
			})
			proposals = append(proposals, lang.Propose("Two strings of a list have no comma between them.", f.After(joined.Part(0), ",")).
				Because("Every item of the list is one word, and so is each of the two.").
				Unless(unlike, evidence.AsMeant, "A long string is often written in two parts on purpose."))
		}
	}
	return proposals
}
