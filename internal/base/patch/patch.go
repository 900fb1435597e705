// Package patch holds edits as plain data. It works on bytes, so that nothing
// outside an edit is ever decoded or written differently.
package patch

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// An Edit replaces the bytes [Start, End) of a file with Text.
type Edit struct {
	File       string // relative to the project, with forward slashes
	Start, End int
	Text       string
	// Raw is true if Text's line ends are meant as they are. Only such an edit creates a file.
	Raw bool
	// Delete is true if the file itself goes.
	Delete bool
}

// Insert returns the edit that puts text at an offset.
func Insert(file string, at int, text string) Edit {
	return Edit{File: file, Start: at, End: at, Text: text}
}

// growth is how many bytes the edit adds to its file.
func (e Edit) growth() int { return len(e.Text) - (e.End - e.Start) }

// A Patch is a set of edits whose offsets all refer to the same version of the
// files. Insertions at one offset keep their order.
type Patch []Edit

// Files returns the files that the patch edits, sorted.
func (p Patch) Files() []string {
	files := make([]string, len(p))
	for i, e := range p {
		files[i] = e.File
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// In returns the patch's edits of one file, in the order of their offsets.
func (p Patch) In(file string) Patch {
	edits := slices.DeleteFunc(slices.Clone(p), func(e Edit) bool { return e.File != file })
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return edits
}

// Apply returns src with the patch's edits of that file made. It fails, having
// made none, if two overlap or one lies outside src.
func (p Patch) Apply(file string, src []byte) ([]byte, error) {
	out, done := make([]byte, 0, len(src)+64), 0
	for _, e := range p.In(file) {
		if e.Start < done || e.End < e.Start || e.End > len(src) {
			return nil, fmt.Errorf("%s: the edit of bytes %d to %d overlaps another or lies outside the file", file, e.Start, e.End)
		}
		if e.Delete {
			return nil, nil
		}
		out = append(append(out, src[done:e.Start]...), e.Text...)
		done = e.End
	}
	return append(out, src[done:]...), nil
}

// Fit returns the edit with its new lines ending as their neighbours in src do.
func (e Edit) Fit(src []byte) Edit {
	if e.Raw || !strings.Contains(e.Text, "\n") || e.Start < 0 || e.Start > len(src) {
		return e
	}
	newline := bytes.LastIndexByte(src[:e.Start], '\n')
	if next := bytes.IndexByte(src[e.Start:], '\n'); next >= 0 {
		newline = e.Start + next
	}
	if newline > 0 && src[newline-1] == '\r' {
		e.Text = strings.ReplaceAll(strings.ReplaceAll(e.Text, "\r\n", "\n"), "\n", "\r\n")
	}
	return e
}

// Invert returns the patch that takes p back. Its offsets refer to the files
// as p leaves them; read gives them as they were before.
func (p Patch) Invert(read func(file string) []byte) Patch {
	var back Patch
	for _, file := range p.Files() {
		src, shift := read(file), 0
		for _, e := range p.In(file) {
			start := e.Start + shift
			back = append(back, Edit{
				File: file, Start: start, End: start + len(e.Text), Text: string(src[e.Start:e.End]), Raw: true,
				Delete: src == nil,
			})
			shift += e.growth()
		}
	}
	return back
}

// With returns the patch and more edits, less those that it has or that overlap one of its own.
func (p Patch) With(more ...Edit) Patch {
	for _, e := range more {
		if !slices.ContainsFunc(p, func(o Edit) bool { return o == e || o.File == e.File && o.Start < e.End && e.Start < o.End }) {
			p = append(p, e)
		}
	}
	return p
}

// Rebase returns p moved so that it applies after other, which refers to the
// same version of the files. It reports false if the two touch the same bytes.
func (p Patch) Rebase(other Patch) (Patch, bool) {
	moved := slices.Clone(p)
	for i, e := range p {
		for _, o := range other.In(e.File) {
			switch {
			case o.End <= e.Start:
				moved[i].Start += o.growth()
				moved[i].End += o.growth()
			case o.Start < e.End:
				return nil, false
			}
		}
	}
	return moved, true
}
