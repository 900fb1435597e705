package cfamily

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

// indirection adds or drops one level of pointer.
func indirection(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	n := s.Node()
	switch {
	case s.Says(`invalid type argument of '->'|base operand of '->' has non-pointer`) != nil && n.Is("->"):
		proposals = append(proposals, lang.Propose("This is no pointer, so its member follows a dot.", s.Replace(n, ".")))
	case s.Says(`invalid type argument of unary '\*'|indirection requires pointer`) != nil && n.Is("*"):
		proposals = append(proposals, lang.Propose("This is no pointer, so there is nothing to follow.", s.Replace(n, "")))
	case s.Says(`incompatible type for argument|cannot convert|invalid conversion|invalid initialization of reference`) != nil && n.Is("identifier"):
		proposals = append(proposals, s.Wrap(n, "&%s", "A pointer is wanted here."), s.Wrap(n, "*%s", "A value is wanted here, not its pointer."))
	case s.Says(`incompatible type for argument|cannot convert|invalid conversion|lvalue required as unary '&'`) != nil && n.Is("&", "*"):
		proposals = append(proposals, lang.Propose("This is one level of pointer off.", s.Replace(n, "")))
	}
	return proposals
}

// assignedValue compares where a value is assigned to, and copies where an array is.
func assignedValue(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	sign := s.Node()
	if s.Says(`lvalue required as left operand|expression is not assignable`) != nil && sign.Is("=") {
		p := lang.Propose("A value cannot be assigned to, so it is compared.", s.Replace(sign, "=="))
		if statement := s.Statement(sign); !statement.Is("expression_statement") {
			return []lang.Proposal{p}
		} else if left, right, ok := strings.Cut(strings.TrimSuffix(statement.Text(), ";"), "="); ok {
			return []lang.Proposal{lang.Guess("The sides of the assignment have changed places.", s.Replace(statement, "%s = %s;", strings.TrimSpace(right), strings.TrimSpace(left)))}
		}
	}
	if value := sign.Sibling(1); s.Says(`assignment to expression with array type`) != nil && value.Is("string_literal", "identifier") {
		proposals = append(proposals, lang.Guess("An array cannot be assigned, so the text is copied.", s.Replace(sign.Parent, "strcpy(%s, %s)", sign.Sibling(-1).Text(), value.Text())))
	}
	return proposals
}

// lostProduct multiplies where a number is called, as in 2(a + b).
func lostProduct(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`called object .*is not a function|cannot be used as a function`) == nil {
		return nil
	}
	for _, call := range s.OnLine("call_expression") {
		arguments, d := call.Child("arguments"), s.Declared(call.Child("function").Text(), call)
		if d.Name.Up().Is("array_declarator", "pointer_declarator") {
			proposals = append(proposals, lang.Propose("An array is indexed with square brackets.", s.Replace(arguments, "[%s]", arguments.Part(0).Text())))
		} else if d.Name != nil || !call.Child("function").Is("identifier") {
			proposals = append(proposals, lang.Propose(`A product needs its "*".`, s.Before(arguments, "*")))
		}
	}
	return proposals
}

// notAnInteger mends a float where only an integer will do.
func notAnInteger(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	operator := s.Node()
	left, right := operator.Sibling(-1), operator.Sibling(1)
	switch {
	case s.Says(`invalid operands to binary \^`) != nil && operator.Is("^"):
		// It binds less tightly than its author thought.
		for left.Is("binary_expression") {
			left = left.Child("right")
		}
		for right.Is("binary_expression") {
			right = right.Child("left")
		}
		edit := patch.Edit{File: s.Path, Start: left.Start, End: right.End, Text: "pow(" + left.Text() + ", " + right.Text() + ")"}
		if times := lang.Number(right.Text()); times == 2 || times == 3 {
			edit.Text = left.Text() + strings.Repeat("*"+left.Text(), times-1)
		}
		return []lang.Proposal{lang.Propose(`"^" is no power in C.`, edit)}
	case s.Says(`invalid operands to binary % .*(float|double)`) != nil && operator.Is("%"):
		return []lang.Proposal{lang.Propose(`"%" takes only integers.`, s.Replace(operator.Parent, "fmod(%s, %s)", left.Text(), right.Text()))}
	case s.Says(`array subscript is not an integer|size of array .* non-integer`) != nil && operator.Enclosing("subscript_expression", "array_declarator") != nil:
		index := operator.Enclosing("subscript_expression", "array_declarator").Part(-1)
		return []lang.Proposal{lang.Guess("An index must be an integer.", s.Replace(index, "(int)(%s)", index.Text()))}
	}
	return nil
}
