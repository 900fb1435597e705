package search

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
)

// The classes of operators.
const (
	comparing = iota + 1
	joining
	computing
	assigning
)

func class(op string) int {
	switch op {
	case "<", "<=", ">", ">=", "==", "!=", "===", "!==", "in", "not in", "is", "is not":
		return comparing
	case "&&", "||", "and", "or":
		return joining
	case "+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>":
		return computing
	case "=", "+=", "-=", "*=", "/=", "//=", "%=", "|=", "&=", "^=":
		return assigning
	}
	return 0
}

// mistaken maps each operator to those that may have been meant, with their costs.
var mistaken = func() map[string]map[string]float64 {
	table := map[string]map[string]float64{}
	for _, row := range []struct {
		cost   float64
		groups string
	}{
		{3.5, "< <= > >= == !=, < <= > >= === !==, + - * / // % **, = += -= *= /= //= %=, & | ^, |= &= ^= ="},
		{2.5, "+ - * / // %, = += -=, += *=, == <= >=, === <= >="},
		{2, "< >=, > <=, * /, / //, << >>, & |, ?? ||"},
		{1.3, "< <=, > >=, < >, <= >=, == !=, === !==, + -, += -=, && ||, and or, ++ --, .. ..=, == ===, != !=="},
	} {
		for group := range strings.SplitSeq(row.groups, ", ") {
			for a := range strings.FieldsSeq(group) {
				if table[a] == nil {
					table[a] = map[string]float64{}
				}
				for b := range strings.FieldsSeq(group) {
					table[a][b] = row.cost
				}
			}
		}
	}
	table["in"], table["not in"] = map[string]float64{"not in": 1.3}, map[string]float64{"in": 1.3}
	table["is"], table["is not"] = map[string]float64{"is not": 1.3, "==": 2.5}, map[string]float64{"is": 1.3}
	return table
}()

// operator returns that of a binary expression, an assignment, a step or a range, or nil.
func (m *mutator) operator(n *tree.Node) *tree.Node {
	if !n.Is(m.kinds.Binary...) && !n.Is(m.kinds.Assignment...) && !n.Is(m.Nodes.Step...) && !n.Is(m.Nodes.Range...) {
		return nil
	}
	for _, child := range n.Children {
		if !child.Named {
			return child
		}
	}
	return nil
}

// has reports whether the language has an operator that may stand for another.
func (m *mutator) has(op, old string) bool {
	strict := slices.Contains(m.Operators, "===")
	equality := strings.ContainsAny(old[:1], "=!")
	switch op {
	case "//", "//=", "**", "??":
		return slices.Contains(m.Operators, op)
	case "===", "!==":
		return strict && (len(old) == 3 || !equality && bytes.Contains(m.Src, []byte("===")))
	case "==", "!=":
		return old != "===" && old != "!==" && (!strict || equality || !bytes.Contains(m.Src, []byte("===")))
	}
	return true
}

// wrongOperator puts an operator that is often mistaken for this one.
func wrongOperator(m *mutator, n *tree.Node) {
	first := m.operator(n)
	if first == nil || class(first.Text()) == assigning && m.isDeclared(n.Child("left")) {
		return
	}
	// Python's a < b < c has two.
	for _, op := range n.Children {
		if op == first || !op.Named && class(op.Text()) == comparing {
			m.otherOperators(n, op)
		}
	}
}

func (m *mutator) otherOperators(n, op *tree.Node) {
	for _, other := range slices.Sorted(maps.Keys(mistaken[op.Text()])) {
		cost := mistaken[op.Text()][other]
		if other == op.Text() || !m.has(other, op.Text()) || class(other) == computing && m.kindOf(n) == text ||
			m.againstStep(n, other) {
			continue
		}
		m.put(cost, op, other)
		// A chain of one operator is often wrong as a whole.
		var edits patch.Patch
		outermost := m.operator(n.Parent).Text() != op.Text()
		for link := n; outermost && m.operator(link).Text() == op.Text(); link = link.Part(0) {
			edits = append(edits, m.Replace(m.operator(link), "%s", other))
		}
		if len(edits) > 1 {
			m.add(cost+0.3, "`"+other+"` for each `"+op.Text()+"`", edits...)
		}
	}
}

