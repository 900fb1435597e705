package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// leaves reports whether a statement returns, or ends a loop or its turn.
func (m *mutator) leaves(n *tree.Node) bool {
	if n.Is(m.Nodes.Effect) {
		n = n.Part(0)
	}
	return n.Is(m.kinds.Return...) || n.Is(m.Pack.Flow.Break...) || n.Is(m.Pack.Flow.Jump...)
}

// asserts reports whether a statement holds an assertion.
func (m *mutator) asserts(n *tree.Node) bool {
	return slices.ContainsFunc(strings.Split(n.Text(), "\n"), func(line string) bool {
		return m.Pack.Tests.Assertion.MatchString(strings.TrimSpace(line))
	})
}

// surplusStatement takes out a statement, or the condition around one. A deletion ranks low: it often only pleases the tests.
func surplusStatement(m *mutator, n *tree.Node) {
	chained := n.Child("alternative") != nil || n.Field == "alternative" || n.Sibling(-1).Is("else")
	if n.Is(m.kinds.If...) && !chained && len(n.Child("consequence").Parts()) == 1 {
		m.put(5, n, m.reindented(n.Child("consequence").Part(0), n))
	}
	if !m.isStatement(n) || m.asserts(n) || n.Is(m.Nodes.Declaration...) || n.Is(m.kinds.Function...) ||
		m.leaves(n) && n.Parent.Parent.Is(m.kinds.Function...) || m.Pack.Syntax.Offside && len(n.Parent.Parts()) == 1 {
		return
	}
	m.add(4+min(float64(strings.Count(n.Text(), "\n"))/4, 2), "`"+brief(n.Text())+"` taken out", m.Remove(n))
}

// reindented returns a statement's text as it would stand in another's place.
func (m *mutator) reindented(n, place *tree.Node) string {
	return strings.ReplaceAll(n.Text(), "\n"+source.Indent(m.Src, n.Start), "\n"+source.Indent(m.Src, place.Start))
}

// before and after return the edits that put a statement beside another.
func (m *mutator) before(n *tree.Node, text string) patch.Edit {
	return m.Replace(n, "%s\n%s%s", text, source.Indent(m.Src, n.Start), n.Text())
}

func (m *mutator) after(n *tree.Node, text string) patch.Edit {
	return m.Replace(n, "%s\n%s%s", n.Text(), source.Indent(m.Src, n.Start), text)
}

// misplacedStatement moves a statement past the next, out of its block, or into the block before it.
func misplacedStatement(m *mutator, n *tree.Node) {
	if !m.isStatement(n) || n.Is(m.Nodes.Declaration...) {
		return
	}
	siblings := n.Parent.Parts()
	i, why := slices.Index(siblings, n), "`"+brief(n.Text())+"` moved"
	if i+1 < len(siblings) && !m.leaves(siblings[i+1]) && !siblings[i+1].Is(m.Nodes.Declaration...) {
		m.swap(4.2, n, siblings[i+1])
	}
	if outer := m.Statement(n.Parent.Parent); len(siblings) > 1 && m.isStatement(outer) && !n.Parent.Parent.Is(m.kinds.Function...) {
		if i == len(siblings)-1 {
			m.add(4.2, why+" after its block", m.Remove(n), m.LineBelow(outer, m.reindented(n, outer)))
		}
		m.add(5, why+" before its block", m.LineAbove(outer, m.reindented(n, outer)), m.Remove(n))
	}
	for _, side := range []int{-1, 1} {
		if i+side < 0 || i+side >= len(siblings) || !m.isStep(n) {
			continue
		}
		body := cmp.Or(siblings[i+side].Child("body", "consequence"), siblings[i+side].Part(0).Child("body", "consequence"))
		if inner := body.Part(min(side, 0)); body.Is(m.kinds.Block...) && inner != nil && side < 0 {
			m.add(4.5, why+" into the block before it", m.after(inner, n.Text()), m.Remove(n))
		} else if body.Is(m.kinds.Block...) && inner != nil {
			m.add(5, why+" into the block after it", m.Remove(n), m.before(inner, n.Text()))
		}
	}
}

