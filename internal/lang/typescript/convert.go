package typescript

import (
	"cmp"
	"context"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// convert mends a value that does not fit its type. A literal is rewritten.
// Otherwise a declaration that disagrees with its own value is corrected, or
// else the value is converted.
func convert(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`^(?:Argument of type|Type) '(.+?)' is not assignable to (?:parameter of )?type '(.+?)'\.|` +
		`types '(\w+)' and '(\w+)' have no overlap|^Operator .* types '(\w+)' and '(\w+)'|(arithmetic) operation`)
	if m == nil {
		return nil
	}
	got, want, values := m[1], strings.TrimSuffix(m[2], " | undefined"), []*tree.Node{blamed(s)}
	if operations := s.OnLine("binary_expression"); got == "" && len(operations) > 0 {
		got, want, values = "string", "number", []*tree.Node{operations[0].Child("right"), operations[0].Child("left")}
	}
	for _, value := range values {
		proposals = append(proposals, literal(s, value, want, m[1] != "")...)
	}
	nameable := !strings.ContainsAny(got, `{"`) && !strings.Contains(got, "undefined") && !strings.Contains(got, "Promise")
	if annotation := annotationOf(s); annotation != nil && len(proposals) == 0 && m[1] != "" && nameable {
		proposals = append(proposals, s.Retype(annotation, got, want))
	}
	format := map[[2]string]string{
		{"string", "number"}: "Number(%s)", {"number", "string"}: "String(%s)", {"boolean", "string"}: "String(%s)",
		{got, got + "[]"}: "[%s]",
	}[[2]string{got, want}]
	for _, value := range values {
		if format != "" && value != nil && !value.Is("number") && (!value.Is("string") || want != "number") {
			proposals = append(proposals, s.Wrap(value, format, value.Text()+" must be "+want+".").
				Despite(evidence.Invented, lang.Converts))
		}
	}
	return proposals
}

// literal rewrites a value, or the one that a variable is declared with, as a literal of another type.
// declared is true if a declared type asks for that, and not just an operator.
func literal(s *lang.ErrorSite, value *tree.Node, want string, declared bool) []lang.Proposal {
	if value.Is("identifier") {
		value, declared = s.Value(value), false
	}
	text, with := strings.Trim(value.Text(), `"'`), ""
	switch {
	case strings.Contains(want, "number") && lang.Unquoted(value) != "",
		want == "boolean" && value.Is("string") && (text == "true" || text == "false"):
		with = text
	case want == "string" && value.Is("number"):
		with = `"` + text + `"`
	default:
		return nil
	}
	return []lang.Proposal{lang.Propose(value.Text()+" should be a "+want+".", s.Replace(value, "%s", with)).
		Because(lang.SameLiteral).
		Unless(!declared, evidence.Invented, "Other code may rely on "+value.Text()+" as it is written.")}
}

// blamed returns the expression whose type is wrong. tsc points at the name
// that receives it, at "return", or at the start of an argument.
func blamed(s *lang.ErrorSite) *tree.Node {
	n := s.Node()
	receivers := []string{
		"variable_declarator", "pair", "assignment_expression", "return_statement", "required_parameter", "optional_parameter",
	}
	for n.Parent != nil && n.Parent.Start == n.Start && !n.Is(receivers...) && !n.Parent.Is("expression_statement", "program") {
		n = n.Parent
	}
	if n.Is("return_statement") {
		return n.Part(0)
	}
	if value := n.Parent.Child("value"); n.Field == "name" && value != nil {
		return value
	}
	if value := n.Child("value"); value != nil || n.Is("assignment_expression") {
		return cmp.Or(value, n.Child("right"))
	}
	return n
}

// annotationOf returns the type that is written for the variable or the result at fault, or nil.
func annotationOf(s *lang.ErrorSite) *tree.Node {
	n := s.Node()
	if n.Is("return") {
		function := s.Function(n)
		if lang.IsAsync(function) {
			return function.Child("return_type").First("type_arguments").Part(0)
		}
		return function.Child("return_type").Part(0)
	}
	if n.Field == "name" {
		return n.Parent.Child("type").Part(0)
	}
	return nil
}
