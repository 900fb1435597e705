package locate

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/delta"
)

const (
	// named is what a line gains for a literal that the failure speaks of.
	named = 1.25
	// used is how much of a line's score goes to a constant that it names, and maxUsers how many lines pass theirs on.
	used     = 0.85
	maxUsers = 60
)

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

// hasValue tells a constant from a field or a variable that is only declared.
func hasValue(s delta.Symbol) bool {
	return strings.Contains(s.Node.Text(), "=") || s.Node.Child("value") != nil
}

// throughConstants passes the scores of the most suspect lines on to the constants and tables that they name, and from
// those to the ones that they are made of. No test runs such a line.
func (x *index) throughConstants(scores map[Line]float64) {
	type constant struct {
		file string
		node *tree.Node
	}
	constants, files := map[string][]constant{}, map[string]bool{}
	for at := range scores {
		files[at.File] = true
	}
	for file := range files {
		f := x.parse(file)
		for _, s := range delta.Symbols(f) {
			if !s.Local && !s.IsType() && s.Node.First(f.Pack.Kinds.Function...) == nil && f.Function(s.Node) == nil && hasValue(s) {
				constants[s.Name] = append(constants[s.Name], constant{file, s.Node})
			}
		}
	}
	for range 2 {
		users := slices.SortedFunc(maps.Keys(scores), func(a, b Line) int {
			return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.File, b.File), a.Line-b.Line)
		})
		for _, user := range users[:min(len(users), maxUsers)] {
			for _, t := range x.tokens(user) {
				for _, c := range constants[t.Text] {
					// A long table says less of each of its lines.
					lines := 1 + strings.Count(c.node.Text(), "\n")
					for line := c.node.Line(); line < c.node.Line()+lines; line++ {
						at := Line{c.file, line}
						scores[at] = max(scores[at], used*scores[user]/math.Pow(float64(lines), 0.2))
					}
				}
			}
		}
	}
}