// missingStatement adds a copy of one from the function, or a plain step on a variable.
func missingStatement(m *mutator, n *tree.Node) {
	if !m.isStatement(n) || n.Is(m.kinds.Function...) {
		return
	}
	last := n == n.Parent.Part(-1)
	insert := func(cost float64, text string) {
		if !last || m.leaves(n) || !strings.HasSuffix(n.Text(), m.End) && !strings.HasSuffix(n.Text(), "}") && !m.Pack.Names.Dynamic {
			m.add(cost+map[bool]float64{false: 1}[last], "`"+brief(text)+"` added", m.before(n, text))
		} else {
			m.add(cost, "`"+brief(text)+"` added", m.after(n, text))
		}
	}
	for _, step := range nearest(m.scope.steps, n) {
		if step != n && step.Text() != n.Text() && m.closed(step, n) {
			insert(5.5, step.Text())
		}
	}
	if last && n.Enclosing(m.kinds.Loop...) != nil && n.Parent.Parent.Is(m.kinds.If...) && !m.leaves(n) {
		insert(4.5, "break"+m.End)
		insert(5.5, "continue"+m.End)
	}
	names := m.visible(n)
	for _, step := range m.Steps {
		takes, format, _ := strings.Cut(step, " ")
		for _, name := range names {
			k := m.kindOfName(name, n)
			if !strings.Contains(takes, string(k)) || k == "" && !m.Pack.Names.Dynamic ||
				!m.imports(format) || !last && !strings.Contains(n.Text(), name) {
				continue
			}
			if !strings.Contains(format, "[2]") {
				insert(5.5, fmt.Sprintf(format, name)+m.End)
				continue
			}
			for _, other := range m.operands(n, names) {
				if other != name && last {
					insert(6.2, fmt.Sprintf(format, name, other)+m.End)
				}
			}
		}
	}
}

// operands returns the variables and the elements that a new statement may work with.
func (m *mutator) operands(at *tree.Node, names []string) []string {
	operands := slices.Clone(names[:min(len(names), 5)])
	for _, value := range nearest(m.scope.values, at) {
		if value.Is(m.kinds.Index...) && m.closed(value, at) {
			operands = append(operands, value.Text())
		}
	}
	return operands[:min(len(operands), 8)]
}

// guard returns a statement under a condition, indented for another's place.
func (m *mutator) guard(place *tree.Node, test, statement string) string {
	indent, unit := source.Indent(m.Src, place.Start), "    "
	if outer := source.Indent(m.Src, place.Parent.Parent.Start); len(outer) < len(indent) {
		unit = indent[len(outer):]
	}
	return fmt.Sprintf(strings.NewReplacer("\n", "\n"+indent, "\t", unit).Replace(m.If), test, statement)
}

// missingGuard puts a condition around a step, or leaves early at the start of a function or a loop.
func missingGuard(m *mutator, n *tree.Node) {
	if !m.isStatement(n) {
		return
	}
	var exits []string
	if n == n.Parent.Part(0) && n.Parent.Parent.Is(m.kinds.Loop...) {
		exits = []string{"continue" + m.End, "break" + m.End}
	}
	if n == n.Parent.Part(0) {
		for _, step := range nearest(m.scope.steps, n) {
			if m.leaves(step) && len(step.Tokens()) <= 4 && m.closed(step, n) && len(exits) < 4 {
				exits = append(exits, step.Text())
			}
		}
	}
	for _, t := range m.testsAt(n) {
		if m.isStep(n) && !n.Parent.Parent.Is(m.kinds.Function...) {
			why := "`" + brief(n.Text()) + "` only if `" + brief(t.text) + "`"
			m.add(5.2+t.cost, why, m.Replace(n, "%s", m.guard(n, t.text, n.Text())))
		}
		for _, exit := range exits {
			m.add(6+t.cost, "`"+exit+"` if `"+brief(t.text)+"`", m.before(n, m.guard(n, t.text, exit)))
		}
	}
}

// swappedBranches lets the two outcomes of a condition change places, also where they are two returns.
func swappedBranches(m *mutator, n *tree.Node) {
	switch {
	case n.Is(m.kinds.Ternary...):
		m.swap(2.8, cmp.Or(n.Child("consequence"), n.Part(0)), n.Part(-1))
	case n.Is(m.kinds.Return...) && n.Part(0) != nil:
		for _, other := range nearest(slices.Collect(m.Function(n).All(n.Kind)), n) {
			if other.Part(0).Text() != n.Part(0).Text() && m.closed(other, n) && m.closed(n, other) {
				m.swap(3, n.Part(0), other.Part(0))
			}
		}
	}
}
