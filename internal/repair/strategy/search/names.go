package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// opposites holds groups of words that people put for each other.
var opposites = strings.Split(`min max, minimum maximum, lower upper, lowercase uppercase, floor ceil round trunc, any all, some every,
	first last, start end, starts ends, begin end, left right, prefix suffix, positive negative, even odd, front back, next prev,
	push pop, shift pop, push unshift, keys values items, key value, width height, row col, x y, low high, lo hi, src dst, old new,
	and or, union intersection difference, add sub, add remove, append extend insert, strip lstrip rstrip, find rfind, index rindex,
	split rsplit, sum len, sorted reversed, sort reverse, take skip, less greater,
	before after, ok err, some none, digit alpha alnum, int float`, ",")

// rivalsOf returns a name with one of its words replaced by an opposite, in the same case.
func rivalsOf(name string) (names []string) {
	words := delta.Words(name)
	for _, group := range opposites {
		group := strings.Fields(group)
		for _, word := range group {
			at := strings.LastIndex(strings.ToLower(name), word)
			if at < 0 || !slices.Contains(words, word) && (len(word) < 4 || len(words) > 1) {
				continue
			}
			for _, other := range group {
				switch was := name[at : at+len(word)]; {
				case was == strings.ToUpper(was) && len(was) > 1:
					other = strings.ToUpper(other)
				case was != word:
					other = strings.ToUpper(other[:1]) + other[1:]
				}
				names = append(names, name[:at]+other+name[at+len(word):])
			}
		}
	}
	return names
}

// kinship is how much less it costs to confuse two names that are alike.
func kinship(a, b string) float64 {
	if slices.Contains(rivalsOf(a), b) || len(a) == 1 && len(b) == 1 ||
		strings.TrimRight(a, "0123456789") == strings.TrimRight(b, "0123456789") ||
		slices.ContainsFunc(delta.Words(a), func(w string) bool { return slices.Contains(delta.Words(b), w) }) {
		return 0.6
	}
	return 0
}

// wrongVariable puts another variable that is in scope.
func wrongVariable(m *mutator, n *tree.Node) {
	if !m.isVariable(n) {
		return
	}
	_, local := m.scope.reads[n.Text()]
	if !local {
		m.wrongGlobal(n)
		return
	}
	uses := slices.DeleteFunc(m.Uses(n.Text(), n.Enclosing(m.kinds.Assignment...)), lang.IsMember)
	for i, name := range m.visible(n) {
		cost := 2.7 + 0.05*float64(i) + m.misfit(m.kindOf(n), m.kindOfName(name, n)) - kinship(n.Text(), name)
		// A variable that is updated stands on both sides.
		if m.put(cost, n, name); len(uses) == 2 && uses[0] == n {
			m.add(cost+0.8, "`"+name+"` for each `"+n.Text()+"`", m.Replace(n, "%s", name), m.Replace(uses[1], "%s", name))
		}
	}
	if m.isValue(n) && m.isCounted(n) {
		m.put(5, n, "0")
		m.put(5, n, "1")
	}
}

// wrongGlobal proposes the file's other constants or functions, those with names alike first.
func (m *mutator) wrongGlobal(n *tree.Node) {
	own := m.Declared(n.Text(), n)
	if own.Name == nil {
		return
	}
	var others []*tree.Node
	for _, d := range m.Declarations() {
		if d.Scope == own.Scope && d.By.Kind == own.By.Kind && !m.InTest(d.Name) &&
			len(lang.ParamList(d.By).Parts()) == len(lang.ParamList(own.By).Parts()) {
			others = append(others, d.Name)
		}
	}
	for _, other := range nearest(others, own.Name) {
		m.put(4.2-2*kinship(n.Text(), other.Text()), n, other.Text())
	}
}

