package locate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
)

// named is what a line gains for a literal that the failure speaks of.
const named = 1.25

func (x *index) tokens(at Line) []lex.Token {
	f := x.parse(at.File)
	start, end := f.LineRange(at.Line)
	return f.Pack.Syntax.Lexicon.Code(string(f.Src[start:end]))
}

var digits = regexp.MustCompile(`\d+(\.\d+)?`)

// spoken returns a test of whether a line has a literal that the failure speaks of: a text or a number in what the
// test got or wanted, or the message of what was thrown.
func (x *index) spoken() func(Line) bool {
	said := x.Failure.Message + "\n" + x.Failure.Detail[:min(len(x.Failure.Detail), 600)]
	numbers := digits.FindAllString(said, -1)
	return func(at Line) bool {
		return slices.ContainsFunc(x.tokens(at), func(t lex.Token) bool {
			text := strings.Trim(t.Text, "\"'`")
			return t.Kind == lex.String && len(text) > 2 && strings.Contains(said, text) ||
				t.Kind == lex.Number && len(text) > 1 && slices.Contains(numbers, text)
		})
	}
}
