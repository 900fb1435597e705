package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// graft returns the project with only some hunks of the change. All of it is the user's own code.
func (in *inspection) graft(keeps func(*changed, patch.Edit) bool) *source.Project {
	files := map[string][]byte{}
	for _, f := range in.files {
		kept := slices.DeleteFunc(slices.Clone(f.hunks), func(h patch.Edit) bool { return !keeps(f, h) })
		switch len(kept) {
		case len(f.hunks):
		case 0:
			files[f.File] = f.Old
		default:
			files[f.File], _ = kept.Apply(f.File, f.Old) // hunks do not overlap
		}
	}
	return in.After.With(files).Vouched()
}

// without returns the project with all of the change but some hunks.
func (in *inspection) without(hunks patch.Patch) *source.Project {
	return in.graft(func(_ *changed, h patch.Edit) bool { return !slices.Contains(hunks, h) })
}

// only returns the project with nothing of the change but some hunks.
func (in *inspection) only(hunks patch.Patch) *source.Project {
	return in.graft(func(_ *changed, h patch.Edit) bool { return slices.Contains(hunks, h) })
}

// testHunks returns the hunks that edit tests or their data.
func (in *inspection) testHunks() (hunks patch.Patch) {
	for _, f := range in.files {
		hunks = append(hunks, slices.DeleteFunc(slices.Clone(f.hunks), func(h patch.Edit) bool { return !f.ofTests(h) })...)
	}
	return hunks
}

// ofTests reports whether a hunk edits tests or their data, and no other code.
func (f *changed) ofTests(h patch.Edit) bool {
	if f.pack == nil || f.pack.IsTest(f.File) || strings.Contains(f.File, "testdata/") {
		return f.pack != nil || isTestData(f.File)
	}
	inside, outside := 0, 0
	tally := func(text string, at int, tests []*tree.Node) {
		for line := range strings.Lines(text) {
			first := at + len(line) - len(strings.TrimLeft(line, " \t"))
			if at += len(line); slices.ContainsFunc(tests, func(n *tree.Node) bool { return n.Start <= first && first < n.End }) {
				inside++
			} else if len(f.words(line)) > 0 {
				outside++
			}
		}
	}
	tally(string(f.Old[h.Start:h.End]), h.Start, f.oldTests)
	tally(h.Text, f.landing(h), f.newTests)
	return inside > 0 && outside == 0
}

// landing returns the offset in the new file at which a hunk's text stands.
func (f *changed) landing(h patch.Edit) int {
	at := h.Start
	for _, earlier := range f.hunks {
		if earlier.End <= h.Start && earlier != h {
			at += len(earlier.Text) - (earlier.End - earlier.Start)
		}
	}
	return at
}

// lineNow returns the line of the new file that an offset of the old one has become.
func (f *changed) lineNow(offset int) int {
	h, edited := f.hunkAt(offset)
	if !edited {
		h = patch.Edit{Start: offset, End: offset}
	}
	line, _ := source.Position(f.New, min(f.landing(h), max(len(f.New)-1, 0)))
	return max(line, 1)
}

// wrote returns the hunks that wrote any of a range of the new file.
func (f *changed) wrote(start, end int) patch.Patch {
	return slices.DeleteFunc(slices.Clone(f.hunks), func(h patch.Edit) bool {
		at := f.landing(h)
		return at >= end || at+len(h.Text) <= start
	})
}