// againstStep reports whether a loop with an operator in its condition would count away
// from its bound. Tests that pass with that only show that they do not need the loop.
func (m *mutator) againstStep(condition *tree.Node, op string) bool {
	counter := condition.Part(0).Text()
	if condition.Parent.Is(m.Nodes.Effect) {
		condition = condition.Parent
	}
	step := condition.Parent.Child("update", "increment")
	if condition.Field != "condition" || len(m.Uses(counter, step)) == 0 {
		return false
	}
	switch m.operator(step).Text() {
	case "++", "+=":
		return op[0] == '>'
	case "--", "-=":
		return op[0] == '<'
	}
	return false
}

// swappedOperands lets the two sides of an operator change places.
func swappedOperands(m *mutator, n *tree.Node) {
	op := m.operator(n).Text()
	if slices.Contains([]string{"-", "/", "//", "%", "**", "<<", ">>", "in"}, op) || op == "+" && m.kindOf(n) != number {
		m.swap(2.2, n.Part(0), n.Part(-1))
	}
}

// bare returns an expression without the brackets that it no longer needs in another's place.
func (m *mutator) bare(n, place *tree.Node) string {
	if n.Is(m.kinds.Parens...) && !place.Parent.Is(m.kinds.Binary...) && place.Field != m.kinds.Object && len(n.Parts()) == 1 {
		return n.Part(0).Text()
	}
	return n.Text()
}

// surplusTerm drops one side of an operator.
func surplusTerm(m *mutator, n *tree.Node) {
	if c := class(m.operator(n).Text()); !n.Is(m.kinds.Binary...) || c != joining && c != computing {
		return
	}
	left, right := n.Part(0), n.Part(-1)
	for i, kept := range []*tree.Node{left, right} {
		if len(kept.Children) > 0 || !kept.Is(m.kinds.Number...) {
			if n.Parent.Is(m.kinds.Parens...) && n.Parent.Field != "condition" &&
				!kept.Is(m.kinds.Binary...) && !kept.Is(m.Nodes.Cast...) {
				m.put(2+0.4*float64(i), n.Parent, kept.Text())
			} else {
				m.put(2+0.4*float64(i), n, m.bare(kept, n))
			}
		}
	}
	// So may an operand and the operator after it, which belong to different nodes.
	if left.Is(m.kinds.Binary...) && m.operator(left).Text() != m.operator(n).Text() {
		term := left.Part(-1)
		m.add(3.5, "`"+brief(term.Text())+"` left out", patch.Edit{File: m.Path, Start: term.Start, End: right.Start})
	}
}

// isCondition reports whether a node is the whole of one.
func (m *mutator) isCondition(n *tree.Node) bool {
	if n.Is(m.Nodes.Header...) && n.Field == "condition" || len(m.Nodes.Pattern) > 0 && n.First(m.Nodes.Pattern...) != nil {
		return false
	}
	wrapped := n.Up().Is(m.Nodes.Header...) && n.Parent.Field == "condition"
	filters := n.Sibling(-1).Is("if") && !n.Parent.Is(m.kinds.If...)
	return n.Field == "condition" || wrapped || filters ||
		m.kindOf(n) == truth && n.Is(m.kinds.Binary...) && !n.Parent.Is(m.kinds.Binary...) && !n.Parent.Is(m.kinds.Parens...)
}

// wrongSign negates a condition or a value, or takes a negation away.
func wrongSign(m *mutator, n *tree.Node) {
	switch term := class(m.operator(n.Parent).Text()) == joining; {
	case n.Is(m.Nodes.Unary...) && n.Children[0].Is("!", "not", "-"):
		m.put(1.6, n, m.bare(n.Part(0), n))
	case (m.isCondition(n) || term) && class(m.operator(n).Text()) == joining:
		m.put(4, n, m.Not+"("+n.Text()+")")
	case (m.isCondition(n) || term || m.kindOf(n) == truth && m.isVariable(n) && m.isValue(n)) &&
		!n.Is(m.kinds.Binary...) && !n.Is(m.Nodes.Boolean...):
		m.put(2, n, m.Not+n.Text())
	case m.isValue(n) && m.isCounted(n) && !n.Is(m.kinds.Binary...) && !n.Parent.Is(m.kinds.Binary...) && !n.Is(m.kinds.Number...):
		m.put(5, n, "-"+n.Text())
	}
}

