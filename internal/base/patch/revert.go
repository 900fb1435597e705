package patch

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"
)

// Edits returns the change as edits of whole lines.
func (c Change) Edits() Patch {
	var edits Patch
	for _, e := range udiff.Lines(string(c.Old), string(c.New)) {
		edits = append(edits, Edit{File: c.File, Start: e.Start, End: e.End, Text: e.New})
	}
	return edits
}

// From returns the patch that makes the changes, byte for byte.
func From(changes []Change) (edits Patch) {
	for _, c := range changes {
		if c.Old == nil || c.New == nil {
			edits = append(edits, Edit{File: c.File, End: len(c.Old), Text: string(c.New), Raw: true, Delete: c.New == nil})
			continue
		}
		for _, e := range c.Edits() {
			e.Raw = true
			edits = append(edits, e)
		}
	}
	return edits
}

// Onto returns the same edits as a change of another version of the file. It reports false if that differs in the same lines.
func (c Change) Onto(other []byte) (Change, bool) {
	return Change{File: c.File, Old: c.New, New: c.Old}.Revert(other)
}

// Revert returns the change that takes c back out of the file as it is now,
// and keeps later edits. It reports false if those touch the same lines.
func (c Change) Revert(now []byte) (Change, bool) {
	if bytes.Equal(now, c.New) || bytes.Equal(now, c.Old) {
		return Change{File: c.File, Old: now, New: c.Old}, true
	}
	later := Change{File: c.File, Old: c.New, New: now}.Edits()
	back, ok := Change{File: c.File, Old: c.New, New: c.Old}.Edits().Rebase(later)
	if !ok || now == nil || c.Old == nil || c.New == nil {
		return Change{}, false
	}
	reverted, err := back.Apply(c.File, now)
	return Change{File: c.File, Old: now, New: reverted}, err == nil
}
