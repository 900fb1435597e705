package objection

import (
	"cmp"
	"slices"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxEdits is how many edits of a patch are read.
const maxEdits = 200

// An edit is one run of changed lines, as tokens in their usual spelling.
type edit struct {
	file *lang.File // as it was
	// removed and added are what is left of the old and the new lines without their common start and end.
	removed, added []lex.Token
	// node is the smallest one that holds what is removed, or stands where something is only added.
	node *tree.Node
}

func (c *Case) edits() (edits []edit) {
	for _, change := range c.After.Since(c.Before) {
		f := c.Packs.Parse(c.Before, change.File)
		if f == nil {
			continue
		}
		for _, lines := range change.Edits() {
			if len(edits) == maxEdits {
				return edits
			}
			old, now := tokens(f.Pack, string(f.Src[lines.Start:lines.End])), tokens(f.Pack, lines.Text)
			start := lines.Start
			for len(old) > 0 && len(now) > 0 && old[0].Text == now[0].Text {
				start, old, now = lines.Start+old[0].Start, old[1:], now[1:]
			}
			for len(old) > 0 && len(now) > 0 && old[len(old)-1].Text == now[len(now)-1].Text {
				old, now = old[:len(old)-1], now[:len(now)-1]
			}
			last := start
			if len(old) > 0 {
				start, last = lines.Start+old[0].Start, lines.Start+old[len(old)-1].Start
			}
			node := f.Root.At(start)
			for node.Parent != nil && node.End <= last {
				node = node.Parent
			}
			if len(old)+len(now) > 0 {
				edits = append(edits, edit{f, old, now, node})
			}
		}
	}
	return edits
}

// tokens splits code, and spells its logical words as most languages do.
func tokens(pack *lang.Pack, code string) []lex.Token {
	all := pack.Syntax.Lexicon.Code(code)
	for i, t := range all {
		if usual := pack.Runtime.Spellings[t.Text]; usual != "" {
			all[i].Text = usual
		}
	}
	return all
}

func count(tokens []lex.Token, texts ...string) (n int) {
	for _, t := range tokens {
		if t.Is(texts...) {
			n++
		}
	}
	return n
}

// gains returns how many more of some tokens the code has with the edit.
func (e edit) gains(texts ...string) int {
	return count(e.added, texts...) - count(e.removed, texts...)
}

// turns reports whether the edit puts one token in the place of another.
func (e edit) turns(from, to string) bool { return e.gains(from) < 0 && e.gains(to) > 0 }

// operands returns the names and literals among some tokens.
func (e edit) operands(tokens []lex.Token) (texts []string) {
	for _, t := range tokens {
		isName := t.Kind == lex.Word && !t.Is("!", "&&", "||", "==") && !t.Is(e.file.Pack.Syntax.Keywords...)
		if isName || t.Kind == lex.Number || t.Kind == lex.String {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

// scope returns the outermost function that holds the edit, or else its statement.
func (e edit) scope() *tree.Node { return scopeOf(e.file, e.node) }

func scopeOf(f *lang.File, n *tree.Node) *tree.Node {
	scope := f.Function(n)
	for scope != nil && f.Function(scope.Parent) != nil {
		scope = f.Function(scope.Parent)
	}
	return cmp.Or(scope, f.Statement(n))
}

func inTest(f *lang.File, offset int) bool {
	return f.Pack.IsTest(f.Path) || slices.ContainsFunc(f.Tests(), func(n *tree.Node) bool { return n.Start <= offset && offset < n.End })
}

// failingTest returns the code of the test that fails, or "".
func (c *Case) failingTest() string {
	at := TestPlace(c.Packs, c.Before, c.Failure)
	f := c.Packs.Parse(c.Before, at.File)
	if f == nil {
		return ""
	}
	start, end := source.Line(f.Src, at.Line)
	n := f.Root.At(min(start+len(source.Indent(f.Src, start)), end))
	return cmp.Or(f.Function(n), f.Statement(n)).Text()
}
