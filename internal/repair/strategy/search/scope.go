package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// maxIngredients is how many things of one kind are taken from the code around a node, the nearest first.
const maxIngredients = 14

// A scope is an outermost function, or a statement outside any, as a store of ingredients.
type scope struct {
	root      *tree.Node
	variables []lang.Declaration
	reads     map[string]int          // how often each variable is used
	likes     map[string][]*tree.Node // by kind and text
	// values holds its small expressions, tests its comparisons, and steps its simple statements.
	values, tests, steps []*tree.Node
}

func (m *mutator) scopeOf(n *tree.Node) *scope {
	root := m.Function(n)
	for m.Function(root.Up()) != nil {
		root = m.Function(root.Parent)
	}
	if root = cmp.Or(root, m.Statement(n)); m.scopes[root] != nil {
		return m.scopes[root]
	}
	s := &scope{root: root, reads: map[string]int{}, likes: map[string][]*tree.Node{}}
	for _, d := range m.Declarations() {
		name, local := d.Name.Text(), root.Contains(d.Name) && d.Scope != m.Root && lang.ParamList(d.By) == nil
		if local && d.Name.Is(m.Nodes.Variable) && !strings.HasPrefix(name, "_") && !slices.Contains(m.Reserved, name) {
			s.variables, s.reads[name] = append(s.variables, d), 0
		}
	}
	for n := range root.All() {
		if size := n.End - n.Start; size < 80 {
			s.likes[n.Kind+n.Text()] = append(s.likes[n.Kind+n.Text()], n)
		}
		first := len(s.likes[n.Kind+n.Text()]) == 1
		switch _, variable := s.reads[n.Text()]; {
		case variable && m.isVariable(n):
			s.reads[n.Text()]++
		case first && class(m.operator(n).Text()) == comparing:
			s.tests = append(s.tests, n)
		case first && m.isValue(n) && len(n.Children) > 0 && n.End-n.Start < 30 && !n.Is(m.kinds.Parens...) && !n.Is(m.kinds.String...):
			s.values = append(s.values, n)
		case first && m.isStep(n):
			s.steps = append(s.steps, n)
		}
	}
	m.scopes[root] = s
	return s
}

// nearest returns the nodes that lie nearest to one.
func nearest(nodes []*tree.Node, to *tree.Node) []*tree.Node {
	distance := func(n *tree.Node) int { return max(n.Start-to.Start, 2*(to.Start-n.Start)) }
	nodes = slices.SortedStableFunc(slices.Values(nodes), func(a, b *tree.Node) int { return distance(a) - distance(b) })
	return nodes[:min(len(nodes), maxIngredients)]
}

// visible returns the names of the variables that are known at a node, those declared nearest first.
func (m *mutator) visible(at *tree.Node) (names []string) {
	for _, d := range slices.Backward(m.scope.variables) {
		if name := d.Name.Text(); m.knows(d, at) && !slices.Contains(names, name) && len(names) < maxIngredients {
			names = append(names, name)
		}
	}
	return names
}

func (m *mutator) knows(d lang.Declaration, at *tree.Node) bool {
	if d.By.Is(m.Nodes.Generator...) {
		return d.By.Parent.Contains(at) && !d.By.Contains(at)
	}
	within := d.Scope
	block := d.By.Enclosing(slices.Concat(m.kinds.Block, m.kinds.Loop, m.Pack.Flow.Case)...)
	if !m.Pack.Names.FunctionScope && within.Contains(block) && !d.By.Up().Is(m.Nodes.Hoisted...) {
		within = block
	}
	own := d.By.Child("value", "right", "declarator").Contains(at)
	return within.Contains(at) && d.Name.End <= at.Start && !own
}

// closed reports whether each variable of an ingredient is known at another node.
func (m *mutator) closed(ingredient, at *tree.Node) bool {
	for name := range ingredient.All(m.Nodes.Variable) {
		known := func(d lang.Declaration) bool { return d.Name.Text() == name.Text() && m.knows(d, at) }
		if _, local := m.scope.reads[name.Text()]; local && !lang.IsMember(name) && !slices.ContainsFunc(m.scope.variables, known) {
			return false
		}
	}
	return true
}

func (m *mutator) isDeclared(n *tree.Node) bool {
	earlier := func(d lang.Declaration) bool {
		return d.Name.Start < n.Start && d.Name.Text() == n.Text() && d.Scope.Contains(n)
	}
	return m.Declared(n.Text(), n).Name == n && (!m.Pack.Names.FunctionScope || !slices.ContainsFunc(m.Declarations(), earlier))
}

// isVariable reports whether a node is the use of a variable or a constant.
func (m *mutator) isVariable(n *tree.Node) bool {
	return n.Is(m.Nodes.Variable) && lang.Qualifier(n) == nil && !n.Sibling(1).Is("::", "!") &&
		n.Field != "name" && n.Field != "label" && m.CallOf(n) == nil && !m.isDeclared(n)
}

