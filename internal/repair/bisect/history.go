package bisect

import (
	"bytes"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
)

// A Step is a commit, or with no Commit the work that is not committed.
type Step struct {
	Commit, Subject string
	Changes         []patch.Change
}

// A History is the hunks that lead to a project, the oldest first. State k is the project with the first k of them.
type History struct {
	now   *source.Project
	steps []Step
	hunks []hunk
}

// A hunk is an edit of a change's Old. Without one it is the whole change.
type hunk struct {
	step   int
	change *patch.Change
	edit   *patch.Edit
}

// New returns the history of a project, whose steps must end in it.
func New(now *source.Project, steps []Step) *History {
	h := &History{now: now, steps: steps}
	for i, step := range steps {
		for j := range step.Changes {
			c := &step.Changes[j]
			if c.Old == nil || c.New == nil || bytes.IndexByte(c.Old, 0) >= 0 || bytes.IndexByte(c.New, 0) >= 0 {
				h.hunks = append(h.hunks, hunk{step: i, change: c})
				continue
			}
			for _, e := range c.Edits() {
				h.hunks = append(h.hunks, hunk{i, c, &e})
			}
		}
	}
	return h
}

// Len is the number of candidates.
func (h *History) Len() int { return len(h.hunks) }

// state returns state k, less one hunk of its last step if that is not -1.
func (h *History) state(k, less int) *source.Project {
	files, edits := map[string][]byte{}, map[*patch.Change]patch.Patch{}
	for i, hunk := range slices.Backward(h.hunks) {
		if i >= k || i == less {
			files[hunk.change.File], edits[hunk.change] = hunk.change.Old, append(patch.Patch{}, edits[hunk.change]...)
		} else if kept, split := edits[hunk.change]; hunk.edit != nil && (split || less >= 0 && h.hunks[less].change == hunk.change) {
			edits[hunk.change] = append(kept, *hunk.edit)
		}
	}
	for c, kept := range edits {
		if len(kept) > 0 {
			files[c.File], _ = kept.Apply(c.File, c.Old) // they are edits of that text
		}
	}
	return h.now.With(files).VouchedAs(h.now)
}

// wholeness is 2 for a state between two commits, 1 between two files and else 0. The higher, the likelier it builds.
func (h *History) wholeness(k int) int {
	switch {
	case h.hunks[k-1].step != h.hunks[k].step:
		return 2
	case h.hunks[k-1].change != h.hunks[k].change:
		return 1
	}
	return 0
}

// A Hunk is a place in the files as a step left them.
type Hunk struct {
	Commit, Subject, File string
	Line, Lines           int
	Diff                  string
}

func (h *History) describe(i int) Hunk {
	hunk := h.hunks[i]
	step, change := h.steps[hunk.step], *hunk.change
	d := Hunk{Commit: step.Commit, Subject: step.Subject, File: change.File, Line: 1}
	if e := hunk.edit; e != nil {
		d.Line, d.Lines = 1+bytes.Count(change.Old[:e.Start], []byte("\n")), strings.Count(e.Text, "\n")
		for _, other := range h.hunks[:i] {
			if other.change == hunk.change {
				d.Line += strings.Count(other.edit.Text, "\n") - bytes.Count(change.Old[other.edit.Start:other.edit.End], []byte("\n"))
			}
		}
		change.New, _ = patch.Patch{*e}.Apply(change.File, change.Old) // it is an edit of that text
	}
	d.Diff = patch.Diff([]patch.Change{change})
	return d
}
