package gate

import (
	"bytes"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/lang/merge"
)

// An inspection is a case with its changed files parsed once, for all rules.
type inspection struct {
	Case
	files []*changed
	// sources holds the files of a known language that are no tests.
	sources []*changed
	known   *examples       // once they have been read
	own     *delta.Delta    // the patch's own, likewise
	patched []string        // the words of each source with the patch, once they are needed
	removed map[string]bool // the names that the patch takes out of the source, likewise
	// units returns the tests and their helpers in the changed files, before and after.
	units func() []pair
}

// changed is one file of the patch.
type changed struct {
	patch.Change
	hunks patch.Patch
	// The rest is nil where no pack knows the file's language. A file that is
	// created or deleted is empty on its other side. Before the patch, the tree
	// may have errors.
	pack          *lang.Pack
	before, after *lang.File
	// oldTests and newTests hold the file's test code.
	oldTests, newTests []*tree.Node
	old, now           string // the two files' tokens, once they have been joined
}

func newInspection(c Case) *inspection {
	in := &inspection{Case: c}
	in.units = sync.OnceValue(in.pairs)
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	for _, change := range c.After.Since(c.Before) {
		if slices.Contains(c.ByTool, change.File) &&
			(!isTestData(change.File) || c.Packs.For(change.File) != nil || merge.Conflicts(change.Old) != nil) {
			continue
		}
		f := &changed{Change: change, hunks: change.Edits(), pack: c.Packs.For(change.File)}
		if in.files = append(in.files, f); f.pack == nil {
			continue
		}
		if !f.pack.IsTest(f.File) {
			in.sources = append(in.sources, f)
		}
		parsing.Go(func() error { f.before, f.oldTests = f.parse(f.Old); return nil })
		parsing.Go(func() error { f.after, f.newTests = f.parse(f.New); return nil })
	}
	_ = parsing.Wait() // no parse fails
	return in
}

func (f *changed) parse(src []byte) (*lang.File, []*tree.Node) {
	file := f.pack.Parse(f.File, src)
	return file, file.Tests()
}

// firstDifference returns the first line of a file that a change alters.
func firstDifference(c patch.Change) int {
	same := 0
	for same < min(len(c.Old), len(c.New)) && c.Old[same] == c.New[same] {
		same++
	}
	return bytes.Count(c.Old[:same], []byte("\n")) + 1
}

// refuse returns the one reason for a line of the file.
func (f *changed) refuse(line int, why refusal, format string, args ...any) []Reason {
	return []Reason{refuseAt(diag.Place{File: f.File, Line: max(line, 1)}, why, format, args...)}
}

// inNewTest reports whether a node of the patched file is test code.
func (f *changed) inNewTest(n *tree.Node) bool {
	return slices.ContainsFunc(f.newTests, func(test *tree.Node) bool { return test.Contains(n) })
}

// touches reports whether the patch wrote any line in a range of the patched file.
func (f *changed) touches(start, end int) bool {
	shift := 0
	for _, h := range f.hunks {
		if from := h.Start + shift; from < end && start < from+len(h.Text) {
			return true
		}
		shift += len(h.Text) - (h.End - h.Start)
	}
	return false
}

// hunkAt returns the hunk that replaces an offset of the old file.
func (f *changed) hunkAt(offset int) (patch.Edit, bool) {
	for _, h := range f.hunks {
		if h.Start <= offset && offset < h.End {
			return h, true
		}
	}
	return patch.Edit{}, false
}

// gained returns a node of some kinds that the patch wrote and that fits, if
// the file has more such nodes than before. Code that only moves gains nothing.
func (f *changed) gained(kinds []string, fits func(*lang.File, *tree.Node) bool) *tree.Node {
	if len(kinds) == 0 {
		return nil
	}
	count := func(file *lang.File) (count int) {
		for n := range file.Root.All(kinds...) {
			if fits(file, n) {
				count++
			}
		}
		return count
	}
	for n := range f.after.Root.All(kinds...) {
		if f.touches(n.Start, n.End) && !f.inNewTest(n) && fits(f.after, n) {
			if count(f.after) > count(f.before) {
				return n
			}
			break
		}
	}
	return nil
}

// gainedMatch returns a match of a pattern that the patch wrote outside a
// string, with its line, if the file has more of them than before.
func (f *changed) gainedMatch(pattern *regexp.Regexp) (text string, line int) {
	if pattern == nil || !slices.ContainsFunc(f.hunks, func(h patch.Edit) bool { return pattern.MatchString(h.Text) }) {
		return "", 0
	}
	matches := func(file *lang.File) [][]int {
		return slices.DeleteFunc(pattern.FindAllIndex(file.Src, -1), func(m []int) bool {
			literal := file.Root.At(m[0]).Enclosing(f.pack.Kinds.String...)
			return literal != nil && literal.Start < m[0]
		})
	}
	now := matches(f.after)
	for _, m := range now {
		if f.touches(m[0], m[1]) && len(now) > len(matches(f.before)) {
			line, _ = source.Position(f.New, m[1]-1)
			return brief(string(f.New[m[0]:m[1]])), line
		}
	}
	return "", 0
}

// failing returns the lines of the old file at which the command failed, or through which it got there.
func (in *inspection) failing(f *changed) (lines []int) {
	for _, d := range in.Red.Diagnostics {
		for _, frame := range append([]diag.Frame{{Place: d.Place}}, d.Stack...) {
			if frame.File == f.File && frame.Line > 0 && d.Kind != diag.Unused && d.Kind != diag.Lint &&
				!slices.Contains(lines, frame.Line) {
				lines = append(lines, frame.Line)
			}
		}
	}
	return lines
}