// wrongMember proposes another field or function: an opposite, or one that the file takes of the same thing.
func wrongMember(m *mutator, n *tree.Node) {
	if !n.Is(m.kinds.Identifier...) || lang.Qualifier(n) == nil && m.CallOf(n) == nil {
		return
	}
	for _, name := range rivalsOf(n.Text()) {
		m.put(2.4, n, name)
	}
	receiver := lang.Qualifier(n)
	if receiver == nil {
		m.wrongGlobal(n)
		return
	}
	var others []*tree.Node
	for other := range m.Root.All(n.Kind) {
		if lang.Qualifier(other).Text() == receiver.Text() && (m.CallOf(other) == nil) == (m.CallOf(n) == nil) &&
			!slices.ContainsFunc(others, func(seen *tree.Node) bool { return seen.Text() == other.Text() }) {
			others = append(others, other)
		}
	}
	for _, other := range nearest(others, n) {
		m.put(3.8-2*kinship(n.Text(), other.Text()), n, other.Text())
	}
}

// wrongExpression puts a variable for an expression, or an expression of the function for another.
func wrongExpression(m *mutator, n *tree.Node) {
	if !m.isValue(n) || n.Is(m.kinds.Parens...) || n.Is(m.kinds.String...) || m.isCondition(n) || m.kindOf(n) == truth {
		return
	}
	k, size := m.kindOf(n), float64(len(n.Tokens()))/8
	for _, name := range m.visible(n) {
		other := m.kindOfName(name, n)
		if len(n.Children) > 0 && n.Field != m.kinds.Object {
			m.put(4+size+m.misfit(k, other), n, name)
		}
		if (other == list || other == text || other == "" && m.Pack.Names.Dynamic) && m.isCounted(n) {
			length := m.lengthOf(name, n)
			m.put(5+size, n, length)
			if cast := m.cast(); cast != "" {
				m.put(5+size, n, fmt.Sprintf(cast, length))
			}
		}
	}
	for _, other := range nearest(m.scope.values, n) {
		if !other.Contains(n) && m.closed(other, n) && n.Field != m.kinds.Object &&
			(!other.Is(m.kinds.Binary...) || class(m.operator(n.Parent).Text()) != computing) {
			m.put(5.2+size+m.misfit(k, m.kindOf(other)), n, other.Text())
		}
	}
}

// cast returns the format that converts a number to the kind of fraction that the function has, where that must be written.
func (m *mutator) cast() string {
	for _, format := range m.Casts {
		words := strings.FieldsFunc(strings.ReplaceAll(format, "%s", ""), func(c rune) bool { return !lex.IsWord(c) })
		if name := words[len(words)-1]; strings.Contains(m.scope.root.Text(), name) {
			return format
		}
	}
	return ""
}

// swappedNames lets two variables change places in one statement, or in what two statements in a row assign.
func swappedNames(m *mutator, n *tree.Node) {
	if !m.isStatement(n) {
		return
	}
	uses := func(n *tree.Node) []*tree.Node {
		return slices.DeleteFunc(slices.Collect(n.All(m.Nodes.Variable)), func(use *tree.Node) bool {
			_, local := m.scope.reads[use.Text()]
			return !local || lang.IsMember(use) || m.Statement(use) != n
		})
	}
	own := uses(n)
	for i, a := range own[:min(len(own), 8)] {
		for _, b := range own[i+1 : min(len(own), 8)] {
			if a.Text() == b.Text() || m.misfit(m.kindOf(a), m.kindOf(b)) > 1 {
				continue
			}
			m.swap(4.2-kinship(a.Text(), b.Text()), a, b)
			var edits patch.Patch
			for _, use := range own {
				if other := map[string]string{a.Text(): b.Text(), b.Text(): a.Text()}[use.Text()]; other != "" {
					edits = append(edits, m.Replace(use, "%s", other))
				}
			}
			m.add(4.4, "`"+a.Text()+"` and `"+b.Text()+"` swapped throughout", edits...)
		}
	}
	// Two statements alike may each have the other's part.
	for _, other := range nearest(slices.Collect(m.scope.root.All(n.Kind)), n) {
		a, b := n.Tokens(), other.Tokens()
		theirs, alike := uses(other), len(a) == len(b) && n.First(m.kinds.Block...) == nil
		if alike && len(own) > 0 && len(theirs) > 0 && own[0].Text() != theirs[0].Text() {
			m.swap(3.8, own[0], theirs[0])
		}
	}
}
