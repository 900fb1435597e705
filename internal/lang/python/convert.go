package python

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// convert mends a value of the wrong type: text for a number, a number for
// text, a float for an index or a view for a list.
func convert(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`\bstr\b`) != nil && s.Says(`\b(int|integer|integers|float)\b`) != nil {
		for _, n := range s.OnLine("string", "identifier") {
			if n.Is("identifier") {
				n = s.Value(n)
			}
			if number := lang.Unquoted(n); number != "" {
				proposals = append(proposals, lang.Propose(n.Text()+" should be a number.", s.Replace(n, "%s", number)))
			}
		}
	}
	wrap := func(nodes []*tree.Node, format, why string) {
		for _, n := range nodes {
			if n != nil && !n.Is("string", "integer", "float", "binary_operator") {
				proposals = append(proposals, s.Wrap(n, format, n.Text()+why))
			}
		}
	}
	switch {
	case s.Says(`can only concatenate str|Unsupported operand types for \+ \("str"`) != nil:
		wrap(operands(s, "right"), "str(%s)", " must be text to be joined to text.")
		wrap(operands(s, "left"), "int(%s)", " must be a number.")
	case s.Says(`(?i)(unsupported operand|not supported between).*\bstr\b|multiply sequence by non-int`) != nil:
		both := slices.Concat(operands(s, "right"), operands(s, "left"))
		wrap(both, "int(%s)", " must be a number.")
		wrap(both, "float(%s)", " must be a number.")
		wrap(operands(s, "left"), "str(%s)", " must be text to be joined to text.")
	case s.Says(`expected str instance`) != nil:
		wrap(arguments(s, "join"), "map(str, %s)", " must hold text to be joined.")
	case s.Says(`\(\) takes exactly one argument \([2-9] given`) != nil:
		for _, call := range s.OnLine("call") {
			if list := call.Child("arguments"); len(list.Parts()) > 1 && strings.Contains(s.Error.Message, call.Child("function").Child("attribute").Text()+"()") {
				proposals = append(proposals, s.Wrap(list, "(%s)", "The function takes its values together, as one tuple."))
			}
		}
	case s.Says(`'float' object cannot be interpreted as an integer|indices must be integers.* not float|slice indices must be`) != nil:
		proposals = append(proposals, floorDivisions(s)...)
	case s.Says(`'str' object cannot be interpreted as an integer`) != nil:
		wrap(arguments(s, ""), "int(%s)", " must be a number.")
	case s.Says(`'int' object is not iterable`) != nil:
		for _, loop := range s.OnLine("for_statement", "for_in_clause") {
			wrap([]*tree.Node{loop.Child("right")}, "range(%s)", " is a count, and a loop needs its range.")
		}
	case s.Says(`'(dict_\w+|map|filter|zip|generator)'.*(not subscriptable|has no len)`) != nil:
		for _, n := range s.OnLine("subscript") {
			wrap([]*tree.Node{n.Child("value")}, "list(%s)", " must be a list to be indexed.")
		}
		wrap(arguments(s, "len"), "list(%s)", " must be a list to be counted.")
	case s.Says(`bytes-like object is required, not 'str'|must be encoded before`) != nil:
		wrap(arguments(s, ""), "%s.encode()", " must be bytes.")
	case s.Says(`must be str, not \w+|expected string or bytes-like object, got '[^N]`) != nil:
		wrap(arguments(s, ""), "str(%s)", " must be text.")
	}
	return append(proposals, annotations(s)...)
}

// annotations follows mypy: it converts a value, or else corrects the annotation that it does not fit.
func annotations(s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`(?:expression has type|got|has incompatible type) "([^"]+)"[,;] (?:variable has type|expected) "([^"]+)"`)
	if m == nil {
		return nil
	}
	statement := s.Statement(s.Node())
	annotation, values := statement.Part(0).Child("type"), []*tree.Node{statement.Part(0).Child("right")}
	switch s.Error.Code {
	case "return-value":
		annotation, values = s.Function(statement).Child("return_type"), statement.Parts()
	case "arg-type":
		annotation, values = nil, arguments(s, "")
	}
	if annotation != nil {
		proposals = append(proposals, lang.Propose("The value is "+m[1]+", and the annotation says "+m[2]+".", s.Replace(annotation, "%s", m[1])))
	}
	for _, value := range values {
		if value != nil && slices.Contains([]string{"int", "float", "str"}, m[2]) && slices.Contains([]string{"int", "float", "str"}, m[1]) {
			proposals = append(proposals, s.Wrap(value, m[2]+"(%s)", value.Text()+" must be "+m[2]+"."))
		}
	}
	return proposals
}

// operands returns one side of each operation on the line.
func operands(s *lang.ErrorSite, side string) (nodes []*tree.Node) {
	for _, n := range s.OnLine("binary_operator", "augmented_assignment", "comparison_operator") {
		if side == "right" {
			nodes = append(nodes, n.Part(-1))
		} else if !n.Is("augmented_assignment") {
			nodes = append(nodes, n.Part(0))
		}
	}
	return nodes
}

// arguments returns those of each call on the line whose function ends in a name.
func arguments(s *lang.ErrorSite, name string) (nodes []*tree.Node) {
	for _, call := range s.OnLine("call") {
		if list := call.Child("arguments"); strings.HasSuffix(call.Child("function").Text(), name) && list.Is("argument_list") {
			nodes = append(nodes, slices.DeleteFunc(list.Parts(), func(n *tree.Node) bool { return n.Is("keyword_argument") })...)
		}
	}
	return nodes
}

func floorDivisions(s *lang.ErrorSite) (proposals []lang.Proposal) {
	signs := s.OnLine("/")
	for _, n := range s.OnLine("identifier") {
		signs = slices.AppendSeq(signs, s.Value(n).All("/"))
	}
	for _, sign := range signs {
		proposals = append(proposals, lang.Propose("An index or a count needs // for its division.", s.Replace(sign, "//")))
	}
	return proposals
}
