package lang

import (
	"bytes"
	"iter"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/role"
)

// An ErrorSite is an error in the syntax tree of its file.
type ErrorSite struct {
	Site
	*File
	Error diag.Diagnostic
	// Alike holds all the errors that share its cause, and Others all of the run.
	Alike, Others []diag.Diagnostic
}

// Node returns the smallest node at the error.
func (s *ErrorSite) Node() *tree.Node {
	start, end := s.LineRange(s.Error.Line)
	at := min(start+max(s.Error.Column, 1)-1, end)
	if s.Error.Column == 0 {
		at += len(source.Indent(s.Src, at))
	}
	return s.Root.At(at)
}

// LineRange is source.Line, in a time that does not grow with the file.
func (f *File) LineRange(line int) (start, end int) {
	if start = f.Root.LineStart(line); start == len(f.Src) {
		return start, start
	}
	return source.LineAt(f.Src, start)
}

// OnLine returns the nodes of some kinds that touch the error's line. Those
// that hold its column come first, the innermost of them first.
func (s *ErrorSite) OnLine(kinds ...string) []*tree.Node {
	start, end := source.Line(s.Src, s.Error.Line)
	var at, rest []*tree.Node
	pointed := s.Node()
	for n := range s.Root.All(kinds...) {
		switch {
		case n.Start > end || n.End <= start:
		case s.Error.Column > 0 && n.Contains(pointed):
			at = append([]*tree.Node{n}, at...)
		default:
			rest = append(rest, n)
		}
	}
	return append(at, rest...)
}

// Named returns the identifier on the error's line that spells its name, or nil.
func (s *ErrorSite) Named() *tree.Node {
	named := slices.DeleteFunc(s.OnLine(s.Pack.Kinds.Identifier...), func(n *tree.Node) bool { return n.Text() != s.Error.Name })
	at := source.Offset(s.Src, s.Error.Line, s.Error.Column)
	for _, n := range named {
		if s.Error.Column > 0 && n.End > at || s.Error.Column == 0 && IsMember(n) == (s.Error.Kind == diag.Member) {
			return n
		}
	}
	return append(named, nil)[0]
}

// Bounds on a search of the project's other files.
const (
	maxSearched = 5000
	maxParsed   = 40
	// maxSuite is the size from which a file of tests is not searched for a definition. It takes long, and holds cases.
	maxSuite = 16 << 10
)

// Mentioning yields the language's other files that hold a text, the nearest first.
func (s *ErrorSite) Mentioning(text string) iter.Seq[*File] {
	return s.among(s.Pack.Neighbours(s.Project, s.Path), text)
}

// MayDefine returns the files of WithMentioning, less the long ones of other tests.
func (s *ErrorSite) MayDefine(name string) []*File {
	others := s.Pack.Neighbours(s.Project, s.Path)
	others = slices.DeleteFunc(slices.Clone(others[:min(len(others), maxSearched)]), func(file string) bool {
		return s.Pack.IsTest(file) && len(s.Project.Read(file)) > maxSuite
	})
	return slices.AppendSeq([]*File{s.File}, s.among(others, name))
}

func (s *ErrorSite) among(others []string, text string) iter.Seq[*File] {
	return func(yield func(*File) bool) {
		parsed := 0
		for _, file := range others[:min(len(others), maxSearched)] {
			if src := s.Project.Read(file); bytes.Contains(src, []byte(text)) {
				if parsed++; parsed > maxParsed || !yield(s.Pack.Parse(file, src)) {
					return
				}
			}
		}
	}
}

// WithMentioning returns the error site's own file, then those of Mentioning.
func (s *ErrorSite) WithMentioning(text string) []*File {
	return slices.AppendSeq([]*File{s.File}, s.Mentioning(text))
}

// OutsideLoops returns the outermost loop that holds a node in its function, or else its statement.
func (f *File) OutsideLoops(n *tree.Node) *tree.Node {
	outermost := f.Statement(n)
	for ; n != nil && !n.Is(f.Pack.Kinds.Function...); n = n.Parent {
		if n.Is(f.Pack.Kinds.Loop...) {
			outermost = n
		}
	}
	return outermost
}

// IsAsync reports whether a function is marked "async".
func IsAsync(function *tree.Node) bool {
	return function != nil && slices.ContainsFunc(function.Children, func(n *tree.Node) bool {
		return n.Is("async") || n.Is(role.Modifiers) && n.First("async") != nil
	})
}

// Statement returns the statement that holds a node: its ancestor right under a block.
func (f *File) Statement(n *tree.Node) *tree.Node {
	for n != nil && n.Parent != nil && n.Parent != f.Root && !n.Parent.Is(f.Pack.Kinds.Block...) {
		n = n.Parent
	}
	return n
}

// Function returns the function that holds a node, or nil.
func (f *File) Function(n *tree.Node) *tree.Node { return n.Enclosing(f.Pack.Kinds.Function...) }
