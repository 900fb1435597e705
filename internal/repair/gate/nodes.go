package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// nodeOn returns the first token of a line.
func nodeOn(f *lang.File, line int) *tree.Node {
	start, _ := source.Line(f.Src, line)
	return f.Root.At(start + len(source.Indent(f.Src, start)))
}

// code returns a node's tokens as one text, so that layout and comments do not count.
func code(n *tree.Node) string { return strings.Join(n.Tokens(), " ") }

// maxBrief is how many characters of code a message quotes.
const maxBrief = 60

// brief shortens code for a message.
func brief(text string) string { return shortened(text, maxBrief) }

// excerpt shortens an error for the end of a sentence.
func excerpt(message string) string { return strings.TrimRight(shortened(message, 3*maxBrief), ".: ") }

func shortened(text string, most int) string {
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}

// nameOf returns the name of a function, or of the variable that holds it, or "".
func nameOf(function *tree.Node) string {
	for d := function.Child("declarator"); d != nil; d = d.Part(0) {
		if d.Is(role.Signature) {
			name := d.Child("declarator").Text()
			return strings.ReplaceAll(name[strings.LastIndexByte(name, ':')+1:], " ", "")
		}
	}
	if name := function.Child("name"); name != nil || function == nil {
		return name.Text()
	}
	name := function.Up().Child("name", "left", "key").Text()
	return name[strings.LastIndexByte(name, '.')+1:]
}

// statements returns those of a body, without a leading docstring.
func statements(f *lang.File, body *tree.Node) []*tree.Node {
	if !body.Is(f.Pack.Kinds.Block...) && body != f.Root && body != nil {
		return []*tree.Node{body}
	}
	list := body.Parts()
	if len(list) > 0 && list[0].Is(role.Statement) && list[0].Part(0).Is(f.Pack.Kinds.String...) {
		return list[1:]
	}
	return list
}

// result returns the expression that a statement gives: what it returns, or
// what it assigns, or the statement's own expression.
func result(f *lang.File, n *tree.Node) *tree.Node {
	for n.Is(role.Statement, role.Grouping) && len(n.Parts()) == 1 || n.Is(f.Pack.Kinds.Return...) || n.Is(f.Pack.Kinds.Assignment...) {
		n = n.Part(-1)
	}
	return n
}

// isConstant reports whether an expression names and calls nothing.
func isConstant(f *lang.File, n *tree.Node) bool {
	for part := range n.All(slices.Concat([]string{role.Variable, role.Shorthand, role.Self}, f.Pack.Kinds.Call)...) {
		wrapper := part.Child("function").Text() + part.Text()
		if !strings.HasPrefix(wrapper, "Some") && !strings.HasPrefix(wrapper, "Ok") && wrapper != "None" && wrapper != "NULL" {
			return false
		}
	}
	return true
}
