package python

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// convert mends a value of the wrong type: text for a number, a number for
// text, a float for an index or a view for a list.
func convert(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	proposals = slices.Concat(quotedNumbers(s), joinedNumbers(s))
	guess := func(nodes []*tree.Node, format, what string) {
		for _, n := range nodes {
			if n != nil && !n.Is("string", "integer", "float", "binary_operator") {
				proposals = append(proposals, s.Wrap(n, format, n.Text()+" must be "+what+".").Despite(evidence.Invented, lang.Converts))
			}
		}
	}
	switch {
	case s.Says(`can only concatenate str|Unsupported operand types for \+ \("str"`) != nil:
		guess(operands(s, "right"), "str(%s)", "text to be joined to text")
		guess(operands(s, "left"), "int(%s)", "a number")
	case s.Says(`(?i)(unsupported operand|not supported between).*\bstr\b|multiply sequence by non-int`) != nil:
		both := slices.Concat(operands(s, "right"), operands(s, "left"))
		guess(both, "int(%s)", "a number")
		guess(both, "float(%s)", "a number")
		guess(operands(s, "left"), "str(%s)", "text to be joined to text")
	case s.Says(`expected str instance, (int|float) found`) != nil:
		for _, n := range arguments(s, "join") {
			proposals = append(proposals, s.Wrap(n, "map(str, %s)", n.Text()+" must hold text to be joined.").
				Because("The code joins numbers into a text, and str() writes each in full."))
		}
	case s.Says(`expected str instance`) != nil:
		guess(arguments(s, "join"), "map(str, %s)", "texts to be joined")
	case s.Says(`\(\) takes exactly one argument \([2-9] given`) != nil:
		for _, call := range s.OnLine("call") {
			method, list := call.Child("function").Child("attribute").Text(), call.Child("arguments")
			if len(list.Parts()) > 1 && strings.Contains(s.Error.Message, method+"()") {
				proposals = append(proposals, s.Wrap(list, "(%s)", "The function takes its values together, as one tuple.").
					Despite(evidence.Invented, "The values may be meant one by one, and not as a tuple."))
			}
		}
	case s.Says(`'float' object cannot be interpreted as an integer|indices must be integers.* not float|slice indices must be`) != nil:
		proposals = append(proposals, floorDivisions(s)...)
	case s.Says(`'str' object cannot be interpreted as an integer`) != nil:
		guess(arguments(s, ""), "int(%s)", "a number")
	case s.Says(`'int' object is not iterable`) != nil:
		for _, loop := range s.OnLine("for_statement", "for_in_clause") {
			count := loop.Child("right")
			proposals = append(proposals, s.Wrap(count, "range(%s)", count.Text()+" is a count, and a loop needs its range.").
				Because("The code loops over a length, which can only mean its indexes.").
				Unless(count.Child("function").Text() != "len", evidence.Symptom, count.Text()+" may be meant to hold several values."))
		}
	case s.Says(`'(dict_\w+|map|filter|zip|generator)'.*(not subscriptable|has no len)`) != nil:
		views := arguments(s, "len")
		for _, n := range s.OnLine("subscript") {
			views = append(views, n.Child("value"))
		}
		for _, n := range views {
			proposals = append(proposals, s.Wrap(n, "list(%s)", n.Text()+" must be a list to be indexed or counted.").
				Because("The list has the same items in the same order.").
				Unless(!n.Is("call") && s.Says(`'dict_`) == nil, evidence.Invented,
					"The edit uses up an iterator that other code may read."))
		}
	case s.Says(`bytes-like object is required, not 'str'|must be encoded before`) != nil:
		guess(arguments(s, ""), "%s.encode()", "bytes")
	case s.Says(`must be str, not \w+|expected string or bytes-like object, got '[^N]`) != nil:
		guess(arguments(s, ""), "str(%s)", "text")
	}
	return append(proposals, annotations(s)...)
}

// quotedNumbers takes the quotes off a number, on the error's line or where one of its variables is declared.
func quotedNumbers(s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`\bstr\b`) == nil || s.Says(`\b(int|integer|integers|float)\b`) == nil {
		return nil
	}
	for _, n := range s.OnLine("string", "identifier") {
		if n.Is("identifier") {
			n = s.Value(n)
		}
		declared := n.Line() == s.Error.Line && slices.Contains([]string{"assignment", "return-value", "arg-type"}, s.Error.Code)
		if number := lang.Unquoted(n); number != "" {
			proposals = append(proposals, lang.Propose(n.Text()+" should be a number.", s.Replace(n, "%s", number)).
				Because(lang.SameLiteral).
				Unless(!declared, evidence.Invented, n.Text()+" may be meant as text."))
		}
	}
	return proposals
}

// joinedNumbers makes text of a number that is joined to written text, and to nothing else.
func joinedNumbers(s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`concatenate str \(not "(int|float)"|for \+: '(int|float)' and 'str'|for \+ \("str" and "(int|float)"`) == nil {
		return nil
	}
	isText := func(n *tree.Node) bool { return n.Is("string") && lang.Unquoted(n) == "" }
	isSum := func(n *tree.Node) bool { return n.Is("binary_operator") && n.Child("operator").Is("+") }
	for _, sum := range slices.DeleteFunc(s.OnLine("binary_operator"), func(n *tree.Node) bool { return !isSum(n) }) {
		left, right := sum.Child("left"), sum.Child("right")
		before, number := left, right
		if isSum(left) {
			before = left.Child("right")
		} else if isText(right) {
			before, number = right, left
		}
		// In "a" + b + c, the sum of b and c may be meant.
		followed := number == right && isSum(sum.Parent) && !isText(sum.Parent.Child("right"))
		if isText(before) && !number.Is("string") && !followed {
			proposals = append(proposals, s.Wrap(number, "str(%s)", number.Text()+" must be text to be joined to text.").
				Because(lang.JoinedNumber))
		}
	}
	return proposals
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
		proposals = append(proposals, s.Retype(annotation, m[1], m[2]))
	}
	plain := []string{"int", "float", "str"}
	for _, value := range values {
		if value != nil && slices.Contains(plain, m[1]) && slices.Contains(plain, m[2]) {
			proposals = append(proposals, s.Wrap(value, m[2]+"(%s)", value.Text()+" must be "+m[2]+".").
				Despite(evidence.Invented, lang.Converts))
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
		proposals = append(proposals, lang.Propose("An index or a count needs // for its division.", s.Replace(sign, "//")).
			Despite(evidence.Invented, "The edit rounds down, and rounding up may be meant."))
	}
	return proposals
}