// isCounted reports whether a value may be a number.
func (m *mutator) isCounted(n *tree.Node) bool {
	k := m.kindOf(n)
	indexed := n.Parent.Is(m.kinds.Index...) && n == n.Parent.Part(0)
	borrowed := n.Parent.Children[0].Is("&")
	return (k == number || k == "") && n.Field != m.kinds.Object && !m.isCondition(n) && !indexed && !borrowed &&
		class(m.operator(n.Parent).Text()) != joining && !n.Parent.Is(m.Nodes.ForEach...)
}

// summed returns a sum that takes a node's place, in brackets where it needs them.
func (m *mutator) summed(n *tree.Node, op, term string) string {
	sum := n.Text() + " " + op + " " + term
	if line := m.Statement(n).Text(); !strings.Contains(line, " + ") && !strings.Contains(line, " - ") && strings.ContainsAny(line, "+-") {
		sum = n.Text() + op + term
	}
	outer := m.operator(n.Parent).Text()
	if class(outer) == computing && (outer != "+" || op != "+" && op != "-") && (outer != "-" || n != n.Parent.Part(0)) ||
		n.Parent.Is(m.Nodes.Unary...) && !n.Sibling(-1).Is("not") || n.Parent.Is(m.Nodes.Cast...) {
		return "(" + sum + ")"
	}
	return sum
}

// offByOne adds or takes 1 where counting often slips: in a bound, an index or a result.
func offByOne(m *mutator, n *tree.Node) {
	outer := m.operator(n.Parent).Text()
	if !m.isValue(n) || !m.isCounted(n) || n.Is(m.kinds.Number...) || n.Parent.Is(m.kinds.Parens...) ||
		(outer == "+" || outer == "-") && n.Sibling(2).Is(m.kinds.Number...) {
		return
	}
	cost, counts := 4.2, m.Range != "" && n.Up().Up().Child("function").Text() == m.Range
	switch {
	case n.Parent.Is(m.kinds.Index...) || n.Parent.Is(m.Nodes.Slice...) || counts:
		cost = 2.3
	case class(outer) == comparing && n.Enclosing(m.kinds.Block...).Contains(n.Enclosing(m.kinds.Loop...)):
		cost = 2.8
	case m.kindOf(n) == number && class(outer) != computing:
		cost = 3.6
	case outer == "+" || outer == "-":
		cost = 4.6
	}
	if last := n.Part(-1); n.Is(m.kinds.Binary...) && last.Is(m.kinds.Number...) && strings.ContainsAny(m.operator(n).Text(), "+-") {
		return // the constant is changed instead
	}
	m.put(cost, n, m.summed(n, "+", "1"))
	m.put(cost, n, m.summed(n, "-", "1"))
}

// missingOperand brings a variable into a result.
func missingOperand(m *mutator, n *tree.Node) {
	whole := n.Field == "right" && !n.Parent.Is(m.kinds.Binary...) || n.Field == "value" ||
		n.Parent.Is(m.kinds.Return...) || n.Up().Is(m.Nodes.Values...) || n.Parent.Is(m.kinds.Index...)
	if !m.isValue(n) || !whole || n.Is(m.kinds.Number...) || n.Field == m.kinds.Object ||
		n.Parent.Is(m.kinds.Index...) && n == n.Parent.Part(0) {
		return
	}
	for _, name := range m.visible(n) {
		if k := m.kindOfName(name, n); m.isCounted(n) && (k == number || k == "") {
			for i, op := range []string{"+", "-", "*", "/", "%"} {
				m.put(6+0.3*float64(i), n, m.summed(n, op, name))
			}
		} else if k == text && m.kindOf(n) != number {
			m.put(6, n, m.summed(n, "+", name))
			m.put(6, n, name+" + "+n.Text())
		}
	}
}
