package locate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/trial"
)

// An index knows the project's source in the language of the tests.
type index struct {
	lang.TestRun
	files map[string]*lang.File
}

// Code returns a test of whether a line is source in the language of some tests: no check, comment, import or bare bracket.
func Code(t lang.TestRun) func(Line) bool {
	return (&index{TestRun: t, files: map[string]*lang.File{}}).isCode
}

func (x *index) parse(file string) *lang.File {
	if _, ok := x.files[file]; !ok && x.Pack.Grammar(file) != "" {
		src := x.Project.Read(file)
		if x.files[file] = nil; (!x.isHelper(file) || x.isTest(file)) && !lang.Generated(file, src) {
			x.files[file] = x.Pack.Parse(file, src)
		}
	}
	return x.files[file]
}

// isHelper reports whether a file serves tests, and is not named as one.
func (x *index) isHelper(file string) bool {
	imports := x.Pack.Search.TestImport
	return !x.Pack.IsTest(file) && slices.Index(x.Files, file) != 0 &&
		(helpsTests.MatchString(file) || imports != nil && imports.Match(x.Project.Read(file)))
}

// isTest reports whether a file is one of tests, or the helper that has reported the failure.
func (x *index) isTest(file string) bool {
	return x.Pack.IsTest(file) || slices.Contains(x.Files, file) && x.isHelper(file)
}

var (
	letterOrDigit = regexp.MustCompile(`\w`)
	bareKeyword   = regexp.MustCompile(`^[\s}]*(else|try|finally|do|default)[\s:{]*$`)
)

// helpsTests matches the paths of code that serves tests and is not named as one.
var helpsTests = regexp.MustCompile(`(?i)(^|/)_*(test(ing|_?utils?|_?helpers?|kit|lib)|mocks?|fixtures)_*[/.]`)

// checks reports whether a node is part of what judges the code: a test, an assertion,
// or where a program checks itself, the code around the assertion that fails.
func (x *index) checks(f *lang.File, n *tree.Node) bool {
	if x.Failure.Test == "" && x.Failure.Kind == diag.Assertion && x.Failure.File == f.Path && slices.Equal(x.Files, []string{f.Path}) {
		if failing := (&lang.ErrorSite{File: f, Error: x.Failure}).Node(); f.Function(failing) == f.Function(n) {
			return true
		}
	}
	return f.Pack.Tests.Assertion.MatchString(f.Statement(n).Text()) || f.InTest(n)
}

// isCode reports whether a line is one that a repair may edit: no check, comment, import or bare bracket.
func (x *index) isCode(at Line) bool {
	if x.isTest(at.File) || x.parse(at.File) == nil {
		return false
	}
	f := x.parse(at.File)
	start, end := f.LineRange(at.Line)
	n := f.Root.At(start + len(source.Indent(f.Src, start)))
	return letterOrDigit.Match(f.Src[start:end]) && !bareKeyword.Match(f.Src[start:end]) &&
		!n.IsComment() && !n.Up().IsComment() && !n.Up().Up().IsComment() &&
		n.Enclosing(f.Pack.Kinds.Import...) == nil && !x.checks(f, n)
}

var (
	decides       = regexp.MustCompile(`[<>!=]=|\s[-+*/%<>]\s|[-+]=|&&|\|\||\b(and|or|not|if|while|\d+)\b`)
	callsOrStates = regexp.MustCompile(`(?i)[("'\[]|\b(true|false)\b`)
)

// weight tells apart lines that run together: one that decides or computes is more often the wrong one, and one that only
// declares or passes on a value seldom is.
func (x *index) weight(at Line) float64 {
	f := x.parse(at.File)
	start, end := f.LineRange(at.Line)
	switch n := len(decides.FindAll(f.Src[start:end], 3)); {
	case n > 0:
		return 0.88 + 0.04*float64(n)
	case callsOrStates.Match(f.Src[start:end]):
		return 0.8
	default:
		return 0.65
	}
}

// guard returns the line of the nearest condition or loop that lets a line run.
func (x *index) guard(at Line) (Line, bool) {
	f := x.parse(at.File)
	n := trial.Statement(f, at.Line)
	for outer := n.Up(); outer != nil && f.Function(outer) == f.Function(n); outer = outer.Parent {
		if condition, _, _ := f.Branches(outer); condition != nil {
			return Line{at.File, condition.Line()}, true
		}
	}
	return Line{}, false
}

// reach scores the lines of what the failing test names, of what that names, and so on.
func (x *index) reach(ctx context.Context) map[Line]float64 {
	scores, seen := map[Line]float64{}, map[string]bool{}
	var from []*tree.Node
	for _, file := range x.Files {
		from = append(from, x.testsIn(x.parse(file))...)
	}
	files := append(x.Pack.Neighbours(x.Project, x.Files[0]), x.Files[0])
	for score := 1.0; len(from) > 0 && score > 0.4 && len(scores) < 20*few; score *= 0.85 {
		var names []string
		fresh := map[string]bool{}
		for _, n := range from {
			for name := range n.All(x.Pack.Kinds.Identifier...) {
				if !seen[name.Text()] {
					seen[name.Text()], fresh[name.Text()], names = true, true, append(names, regexp.QuoteMeta(name.Text()))
				}
			}
		}
		from = nil
		named := regexp.MustCompile(`\b(` + strings.Join(names[:min(len(names), 500)], "|") + `)\b`)
		for _, file := range files[:min(len(files), maxFiles)] {
			if ctx.Err() != nil {
				return nil
			}
			otherTest := x.Pack.IsTest(file) && !slices.Contains(x.Files, file)
			if len(names) == 0 || otherTest || !named.Match(x.Project.Read(file)) || x.parse(file) == nil {
				continue
			}
			for _, s := range delta.Symbols(x.parse(file)) {
				if s.Local || s.IsType() || !fresh[s.Name] && (!s.IsConstructor() || !fresh[s.Owner]) {
					continue
				}
				if ctx.Err() != nil {
					return nil
				}
				from = append(from, s.Node)
				first := s.Node.Line()
				last := first + strings.Count(s.Node.Text(), "\n")
				for line := first; line <= last && !x.isTest(file); line++ {
					scores[Line{file, line}] = max(scores[Line{file, line}], score)
				}
			}
		}
	}
	return scores
}

// testsIn returns the functions through which the failure went, or else all of a file.
func (x *index) testsIn(f *lang.File) (tests []*tree.Node) {
	if f == nil {
		return nil
	}
	for _, frame := range append([]diag.Frame{{Place: x.Failure.Place}}, x.Failure.Stack...) {
		if frame.File != f.Path {
			continue
		}
		s := &lang.ErrorSite{File: f, Error: diag.Diagnostic{Place: frame.Place}}
		outer := f.Function(s.Node())
		for f.Function(outer.Up()) != nil && lang.NameOf(outer) == "" && !x.Pack.Search.AnonymousTests {
			outer = f.Function(outer.Parent)
		}
		tests = append(tests, cmp.Or(outer, f.Root))
	}
	if tests == nil {
		return []*tree.Node{f.Root}
	}
	return tests
}
