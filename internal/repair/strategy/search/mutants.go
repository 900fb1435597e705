package search

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

const (
	// near is the greatest cost of a neighbour, other than the nearest.
	near = 3.9
	// maxMutants is how many mutants of one file get a fast trial.
	maxMutants = 400
	// always and never are truth values in every language.
	always, never = "0 < 1", "1 < 0"
)

// mutants holds the edits of a patched file that tests must fail for, if they are to pin the patch.
// The why of each but a neighbour is the objection if it survives.
type mutants struct {
	// needed stop the program at an edited statement, skip one, or take back one hunk of several.
	needed []*edit
	// outcomes force a changed condition either way.
	outcomes []*edit
	// constants make an edited function always say yes, and always no. They come in pairs.
	constants []*edit
	// neighbours are small edits of what the patch wrote, the nearest first.
	neighbours []*edit
	// control changes nothing.
	control *edit
}

var neighbourly = []func(*mutator, *tree.Node){
	wrongOperator, swappedOperands, surplusTerm, wrongSign, offByOne, wrongNumber, wrongBoolean, wrongString,
	wrongVariable, wrongMember, swappedItems, surplusCall,
}

// mutants returns those of the mutator's file, which a patch has made of an old text.
func (m *mutator) mutants(ctx context.Context, old []byte) *mutants {
	found := &mutants{control: m.mutant(patch.Insert(m.Path, 0, ""), "no edit")}
	hunks := patch.Change{File: m.Path, Old: m.Src, New: old}.Edits()
	tokens := m.Pack.Syntax.Lexicon.Code(string(m.Src))
	var written []*tree.Node
	for _, hunk := range hunks {
		own, differs := m.written(hunk, tokens)
		for _, t := range own {
			written = append(written, m.owners(t)...)
		}
		if differs && len(hunks) > 1 && ctx.Err() == nil {
			line, _ := source.Position(m.Src, hunk.Start)
			found.needed = append(found.needed, m.mutant(hunk, "The tests also pass without the change at %s:%d.", m.Path, line))
		}
	}
	type role struct {
		name string
		node *tree.Node
	}
	seen := map[role]bool{}
	first := func(name string, n *tree.Node) bool {
		was := seen[role{name, n}]
		seen[role{name, n}] = true
		return !was
	}
	// Going backwards, the last edited statement of a block stands for those before it.
	for _, n := range slices.Backward(written) {
		if ctx.Err() != nil || n.Enclosing(m.kinds.Import...) != nil || !first("written", n) {
			continue
		}
		m.proposeNeighbours(n)
		statement, function := m.Statement(n), m.Function(n.Parent)
		if function != nil && first("control", nil) {
			found.control.patch[0] = m.Replace(n, "%s", n.Text())
		}
		for outer := n; outer != nil && outer != statement.Up() && outer != function; outer = outer.Parent {
			if m.decides(outer) && first("condition", outer) {
				found.outcomes = append(found.outcomes, m.forced(outer)...)
			}
		}
		inBody := function.Contains(statement) && m.beginsLine(statement)
		if inBody && first("block", statement.Parent) {
			trap := m.before(statement, m.guard(statement, always, fmt.Sprintf(m.Pack.Flow.Trap, 0)))
			found.needed = append(found.needed, m.mutant(trap, "No test runs %s:%d.", m.Path, statement.Line()))
		}
		if inBody && statement.Is(m.Nodes.Effect) && m.isStep(statement) && !m.leaves(statement) && first("step", statement) {
			skipped := m.Replace(statement, "%s", m.guard(statement, never, statement.Text()))
			found.needed = append(found.needed, m.mutant(skipped, "The tests also pass without `%s`.", brief(statement.Text())))
		}
		if m.mayBePredicate(function) && first("function", function) {
			found.constants = append(found.constants, m.constant(function)...)
		}
	}
	slices.SortStableFunc(m.edits, func(a, b *edit) int { return cmp.Compare(a.cost, b.cost) })
	for _, e := range m.edits {
		if (e.cost <= near || found.neighbours == nil) && ctx.Err() == nil && e.parses() {
			found.neighbours = append(found.neighbours, e)
		}
	}
	return found
}

// proposeNeighbours adds the small edits of a node to the mutator's.
func (m *mutator) proposeNeighbours(n *tree.Node) {
	if !m.isComputed(n) {
		return
	}
	m.line, m.scope = n.Line(), m.scopeOf(n)
	m.doubts[m.line] = 0
	for _, propose := range neighbourly {
		propose(m, n)
	}
}

func (m *mutator) mutant(e patch.Edit, format string, args ...any) *edit {
	return &edit{file: m.File, patch: patch.Patch{e}, why: fmt.Sprintf(format, args...)}
}

