package lang

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang/role"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// Replace returns the edit that puts a formatted text in place of a node. For
// a nil node, as a broken tree may give, it returns one that does not apply.
func (f *File) Replace(n *tree.Node, format string, args ...any) patch.Edit {
	if n == nil {
		return patch.Insert(f.Path, -1, "")
	}
	return patch.Edit{File: f.Path, Start: n.Start, End: n.End, Text: fmt.Sprintf(format, args...)}
}

// Before returns the edit that puts a text just before a node.
func (f *File) Before(n *tree.Node, text string) patch.Edit {
	return patch.Insert(f.Path, n.Start, text)
}

// After returns the edit that puts a text just after a node.
func (f *File) After(n *tree.Node, text string) patch.Edit { return patch.Insert(f.Path, n.End, text) }

// LineAbove returns the edit that puts lines before a statement, indented as it is.
func (f *File) LineAbove(n *tree.Node, lines ...string) patch.Edit {
	newline := "\n" + source.Indent(f.Src, n.Start)
	return f.Before(n, strings.Join(lines, newline)+newline)
}

// LineBelow returns the edit that puts a line after the one on which a node ends.
func (f *File) LineBelow(n *tree.Node, line string) patch.Edit {
	_, end := source.LineAt(f.Src, max(n.End-1, n.Start))
	return patch.Insert(f.Path, end, "\n"+source.Indent(f.Src, n.Start)+line)
}

// Remove returns the edit that takes a node out: with its line if it has one
// to itself, and with a comma if it is in a list.
func (f *File) Remove(n *tree.Node) patch.Edit {
	start, _ := source.LineAt(f.Src, n.Start)
	_, end := source.LineAt(f.Src, max(n.End-1, n.Start))
	if len(bytes.TrimSpace(f.Src[start:n.Start])) == 0 && len(bytes.Trim(f.Src[min(n.End, end):end], " \t,;")) == 0 {
		return patch.Edit{File: f.Path, Start: start, End: end + bytes.IndexByte(f.Src[end:], '\n') + 1}
	}
	if next := n.Sibling(1); next.Is(",") && next.Sibling(1) != nil && next.Sibling(1).Named {
		return patch.Edit{File: f.Path, Start: n.Start, End: next.Sibling(1).Start}
	}
	if previous := n.Sibling(-1); previous.Is(",") {
		return patch.Edit{File: f.Path, Start: previous.Start, End: n.End}
	}
	return f.Replace(n, "")
}

// RemoveAll returns the edits that take some items out of their lists.
func (f *File) RemoveAll(items []*tree.Node) (edits patch.Patch) {
	for _, n := range items {
		e := f.Remove(n)
		// Where only removed items follow, the comma before them goes.
		if later := n.Parent.Parts()[slices.Index(n.Parent.Parts(), n):]; n.Sibling(-1).Is(",") &&
			!bytes.Contains(f.Src[e.Start:e.End], []byte("\n")) &&
			!slices.ContainsFunc(later, func(l *tree.Node) bool { return !slices.Contains(items, l) }) {
			e.Start, e.End = n.Sibling(-1).Start, n.End
		}
		edits = append(edits, e)
	}
	return edits
}

// AddImport returns the edit that adds an import after the file's others, or
// else after the comments and clauses with which it begins.
func (f *File) AddImport(line string) patch.Edit {
	var last, header *tree.Node
	for _, n := range f.Root.Children {
		docstring := n.Is(role.Statement) && len(n.Parts()) == 1 && n.Parts()[0].Is(f.Pack.Kinds.String...)
		switch {
		case !n.Named:
		case n.Is(f.Pack.Kinds.Import...):
			last = n
		case last != nil && !n.IsComment():
			return f.LineBelow(last, line)
		case docstring || n.Is(role.Header) || n.Text() == "#pragma once\n":
			header = n
		case n.IsComment() &&
			(n.Sibling(1).Line() != n.Line()+bytes.Count([]byte(n.Text()), []byte("\n"))+1 || n.Line() <= 2 && n.Text()[0] == '#'):
			header = n // a comment that belongs to no statement
		case !n.IsComment() && header != nil && bytes.Count(f.Src[header.End-1:n.Start], []byte("\n")) < 2:
			return f.LineBelow(header, "\n"+line+"\n")
		case !n.IsComment() && header != nil:
			return f.LineBelow(header, "\n"+line)
		case !n.IsComment():
			start, _ := source.LineAt(f.Src, 0)
			return patch.Insert(f.Path, start, line+"\n\n")
		}
	}
	if last == nil {
		last = f.Root
	}
	return f.LineBelow(last, line)
}
