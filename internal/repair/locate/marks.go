package locate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/trial"
)

// maxMarked is how many files are marked, those nearest to the failing test first.
const maxMarked = 400

// A mark is a statement that says when it runs. Those of tests have odd numbers, and those of the source even ones.
type mark struct {
	file *lang.File
	node *tree.Node

	// The rest is for tests.
	enters  bool // it begins a test, or a hook that goes before one
	repeats bool // it begins a turn of a loop, and so a row of a table
	asserts bool
	// fails is true if to get here is to fail, and after is true if it stands after a statement at which some test has failed.
	fails, after bool
	watched      bool // there is such a mark after it
}

// marks holds those of a project by their numbers. Some numbers are not in use.
type marks struct {
	all     []mark
	numbers map[*tree.Node]int
	parsed  map[string]*lang.File
	files   map[string][]byte // with the marks in them
}

func (m *marks) add(one mark, inTest bool) int {
	if (len(m.all)%2 == 1) != inTest {
		m.all = append(m.all, mark{})
	}
	m.all = append(m.all, one)
	return len(m.all) - 1
}

// markable returns the files of the source and the tests that a trace follows.
func (x *index) markable() []string {
	files := append(slices.Clone(x.Files[:1]), x.Pack.Neighbours(x.Project, x.Files[0])...)
	files = slices.DeleteFunc(files, func(file string) bool {
		beyond := x.Pack.Search.Tracer.Beyond
		return beyond != nil && beyond(x.TestRun, file)
	})
	return files[:min(len(files), maxMarked)]
}

// mark puts a mark before each statement of some files.
func (x *index) mark(files []string) *marks {
	m := &marks{numbers: map[*tree.Node]int{}, parsed: map[string]*lang.File{}, files: map[string][]byte{}}
	for _, file := range files {
		if f := x.parse(file); f != nil && len(m.all) < lang.MaxMarks {
			m.parsed[file] = f
			if src, err := x.markFile(m, f).Apply(file, f.Src); err == nil && len(src) > len(f.Src) {
				m.files[file] = src
			}
		}
	}
	return m
}

var placed = regexp.MustCompile(`([\w.-]+\.\w+)(?::\[?|", line )\d`)

// unmark takes the marks out of the files in which a build has found fault with them, and reports whether there were any.
func (m *marks) unmark(log []byte) bool {
	named, before := map[string]bool{}, len(m.files)
	for _, at := range placed.FindAllSubmatch(log, -1) {
		named[string(at[1])] = true
	}
	maps.DeleteFunc(m.files, func(file string, _ []byte) bool { return named[path.Base(file)] })
	return 0 < len(m.files) && len(m.files) < before
}

func (x *index) markFile(m *marks, f *lang.File) (edits patch.Patch) {
	tracer, failed := f.Pack.Search.Tracer, x.failures(f)
	var closers patch.Patch
	for n := range f.Root.All() {
		switch {
		case len(m.all) >= lang.MaxMarks:
		case tracer.Value != "" && n.Field == "body" && n.Parent.Is(f.Pack.Kinds.Function...) && !n.Is(f.Pack.Kinds.Block...):
			m.numbers[n] = m.add(mark{file: f, node: n, enters: entersTest(f, n)}, x.inTests(f, n))
			edits = append(edits, f.Before(n, fmt.Sprintf(tracer.Value, m.numbers[n])))
			closers = append(closers, f.After(n, ")"))
		case trial.CanMark(f, n):
			own, test := mark{file: f, node: n}, x.inTests(f, n)
			if test {
				own.enters, own.asserts = entersTest(f, n), f.Pack.Tests.Assertion.MatchString(n.Text())
				own.repeats = n == n.Parent.Part(0) && n.Parent.Up().Is(f.Pack.Kinds.Loop...)
				own.fails = tracer.Fails != nil && tracer.Fails.MatchString(n.Text()) || failed[n] && n.Is(f.Pack.Kinds.Throw...)
				own.watched = failed[n] && !own.fails && !f.Stops(n)
			}
			m.numbers[n] = m.add(own, test)
			end := ";"
			if f.Pack.Syntax.Offside {
				end = "\n" + source.Indent(f.Src, n.Start)
			}
			edits = append(edits, f.Before(n, fmt.Sprintf(tracer.Hit, m.numbers[n])+end))
			if own.watched {
				hit := fmt.Sprintf(tracer.Hit, m.add(mark{file: f, node: n, after: true}, true))
				if tracer.Passed != nil {
					hit = tracer.Passed(n.Text(), hit)
				}
				if strings.HasSuffix(n.Text(), end) {
					end = ""
				}
				closers = append(closers, f.After(n, end+hit+f.Pack.Search.End))
			}
		}
	}
	// What closes an inner node goes first, and before what opens the next.
	slices.Reverse(closers)
	return append(closers, edits...)
}

func (x *index) inTests(f *lang.File, n *tree.Node) bool {
	return x.isTest(f.Path) || f.InTest(n)
}

// failures returns the statements of a file at which a test has failed: for each error, the innermost that is a test's.
func (x *index) failures(f *lang.File) map[*tree.Node]bool {
	failed := map[*tree.Node]bool{}
	for _, d := range x.Report.Diagnostics {
		if at := x.failingLine(d); at.File == f.Path {
			failed[trial.Statement(f, at.Line)] = true
		}
	}
	return failed
}

// statement returns the one with which a line runs, or nil.
func (m *marks) statement(at Line) *tree.Node {
	if f := m.parsed[at.File]; f != nil {
		return trial.Statement(f, at.Line)
	}
	return nil
}

func (x *index) failingLine(d diag.Diagnostic) Line {
	for _, frame := range append([]diag.Frame{{Place: d.Place}}, d.Stack...) {
		if f := x.parse(frame.File); f != nil {
			if n := trial.Statement(f, frame.Line); n != nil && x.inTests(f, n) {
				return Line{frame.File, frame.Line}
			}
		}
	}
	return Line{}
}

var (
	testName   = regexp.MustCompile(`^(?i:test|set_?up|example)`)
	testMark   = regexp.MustCompile(`^(@|#\[)[\w.:]*(?i:test|before)`)
	testCallee = regexp.MustCompile(`^(it|test|specify|before\w*)\b`)
)

// entersTest reports whether a node is the first that a test runs, or a hook before one.
func entersTest(f *lang.File, n *tree.Node) bool {
	function := f.Function(n.Parent)
	if body := function.Child("body"); n != body && (n.Parent != body || n != body.Part(0) && trial.CanMark(f, body.Part(0))) {
		return false
	}
	return testName.MatchString(lang.NameOf(function)) || testMark.MatchString(function.Text()) ||
		testMark.MatchString(function.Sibling(-1).Text()) || testCallee.MatchString(function.Up().Up().Child("function").Text())
}
