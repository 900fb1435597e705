package search

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
)

// missingTerm adds a term to a condition: one like those that it has, or one from elsewhere in the function.
func missingTerm(m *mutator, n *tree.Node) {
	if !m.isCondition(n) {
		return
	}
	var terms []*tree.Node
	for term := range n.All(m.kinds.Binary...) {
		if class(m.operator(term).Text()) == comparing {
			terms = append(terms, term)
		}
	}
	join := func(cost float64, term string) {
		for _, op := range []string{m.And, m.Or} {
			own := m.operator(n).Text()
			switch {
			case strings.Contains(n.Text(), term):
			case class(own) == joining && (own == "||" || own == "or") != (op == m.Or):
				m.put(cost+1, n, "("+n.Text()+") "+op+" "+term)
			case class(own) == joining:
				m.put(cost-0.5, n, n.Text()+" "+own+" "+term)
			default:
				m.put(cost, n, n.Text()+" "+op+" "+term)
			}
		}
	}
	for _, term := range terms[:min(len(terms), 3)] {
		for _, variant := range m.variants(term) {
			join(5.5, variant)
		}
	}
	for _, test := range m.testsAt(n) {
		join(test.cost+5, test.text)
	}
}

// variants returns a comparison with two of its variables swapped, one of them replaced, or a number changed by one.
func (m *mutator) variants(term *tree.Node) (texts []string) {
	with := func(edits ...patch.Edit) {
		if text, err := patch.Patch(edits).Apply(m.Path, m.Src[:term.End]); err == nil && len(texts) < 30 {
			texts = append(texts, string(text[term.Start:]))
		}
	}
	uses := slices.DeleteFunc(slices.Collect(term.All(m.Nodes.Variable)), func(n *tree.Node) bool { return !m.isVariable(n) })
	for i, a := range uses {
		for _, b := range uses[i+1:] {
			if a.Text() != b.Text() && m.misfit(m.kindOf(a), m.kindOf(b)) < 1 {
				with(m.Replace(a, "%s", b.Text()), m.Replace(b, "%s", a.Text()))
			}
		}
	}
	for n := range term.All(m.kinds.Number...) {
		for _, other := range neighbours(n.Text()) {
			with(m.Replace(n, "%s", other))
		}
	}
	for _, a := range uses {
		for _, name := range m.visible(term) {
			if name != a.Text() && m.misfit(m.kindOf(a), m.kindOfName(name, term)) == 0 {
				with(m.Replace(a, "%s", name))
			}
		}
	}
	return texts
}

// A test is a condition that may be missing.
type test struct {
	text string
	cost float64
}

// testsAt returns conditions from the function, and plain ones on its variables.
func (m *mutator) testsAt(at *tree.Node) (tests []test) {
	for _, other := range nearest(m.scope.tests, at) {
		if m.closed(other, at) {
			tests = append(tests, test{other.Text(), 0.5})
		}
	}
	names := m.visible(at)
	for i, name := range names[:min(len(names), 6)] {
		switch m.kindOfName(name, at) {
		case truth:
			tests = append(tests, test{name, 0.5}, test{m.Not + name, 0.8})
		case list, text:
			length := m.lengthOf(name, at)
			tests = append(tests, test{length + " == 0", 0.8}, test{length + " > 0", 1.2})
		default:
			tests = append(tests, test{name + " == 0", 1.2}, test{name + " > 0", 1.5}, test{name + " < 0", 1.5}, test{name + " != 0", 1.8})
			if m.Null != "" && m.kindOfName(name, at) == "" {
				tests = append(tests, test{name + " " + m.Null, 1.2})
			}
			for _, other := range names[i+1 : min(len(names), i+3)] {
				if m.misfit(m.kindOfName(name, at), m.kindOfName(other, at)) < 1 {
					tests = append(tests, test{other + " == " + name, 1.8}, test{other + " != " + name, 2},
						test{other + " < " + name, 2.2}, test{other + " > " + name, 2.2})
				}
			}
		}
	}
	return tests
}
