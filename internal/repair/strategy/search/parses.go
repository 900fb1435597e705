package search

import (
	"cmp"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/repair/trial"
)

// around returns the innermost function that holds all of an edit, or else the root.
func (e *edit) around() *tree.Node {
	n := e.file.Function(e.file.Root.At(e.patch[0].Start))
	outside := func(p patch.Edit) bool { return p.Start < n.Start || n.End < p.End }
	for n != nil && slices.ContainsFunc(e.patch, outside) {
		n = e.file.Function(n.Parent)
	}
	return cmp.Or(n, e.file.Root)
}

// textOf returns a node that holds the edit, as edited.
func (e *edit) textOf(n *tree.Node) ([]byte, error) {
	text, err := e.patch.Apply(e.file.Path, e.file.Src)
	if err != nil {
		return nil, err
	}
	return text[n.Start : n.End+len(text)-len(e.file.Src)], nil
}

// parses reports whether the grammar has no more to say against the edited function than before.
func (e *edit) parses() bool {
	around, grammar := e.around(), e.file.Pack.Grammar(e.file.Path)
	edited, err := e.textOf(around)
	if err != nil {
		return false
	}
	errors := len(tree.Errors(grammar, edited))
	return errors == 0 || errors <= len(tree.Errors(grammar, []byte(around.Text())))
}

// wellFormed leaves out what an exact parser refuses, if it is a quick one. In a build, a parse error hides all others.
func (s *search) wellFormed(edits []*edit) (kept []*edit) {
	f := edits[0].file
	if f.Pack.Syntax.Slow {
		return edits
	}
	// The texts with the edits come first, and then each function as it is.
	texts, unedited := make([][]byte, len(edits)), map[*tree.Node]int{}
	for i, e := range edits {
		around := e.around()
		edited, _ := e.textOf(around) // it has been applied before
		if texts[i] = excerpt(f.Src, around, edited); unedited[around] == 0 {
			unedited[around], texts = len(texts), append(texts, excerpt(f.Src, around, []byte(around.Text())))
		}
	}
	site := s.Site
	site.Project = s.Project.With(nil) // nothing that the search starts has the user's network
	verdicts := f.Pack.Syntax.Parse(s.ctx, site, f.Path, texts)
	for i, e := range edits {
		if verdicts != nil && verdicts[i].Errors > verdicts[unedited[e.around()]].Errors {
			e.result = trial.Result{Status: trial.Invalid}
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}

// excerpt returns a file with a text for one node, and without the declarations beside that, but for the file's first.
func excerpt(src []byte, n *tree.Node, text []byte) []byte {
	for ; n.Parent != nil; n = n.Parent {
		outer, start, end := n.Parent, n.Start, n.End
		switch first := outer.Part(0); {
		case outer.Parent == nil && first != n:
			return slices.Concat(src[:first.End], []byte("\n"), text)
		case outer.Parent == nil || outer.Field == "body":
			start, end = min(start, first.Start), max(end, outer.Part(-1).End)
		}
		text = slices.Concat(src[outer.Start:start], text, src[end:outer.End])
	}
	return text
}
