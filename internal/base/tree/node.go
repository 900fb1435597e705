package tree

import (
	"iter"
	"slices"
	"sync"
)

// A Node is a piece of syntax. Its methods accept a nil node, so that a path
// such as n.Child("body").Child("name").Text() needs no checks on the way.
type Node struct {
	Kind       string // the grammar's name for it, or the text of a keyword or punctuation
	Field      string // its role in its parent, if the grammar names one
	Named      bool   // false for keywords and punctuation
	Start, End int    // offsets in bytes
	Parent     *Node
	Children   []*Node

	file        *file
	first, last int // the node and those under it, in file.nodes
}

// A file is what the nodes of one tree share.
type file struct {
	src    string
	nodes  []*Node // parents first, in source order
	errors []int   // indexes into nodes
	roles  map[string][]string

	findLines, findNames, setRoles sync.Once
	lineEnds                       []int
	names                          map[string][]*Node // by their text, in source order
}

// Text returns the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.file.src[n.Start:n.End]
}

// Line returns the line on which the node starts, counted from 1.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	above, _ := slices.BinarySearch(n.file.lines(), n.Start)
	return above + 1
}

// LineStart returns the offset of a line of the node's file, counted from 1, or else the file's end.
func (n *Node) LineStart(line int) int {
	switch ends := n.file.lines(); {
	case line <= 1:
		return 0
	case line-2 < len(ends):
		return ends[line-2] + 1
	}
	return len(n.file.src)
}

// lines returns the offsets at which lines end.
func (f *file) lines() []int {
	f.findLines.Do(func() {
		for i := range len(f.src) {
			if f.src[i] == '\n' {
				f.lineEnds = append(f.lineEnds, i)
			}
		}
	})
	return f.lineEnds
}

// Spelling returns the identifiers under n that spell a name, in source order. kinds holds the grammar's kinds of
// identifier, and must be the same in every call. The caller must not change the list.
func (n *Node) Spelling(name string, kinds []string) []*Node {
	if n == nil {
		return nil
	}
	f := n.file
	f.findNames.Do(func() {
		f.names = map[string][]*Node{}
		for _, m := range f.nodes {
			if m.Is(kinds...) {
				f.names[m.Text()] = append(f.names[m.Text()], m)
			}
		}
	})
	byIndex := func(m *Node, index int) int { return m.first - index }
	from, _ := slices.BinarySearchFunc(f.names[name], n.first, byIndex)
	to, _ := slices.BinarySearchFunc(f.names[name], n.last, byIndex)
	return f.names[name][from:to]
}

// WithRoles lets names that start with "@" stand for some kinds, throughout a tree that nothing reads yet.
func (n *Node) WithRoles(roles map[string][]string) *Node {
	n.file.setRoles.Do(func() { n.file.roles = roles })
	return n
}

// Is reports whether the node is of one of the kinds, or plays one of them as a role.
func (n *Node) Is(kinds ...string) bool {
	for i := 0; n != nil && i < len(kinds); i++ {
		if kind := kinds[i]; kind == n.Kind || len(kind) > 1 && kind[0] == '@' && slices.Contains(n.file.roles[kind], n.Kind) {
			return true
		}
	}
	return false
}

// Child returns the first child in one of the roles, or nil.
func (n *Node) Child(fields ...string) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if slices.Contains(fields, child.Field) {
			return child
		}
	}
	return nil
}

// Parts returns the children that are not keywords, punctuation or comments.
func (n *Node) Parts() []*Node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(n.Children), func(c *Node) bool { return !c.Named || c.IsComment() })
}

// IsComment reports whether the node is a comment, in any of the grammars.
func (n *Node) IsComment() bool { return n.Is("comment", "line_comment", "block_comment") }

// Enclosing returns the node or its nearest ancestor of one of the kinds, or nil.
func (n *Node) Enclosing(kinds ...string) *Node {
	for n != nil && !n.Is(kinds...) {
		n = n.Parent
	}
	return n
}

// Contains reports whether other lies within the node.
func (n *Node) Contains(other *Node) bool {
	return n != nil && other != nil && n.Start <= other.Start && other.End <= n.End
}

// All yields the node and everything under it, parents first, in source order.
// Given kinds, it yields only nodes of those.
func (n *Node) All(kinds ...string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, m := range n.file.nodes[n.first:n.last] {
			if (len(kinds) == 0 || m.Is(kinds...)) && !yield(m) {
				return
			}
		}
	}
}

// At returns the smallest node under n that holds the byte at an offset, or n.
func (n *Node) At(offset int) *Node {
	if n == nil {
		return nil
	}
	i, _ := slices.BinarySearchFunc(n.Children, offset+1, func(child *Node, end int) int { return child.End - end })
	if i < len(n.Children) && n.Children[i].Start <= offset {
		return n.Children[i].At(offset)
	}
	return n
}

// Tokens returns the text of the node's leaves, without comments. Two nodes
// with equal tokens differ only in layout. A string literal is one token.
func (n *Node) Tokens() []string {
	if n == nil || n.IsComment() || n.Start == n.End {
		return nil
	}
	if len(n.Children) == 0 || n.Is("string", "string_literal", "interpreted_string_literal",
		"raw_string_literal", "template_string", "char_literal") && n.Named {
		return []string{n.Text()}
	}
	var tokens []string
	for _, child := range n.Children {
		tokens = append(tokens, child.Tokens()...)
	}
	return tokens
}

// Errors counts the places under n at which the parser gave up or made something up.
func (n *Node) Errors() (count int) {
	if n == nil {
		return 0
	}
	for _, at := range n.file.errors {
		if n.first <= at && at < n.last {
			count++
		}
	}
	return count
}

// Sibling returns the node that stands so many places after n in its parent, or nil.
func (n *Node) Sibling(places int) *Node {
	if n == nil || n.Parent == nil {
		return nil
	}
	siblings := n.Parent.Children
	i, _ := slices.BinarySearchFunc(siblings, n.Start, func(s *Node, start int) int { return s.Start - start })
	if i += slices.Index(siblings[i:], n) + places; 0 <= i && i < len(siblings) {
		return siblings[i]
	}
	return nil
}

// Part returns one of Parts, counted from the end if i is negative, or nil.
func (n *Node) Part(i int) *Node {
	if n == nil {
		return nil
	}
	children := slices.All(n.Children)
	if i < 0 {
		children, i = slices.Backward(n.Children), -i-1
	}
	for _, child := range children {
		if !child.Named || child.IsComment() {
			continue
		}
		if i--; i < 0 {
			return child
		}
	}
	return nil
}

// Up returns the node's parent, or nil.
func (n *Node) Up() *Node {
	if n == nil {
		return nil
	}
	return n.Parent
}

// First returns the first node of some kinds under n, or nil.
func (n *Node) First(kinds ...string) *Node {
	for found := range n.All(kinds...) {
		return found
	}
	return nil
}
