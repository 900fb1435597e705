package cfamily

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// indirection adds or drops one level of pointer.
func indirection(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	const mismatch = `incompatible type for argument|cannot convert|invalid conversion`
	const same = "The same object is reached, in the form that its declared type asks for."
	n := s.Node()
	prefix := n.Is("&", "*") && n.Parent.Is("pointer_expression")
	switch {
	case n.Is("->") && s.Says(`invalid type argument of '->'|base operand of '->' has non-pointer`) != nil:
		return []lang.Proposal{lang.Propose("This is no pointer, so its member follows a dot.", s.Replace(n, ".")).Because(same)}
	case prefix && n.Is("*") && s.Says(`invalid type argument of unary '\*'|indirection requires pointer`) != nil:
		return []lang.Proposal{lang.Propose("This is no pointer, so there is nothing to follow.", s.Replace(n, "")).Because(same)}
	case prefix && s.Says(mismatch+`|lvalue required as unary '&'`) != nil:
		return []lang.Proposal{lang.Propose("This is one level of pointer off.", s.Replace(n, "")).Because(same)}
	case n.Is("identifier") && s.Says(mismatch+`|invalid initialization of reference`) != nil:
		// The error is about the whole value, and a prefix binds more tightly than an operator in it.
		for n.Parent.Start == n.Start && n.Parent.Is("field_expression", "subscript_expression", "call_expression") {
			n = n.Parent
		}
		if !n.Parent.Is("binary_expression", "conditional_expression", "update_expression") {
			return []lang.Proposal{
				s.Wrap(n, "&%s", "A pointer is wanted here.").Because(same),
				s.Wrap(n, "*%s", "A value is wanted here, not its pointer.").
					Despite(evidence.Invented, "The pointer may be null, or lead to more than one value."),
			}
		}
	}
	return nil
}

// assignedValue compares where a value is assigned to, and copies where an array is.
func assignedValue(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	sign := s.Node()
	statement, value := s.Statement(sign), sign.Sibling(1)
	switch {
	case !sign.Is("="):
	case s.Says(`assignment to expression with array type`) != nil && value.Is("string_literal", "identifier"):
		copied := s.Replace(sign.Parent, "strcpy(%s, %s)", sign.Sibling(-1).Text(), value.Text())
		return []lang.Proposal{lang.Propose("An array cannot be assigned, so the text is copied.", copied).
			Despite(evidence.Invented, "Nothing shows that the text fits the array.")}
	case s.Says(`lvalue required as left operand|expression is not assignable`) == nil:
	case !statement.Is("expression_statement"):
		return []lang.Proposal{lang.Propose("A value cannot be assigned to, so it is compared.", compared(s, sign)...).
			Because("The left side is no variable and the result is used, so only a comparison makes sense.")}
	default:
		left, right := string(s.Src[statement.Start:sign.Start]), string(s.Src[sign.End:statement.End])
		swapped := s.Replace(statement, "%s = %s;", strings.Trim(right, " \t;"), strings.TrimSpace(left))
		return []lang.Proposal{lang.Propose("The sides of the assignment have changed places.", swapped).
			Despite(evidence.Invented, "The edit overwrites a variable that the code only reads here.")}
	}
	return nil
}

// compared makes a comparison of an assignment. A side that has an operator on
// bits gets brackets, since "==" binds more tightly than those. It goes by
// tokens, as the grammar has no tree for an assignment to a value.
func compared(s *lang.ErrorSite, sign *tree.Node) patch.Patch {
	tokens := s.Pack.Syntax.Lexicon.Code(string(s.Src))
	at := slices.IndexFunc(tokens, func(t lex.Token) bool { return t.Start == sign.Start })
	edits := patch.Patch{s.Replace(sign, "==")}
	for _, step := range []int{-1, 1} {
		depth, end, onBits := 0, at, false
		for i := at + step; at >= 0 && i > 0 && i < len(tokens); i += step {
			t := tokens[i]
			if t.Is("(", "[", "{") {
				depth += step
			} else if t.Is(")", "]", "}") {
				depth -= step
			}
			if depth < 0 || depth == 0 && t.Is("&&", "||", "?", ":", ",", ";", "=", "return") {
				break
			}
			afterValue := tokens[i-1].Kind != lex.Mark || tokens[i-1].Is(")", "]")
			end, onBits = i, onBits || depth == 0 && afterValue && t.Is("&", "|", "^")
		}
		if onBits {
			from, to := tokens[min(at+step, end)].Start, tokens[max(at+step, end)].End()
			edits = append(edits, patch.Edit{File: s.Path, Start: from, End: to, Text: "(" + string(s.Src[from:to]) + ")"})
		}
	}
	return edits
}

// notAnInteger mends a float where only an integer will do.
func notAnInteger(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	operator := s.Node()
	left, right := operator.Sibling(-1), operator.Sibling(1)
	indexed := operator.Enclosing("subscript_expression", "array_declarator")
	switch {
	case operator.Is("^") && s.Says(`invalid operands to binary \^`) != nil:
		return []lang.Proposal{lang.Propose(`"^" is no power in C.`, power(s, left, right)).
			Because(`An operand is no integer, so "^" can only be meant as a power.`)}
	case operator.Is("%") && s.Says(`invalid operands to binary % .*(float|double)`) != nil:
		remainder := s.Replace(operator.Parent, "fmod(%s, %s)", left.Text(), right.Text())
		return []lang.Proposal{lang.Propose(`"%" takes only integers.`, remainder).
			Because("fmod is the same remainder, for numbers with a fraction.")}
	case indexed != nil && s.Says(`array subscript is not an integer|size of array .* non-integer`) != nil:
		return []lang.Proposal{
			s.Wrap(indexed.Part(-1), "(int)(%s)", "An index must be an integer.").Despite(evidence.Invented, lang.Converts),
		}
	}
	return nil
}

// power raises the last operand of one expression to the first of the next:
// its author took "^" to bind more tightly than any other operator, or a sign.
func power(s *lang.ErrorSite, base, exponent *tree.Node) patch.Edit {
	for base.Is("binary_expression") || base.Is("unary_expression") && base.Child("operator").Is("-", "+") {
		base = base.Part(-1)
	}
	for exponent.Is("binary_expression") {
		exponent = exponent.Child("left")
	}
	edit := patch.Edit{File: s.Path, Start: base.Start, End: exponent.End, Text: "pow(" + base.Text() + ", " + exponent.Text() + ")"}
	acts := base.First("call_expression", "update_expression", "assignment_expression") != nil
	if times := map[string]int{"2": 2, "3": 3}[exponent.Text()]; times > 0 && !acts {
		edit.Text = base.Text() + strings.Repeat("*"+base.Text(), times-1)
		for base.Parent.Is("unary_expression") {
			base = base.Parent
		}
		if base.Sibling(-1).Is("/", "%") {
			edit.Text = "(" + edit.Text + ")"
		}
	}
	return edit
}