// written returns the tokens that a patch wrote within a hunk, which takes the patch back. Where tokens were only taken
// out, the one beside them stands in. It reports false if the hunk changes nothing but layout and comments.
func (m *mutator) written(hunk patch.Edit, all []lex.Token) (tokens []lex.Token, differs bool) {
	index := func(offset int) int {
		i, _ := slices.BinarySearchFunc(all, offset, func(t lex.Token, offset int) int { return t.End() - 1 - offset })
		return i
	}
	now := all[index(hunk.Start):index(hunk.End)]
	if hunk.Start < hunk.End && len(now) == 0 && index(hunk.Start) < len(all) && all[index(hunk.Start)].Start < hunk.Start {
		now = all[index(hunk.Start):][:1] // the hunk lies within a long string
	}
	lines := func(tokens []lex.Token) (text []byte) {
		for _, t := range tokens {
			if !m.Pack.Syntax.Offside {
				t.Indent = 0
			}
			text = fmt.Appendf(text, "%d %q\n", t.Indent, t.Text)
		}
		return text
	}
	text := lines(now)
	edits := patch.Change{Old: text, New: lines(m.Pack.Syntax.Lexicon.Code(hunk.Text))}.Edits()
	for _, e := range edits {
		from, to := strings.Count(string(text[:e.Start]), "\n"), strings.Count(string(text[:e.End]), "\n")
		if from == to {
			from = max(from-1, 0)
			to = min(from+1, len(now))
		}
		tokens = append(tokens, now[from:to]...)
	}
	return tokens, len(edits) > 0
}

// owners returns the expression that a token is or is the sign of, and the call that it names or opens.
func (m *mutator) owners(t lex.Token) []*tree.Node {
	n := m.Root.At(t.Start)
	for n.Parent != nil && (!n.Named || n.End < t.End() || n.Parent.Is(m.kinds.String...)) {
		n = n.Parent
	}
	if n == m.Root || n.Is(m.kinds.Block...) {
		return nil
	}
	if call := m.CallOf(n); call != nil {
		return []*tree.Node{n, call}
	}
	if n == lang.Arguments(n.Parent) {
		return []*tree.Node{n, n.Parent}
	}
	return []*tree.Node{n}
}

// decides reports whether a node is a condition, or a comparison, a junction or a negation anywhere.
func (m *mutator) decides(n *tree.Node) bool {
	op := class(m.operator(n).Text())
	return n.Named && !n.Is(m.kinds.Parens...) && m.isComputed(n) &&
		(op == comparing || op == joining || m.isCondition(n) || len(n.Children) == 2 && n.Children[0].Text() == strings.TrimSpace(m.Not))
}

// forced returns a condition made true and made false. It is still evaluated, so what it names stays in use.
func (m *mutator) forced(n *tree.Node) []*edit {
	const why = "The tests also pass if `%s` is always %s, so they check only one of its outcomes."
	return []*edit{
		m.mutant(m.Replace(n, "((%s) %s %s)", n.Text(), m.Or, always), why, brief(n.Text()), "true"),
		m.mutant(m.Replace(n, "((%s) %s %s)", n.Text(), m.And, never), why, brief(n.Text()), "false"),
	}
}

// mayBePredicate reports whether a function may return a truth value.
func (m *mutator) mayBePredicate(function *tree.Node) bool {
	result := function.Child("result", "type", "return_type").Text()
	return function.Child("body") != nil && (m.Pack.Names.Dynamic || slices.Contains(m.Truths, result))
}

// constant returns a function made to say yes at once, and made to say no.
func (m *mutator) constant(function *tree.Node) (pair []*edit) {
	const why = "The tests also pass if %s always gives %s, so they check only one of its outcomes."
	name, body := "the function", function.Child("body")
	if own := lang.NameOf(function); own != "" {
		name = "`" + own + "`"
	}
	for i, value := range []string{always, never} {
		e, first := m.Replace(body, "%s", value), body.Part(0)
		if body.Is(m.kinds.Block...) {
			if !m.beginsLine(first) {
				return nil
			}
			e = m.before(first, m.guard(first, always, "return "+value+m.End))
		}
		pair = append(pair, m.mutant(e, why, name, []string{"true", "false"}[i]))
	}
	return pair
}

// beginsLine reports whether a node is a statement of a block, before which another can be put.
func (m *mutator) beginsLine(n *tree.Node) bool {
	if !n.Up().Is(m.kinds.Block...) {
		return false
	}
	start, _ := source.LineAt(m.Src, n.Start)
	return !m.Pack.Syntax.Offside || n.Start-start == len(source.Indent(m.Src, n.Start))
}
