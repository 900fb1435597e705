package golang

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var isNumeric = regexp.MustCompile(`^(untyped )?(u?int\d*|float\d*|byte|rune|time\.Duration)$`).MatchString

// convert mends a value of the wrong type.
func convert(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if m := s.Says(`^cannot use (.+) \((?:(untyped \w+) constant.*?|.*? type (.+?))\) as (.+?) value`); m != nil {
		value := s.Spelling(strings.TrimPrefix(m[1], "1st function result"))
		if calls := s.OnLine("call_expression"); value == nil && len(calls) > 0 {
			value = calls[0]
		}
		if hasSeveralResults(s, value) {
			return convertResult(s, value, m[2]+m[3], m[4])
		}
		return conversions(s, s.Spelling(m[1]), m[2]+m[3], m[4])
	}
	m := s.Says(`^invalid operation: .*\(mismatched types (.+) and (.+)\)`)
	operations := s.OnLine("binary_expression", "assignment_statement")
	if m == nil || len(operations) == 0 {
		return nil
	}
	left, right := operations[0].Child("left"), operations[0].Child("right")
	toRight, toLeft := conversions(s, left, m[1], m[2]), conversions(s, right, m[2], m[1])
	switch {
	case operations[0].Is("assignment_statement"):
		return toLeft
	case widens(m[1], m[2]) || m[2] == "string" || m[2] == "time.Duration" || lang.Unquoted(left) != "":
		return append(toRight, toLeft...)
	}
	return append(toLeft, toRight...)
}

var shortNames = strings.NewReplacer("byte", "u8", "rune", "i32", "uint", "u", "int", "i", "float", "f")

// widens reports whether one numeric type holds every value of another.
func widens(from, to string) bool {
	short := func(kind string) string {
		if kind = shortNames.Replace(kind); kind == "i" || kind == "u" {
			return kind + "size"
		}
		return kind
	}
	return lang.Widens(short(from), short(to))
}

func conversions(s *lang.ErrorSite, value *tree.Node, got, want string) []lang.Proposal {
	if want == "untyped string" {
		want = "string"
	}
	if value == nil || strings.HasPrefix(want, "untyped") {
		return nil
	}
	why := value.Text() + " is " + got + ", and must be " + want + "."
	if value.Is("call_expression") && value.Child("function").Text() == got && isNumeric(got) && isNumeric(want) {
		const objection = "The conversion that is there may be meant to cut the value."
		return []lang.Proposal{
			lang.Propose(why, s.Replace(value, "%s", s.Operand(value.Child("arguments").Part(0)))).Despite(evidence.AsMeant, objection),
			lang.Propose(why, s.Replace(value.Child("function"), "%s", want)).Despite(evidence.AsMeant, objection),
		}
	}
	if text := asLiteral(value, got, want); text != "" {
		ambiguous := value.Parent.Is("binary_expression") && value.Parent.Child("operator").Is("+")
		return []lang.Proposal{lang.Propose(why, s.Replace(value, "%s", text)).Because(lang.SameLiteral).
			Unless(ambiguous, evidence.Rival, "Either a sum or a joined text may be meant.")}
	}
	if want == "*"+got && strings.HasPrefix(value.Text(), "*") || got == "*"+want && strings.HasPrefix(value.Text(), "&") {
		return []lang.Proposal{lang.Propose(why, s.Replace(value, "%s", value.Text()[1:])).Because(sameVariable)}
	}
	format, witness := conversion(s, value, got, want)
	if format == "" {
		return nil
	}
	p := s.Wrap(value, format, why)
	if format == "&%s" { // what has an address binds tightly enough
		p = lang.Propose(why, s.Before(value, "&"))
	}
	return []lang.Proposal{p.Because(witness).Unless(witness == "", evidence.Invented, lang.Converts)}
}

const sameVariable = "The same variable is passed, in the form that the declared type asks for."

// asLiteral returns a literal as one of another type, or "".
func asLiteral(value *tree.Node, got, want string) string {
	inner := strings.Trim(value.Text(), `"'`)
	switch {
	case isNumeric(want) && want != "byte" && want != "rune" && want != "time.Duration" && lang.Unquoted(value) != "":
		return inner
	case value.Is("interpreted_string_literal") && (want == "byte" || want == "rune") && len(inner) <= 2:
		return "'" + inner + "'"
	case value.Is("rune_literal", "int_literal") && want == "string" && strings.HasPrefix(got, "untyped"):
		return `"` + inner + `"`
	}
	return ""
}

// conversion returns the format that converts a value, if there is one, and why it keeps the value, if it does.
func conversion(s *lang.ErrorSite, value *tree.Node, got, want string) (format, witness string) {
	const sameBytes = "The conversion keeps every byte."
	when := func(holds bool, sentence string) string {
		if holds {
			return sentence
		}
		return ""
	}
	other := value.Parent.Part(0) // the other operand, if it is one
	if other == value {
		other = value.Parent.Part(-1)
	}
	switch {
	case want == "*"+got || s.Says(`pointer receiver`) != nil:
		return "&%s", when(!s.Declared(value.First("identifier").Text(), value).By.Is("range_clause"), sameVariable)
	case got == "*"+want:
		return "*%s", ""
	case got == "[]"+want && value.Parent.Is("argument_list"):
		return "%s...", "The function takes these values one by one, and gets them all."
	case strings.HasPrefix(got, "func()"):
		return "%s()", "The code uses " + value.Text() + " as the value that it returns."
	case want == "string" && got == "error":
		return "%s.Error()", ""
	case want == "string" && strings.Contains(got, "."):
		return "%s.String()", when(strings.HasSuffix(got, "bytes.Buffer") || strings.HasSuffix(got, "strings.Builder"), sameBytes)
	case want == "[]byte" && strings.HasSuffix(got, "Buffer"):
		return "%s.Bytes()", sameBytes
	case want == "string" && isNumeric(got) && got != "rune" && got != "byte": // string(65) would compile, and give "A"
		joined := value.Parent.Is("binary_expression") && value.Parent.Child("operator").Is("+") && lang.Unquoted(other) == "" &&
			other.Is("interpreted_string_literal") &&
			(!value.Parent.Parent.Is("binary_expression") || value.Parent.Sibling(2).Is("interpreted_string_literal"))
		if got == "int" {
			return "strconv.Itoa(%s)", when(joined, lang.JoinedNumber)
		}
		return "fmt.Sprint(%s)", when(joined, lang.JoinedNumber)
	case got == "string" && isNumeric(want) || strings.HasPrefix(got, "untyped") || strings.ContainsAny(want, "*( "):
		return "", ""
	case got == "string" && want == "[]byte" || got == "[]byte" && want == "string":
		return want + "(%s)", sameBytes
	case want == "time.Duration":
		scaled := value.Parent.Child("operator").Is("*") && other.Child("operand").Text() == "time"
		return want + "(%s)", when(scaled, "The number is multiplied by its unit, and keeps its value.")
	}
	// A division or an overflow would still happen in the old type.
	computes := value.First("binary_expression") != nil
	return want + "(%s)", when(widens(got, want) && !computes, want+" holds the value as "+got+" does.")
}
