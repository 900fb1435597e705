package golang

import (
	"context"
	"regexp"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var isNumeric = regexp.MustCompile(`^(untyped )?(u?int\d*|float\d*|byte|rune|time\.Duration)$`).MatchString

// convert mends a value of the wrong type.
func convert(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if m := s.Says(`^cannot use (.+) \((?:(untyped \w+) constant.*?|.*? type (.+?))\) as (.+?) value`); m != nil {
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
	case rank(m[2]) > rank(m[1]) || lang.Unquoted(left) != "":
		return append(toRight, toLeft...)
	}
	return append(toLeft, toRight...)
}

// rank orders types by how little is lost in converting to them.
func rank(kind string) int {
	for i, part := range []string{"8", "byte", "16", "32", "rune", "int64", "Duration", "float32", "float64", "string"} {
		if strings.HasSuffix(kind, part) && (part != "32" || kind != "float32") {
			return 2 * i
		}
	}
	return 9
}

func conversions(s *lang.ErrorSite, value *tree.Node, got, want string) []lang.Proposal {
	if want == "untyped string" {
		want = "string"
	}
	format := ""
	switch {
	case value == nil || strings.HasPrefix(want, "untyped"):
	case value.Is("call_expression") && value.Child("function").Text() == got && isNumeric(got) && isNumeric(want):
		inner := value.Child("arguments").Part(0).Text()
		why := inner + " is converted to " + got + ", and must be " + want + "."
		return []lang.Proposal{lang.Propose(why, s.Replace(value, "%s", inner)), lang.Propose(why, s.Replace(value.Child("function"), "%s", want))}
	case isNumeric(want) && lang.Unquoted(value) != "":
		return []lang.Proposal{lang.Propose(value.Text()+" should be a number.", s.Replace(value, "%s", lang.Unquoted(value)))}
	case got == "untyped string" && (want == "byte" || want == "rune") && len(value.Text()) <= 4:
		return []lang.Proposal{lang.Propose(value.Text()+" should be a character.", s.Replace(value, "'%s'", strings.Trim(value.Text(), `"`)))}
	case got == "untyped rune" && want == "string":
		return []lang.Proposal{lang.Propose(value.Text()+" should be a string.", s.Replace(value, `"%s"`, strings.Trim(value.Text(), `'`)))}
	case want == "*"+got && strings.HasPrefix(value.Text(), "*"), got == "*"+want && strings.HasPrefix(value.Text(), "&"):
		return []lang.Proposal{lang.Propose(value.Text()+" must be "+want+".", s.Replace(value, "%s", value.Text()[1:]))}
	case want == "*"+got || s.Says(`pointer receiver`) != nil:
		format = "&%s"
	case got == "*"+want:
		format = "*%s"
	case got == "[]"+want && value.Up().Is("argument_list"):
		format = "%s..."
	case strings.HasPrefix(got, "func()"):
		format = "%s()"
	case want == "string" && got == "error":
		format = "%s.Error()"
	case want == "string" && strings.Contains(got, "."):
		format = "%s.String()"
	case want == "[]byte" && strings.HasSuffix(got, "Buffer"):
		format = "%s.Bytes()"
	case want == "string" && got == "untyped int":
		format = `"%s"`
	case want == "string" && got == "int":
		format = "strconv.Itoa(%s)"
	case want == "string" && isNumeric(got) && got != "rune" && got != "byte":
		format = "fmt.Sprint(%s)" // string(65) would compile, and give "A"
	case got == "string" && isNumeric(want) || strings.HasPrefix(got, "untyped") || strings.ContainsAny(want, "*( "):
	default:
		format = want + "(%s)"
	}
	if format == "" {
		return nil
	}
	p := s.Wrap(value, format, value.Text()+" is "+got+", and must be "+want+".")
	if strings.HasPrefix(got, "float") && strings.Contains(want, "int") {
		p.Evidence = p.But(evidence.Invented, "The fraction is lost.")
	}
	return []lang.Proposal{p}
}