// isValue reports whether a node is an expression whose value is used.
func (m *mutator) isValue(n *tree.Node) bool {
	k := m.kinds
	assigned := n.Field == "left" && !n.Parent.Is(k.Binary...) || n.Up().Field == "left" && n.Parent.Is(m.Nodes.Values...)
	if assigned || n.Field == "function" || n.Up().Is(m.Nodes.Effect) || m.Inferred != nil && m.Inferred.MatchString(n.Text()) {
		return false
	}
	values := slices.Concat(k.Call, k.Member, k.Index, k.Binary, k.Parens, k.Number, k.String, m.Nodes.Cast, m.Nodes.Comprehension)
	return m.isVariable(n) || n.Is(values...) && n.Field != "condition"
}

// isStatement reports whether a node stands by itself in a function's block.
func (m *mutator) isStatement(n *tree.Node) bool {
	return n.Named && !n.IsComment() && n.Up().Is(m.kinds.Block...) && m.Function(n) != nil &&
		n.Part(0).First(m.kinds.String...) != cmp.Or(n.Part(0), n)
}

// isStep reports whether a node is a simple statement that declares nothing.
func (m *mutator) isStep(n *tree.Node) bool {
	simple := n.First(m.kinds.Block...) == nil && !n.Is(m.Nodes.Declaration...) && !n.Is(m.kinds.If...) && !n.Is(m.kinds.Loop...)
	oneLine := n.Is(m.Nodes.Effect) && m.Pack.Names.Dynamic && !strings.Contains(n.Text(), "\n")
	return m.isStatement(n) && (simple && strings.HasSuffix(n.Text(), m.End) || oneLine)
}

// A kind is roughly what sort of value something is, or "" if that is not plain.
type kind string

const (
	number kind = "number"
	truth  kind = "truth"
	text   kind = "text"
	list   kind = "list"
)

var (
	textLiteral   = regexp.MustCompile(`^&?("|'..+'$|'')`)
	truthLiteral  = regexp.MustCompile(`(?i)^(bool|true$|false$)`)
	numberLiteral = regexp.MustCompile(`^-?[\d.]+$`)
)

// kindOfText tells the kind of a type or an expression by how it is written.
func (m *mutator) kindOfText(written string) kind {
	switch {
	case strings.HasPrefix(written, "[") || strings.HasPrefix(written, "{") || m.Lists.MatchString(written):
		return list
	case textLiteral.MatchString(written) || m.Texts.MatchString(written):
		return text
	case truthLiteral.MatchString(written):
		return truth
	case numberLiteral.MatchString(written) || m.Numbers.MatchString(written):
		return number
	}
	return ""
}

// kindOfName tells a variable's kind from its declaration.
func (m *mutator) kindOfName(name string, at *tree.Node) kind {
	d := m.Declared(name, at)
	value := cmp.Or(d.Name.Up().Child("value"), d.By.Child("value", "right"))
	loops := d.By.Is(m.kinds.Loop...) || d.By.Is(m.Nodes.ForEach...)
	if loops && (value.Is(m.Nodes.Range...) || m.Range != "" && value.Child("function").Text() == m.Range) {
		return number
	}
	if loops || len(d.By.Child("left").Parts()) > 1 {
		value = nil
	}
	return cmp.Or(m.kindOfText(d.Type()), m.kindOfText(value.Text()))
}

func (m *mutator) kindOf(n *tree.Node) kind {
	switch op := m.operator(n).Text(); {
	case n.Is(m.Nodes.Variable):
		return m.kindOfName(n.Text(), n)
	case n.Is(m.kinds.Parens...):
		return m.kindOf(n.Part(0))
	case class(op) == comparing || class(op) == joining:
		return truth
	case op == "+":
		return cmp.Or(m.kindOf(n.Part(0)), m.kindOf(n.Part(-1)))
	case class(op) == computing:
		return number
	case n.Is(m.kinds.Index...) || n.Is(m.kinds.Call...) && n.Child("function", "object").First(m.kinds.String...) != nil:
		return ""
	}
	return m.kindOfText(n.Text())
}

// lengthOf returns the length of a variable, written as the function already writes it.
func (m *mutator) lengthOf(name string, at *tree.Node) string {
	member := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\.(size|length)\b(\(\))?`)
	return cmp.Or(member.FindString(m.scope.root.Text()), fmt.Sprintf(m.Length(m.Declared(name, at).Type()), name))
}

// misfit is what it costs to put a value of one kind where another was. A compiler would refuse it.
func (m *mutator) misfit(was, now kind) float64 {
	switch {
	case was == "" || now == "":
		return 0.4
	case was == now:
		return 0
	case m.Pack.Names.Dynamic:
		return 2.5
	}
	return 100
}
