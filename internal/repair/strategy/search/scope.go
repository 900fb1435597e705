package search

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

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
		if name := d.Name.Text(); root.Contains(d.Name) && d.Scope != m.Root && lang.ParamList(d.By) == nil && !strings.HasPrefix(name, "_") && d.Name.Is("identifier") && name != "self" && name != "Some" {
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
	if d.By.Is("for_in_clause") {
		return d.By.Parent.Contains(at) && !d.By.Contains(at)
	}
	within := d.Scope
	if block := d.By.Enclosing(slices.Concat(m.kinds.Block, m.kinds.Loop, []string{"match_arm"})...); !m.Pack.Names.FunctionScope && within.Contains(block) && !d.By.Up().Is("variable_declaration") {
		within = block
	}
	own := d.By.Child("value", "right", "declarator").Contains(at)
	return within.Contains(at) && d.Name.End <= at.Start && !own
}

// closed reports whether each variable of an ingredient is known at another node.
func (m *mutator) closed(ingredient, at *tree.Node) bool {
	for name := range ingredient.All("identifier") {
		if _, local := m.scope.reads[name.Text()]; local && !lang.IsMember(name) &&
			!slices.ContainsFunc(m.scope.variables, func(d lang.Declaration) bool { return d.Name.Text() == name.Text() && m.knows(d, at) }) {
			return false
		}
	}
	return true
}

func (m *mutator) isDeclared(n *tree.Node) bool {
	return m.Declared(n.Text(), n).Name == n && (!m.Pack.Names.FunctionScope || !slices.ContainsFunc(m.Declarations(), func(d lang.Declaration) bool {
		return d.Name.Start < n.Start && d.Name.Text() == n.Text() && d.Scope.Contains(n)
	}))
}

// isVariable reports whether a node is the use of a variable or a constant.
func (m *mutator) isVariable(n *tree.Node) bool {
	return n.Is("identifier") && lang.Qualifier(n) == nil && !n.Sibling(1).Is("::", "!") && n.Field != "name" && n.Field != "label" && m.CallOf(n) == nil && !m.isDeclared(n)
}

// inferred matches the calls of Rust that take their type from their place, and so cannot be built upon.
var inferred = regexp.MustCompile(`\.(collect|product|into|parse\(\)\.unwrap|sum)\(\)$`)

// isValue reports whether a node is an expression whose value is used.
func (m *mutator) isValue(n *tree.Node) bool {
	k := m.kinds
	if inferred.MatchString(n.Text()) {
		return false
	}
	if n.Field == "function" || n.Field == "left" && !n.Parent.Is(k.Binary...) || n.Up().Is("expression_statement") && !m.Pack.Search.Trials.Match || n.Up().Field == "left" && n.Parent.Is("expression_list") {
		return false
	}
	return m.isVariable(n) || n.Is(slices.Concat(k.Call, k.Member, k.Index, k.Binary, k.Parens, k.Number, k.String, []string{"type_cast_expression", "list_comprehension"})...) && n.Field != "condition" && !n.Parent.Is("expression_statement")
}

// isStatement reports whether a node stands by itself in a function's block.
func (m *mutator) isStatement(n *tree.Node) bool {
	return n.Named && !n.IsComment() && n.Up().Is(m.kinds.Block...) && m.Function(n) != nil && n.Part(0).First(m.kinds.String...) != cmp.Or(n.Part(0), n)
}

// isStep reports whether a node is a simple statement that declares nothing.
func (m *mutator) isStep(n *tree.Node) bool {
	return m.isStatement(n) && n.First(m.kinds.Block...) == nil && !strings.HasSuffix(n.Kind, "declaration") && !n.Is(m.kinds.If...) && !n.Is(m.kinds.Loop...) &&
		strings.HasSuffix(n.Text(), m.End) || m.isStatement(n) && n.Is("expression_statement") && m.Pack.Names.Dynamic && !strings.Contains(n.Text(), "\n")
}

// A kind is roughly what sort of value something is, or "" if that is not plain.
type kind string

const (
	number kind = "number"
	truth  kind = "truth"
	text   kind = "text"
	list   kind = "list"
)

var kindPatterns = []struct {
	kind    kind
	pattern *regexp.Regexp
}{
	{list, regexp.MustCompile(`^&?(mut)?(\[|\{|vec!|Vec|(std::)?(vector|map|set)|(new )?(Array|Hash|Linked|Tree)?(List|Map|Set)\b|list|dict|set|map\[|make\(|sorted\()|\[\]$`)},
	{text, regexp.MustCompile(`^&?("|'..+'$|''|str\b|[sS]tring|std::string)`)},
	{truth, regexp.MustCompile(`(?i)^(bool|true$|false$)`)},
	{number, regexp.MustCompile(`^(-?[\d.]+$|u?int\d*\b|Integer|long|char$|rune|byte|[iuf]\d+$|[iu]size|size_t|float|double|number|len\(\w+\)$|range\()|\.(length|(len|size|length)\(\))$`)},
}

func kindOfText(written string) kind {
	for _, k := range kindPatterns {
		if k.pattern.MatchString(written) {
			return k.kind
		}
	}
	return ""
}

// kindOfName tells a variable's kind from its declaration.
func (m *mutator) kindOfName(name string, at *tree.Node) kind {
	d := m.Declared(name, at)
	value := cmp.Or(d.Name.Up().Child("value"), d.By.Child("value", "right"))
	if loops := d.By.Is(m.kinds.Loop...) || d.By.Is("for_in_clause", "range_clause"); loops && (value.Is("range_expression") || strings.HasPrefix(value.Text(), "range(")) {
		return number
	} else if loops || len(d.By.Child("left").Parts()) > 1 {
		value = nil
	}
	return cmp.Or(kindOfText(d.Type()), kindOfText(value.Text()))
}

func (m *mutator) kindOf(n *tree.Node) kind {
	switch op := m.operator(n).Text(); {
	case n.Is("identifier"):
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
	return kindOfText(n.Text())
}

// lengthOf returns the length of a variable, written as the function already writes it.
func (m *mutator) lengthOf(name string, at *tree.Node) string {
	if own := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\.(size|length)\b(\(\))?`).FindString(m.scope.root.Text()); own != "" {
		return own
	}
	if written := m.Declared(name, at).Type(); m.Pack.Name == "java" && (written == "String" || strings.HasSuffix(written, "]")) {
		return name + ".length" + strings.Repeat("()", strings.Count(written, "String")-strings.Count(written, "String["))
	}
	return fmt.Sprintf(m.Length, name)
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
