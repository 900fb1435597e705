package search

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// inMemory returns a search in a project of one file, which runs nothing.
func inMemory(ctx context.Context, t *testing.T, file, src string) *search {
	project := source.Open(t.TempDir()).With(map[string][]byte{file: []byte(src)})
	return &search{Problem: &strategy.Problem{Site: lang.Site{Project: project}, Packs: all.Packs}, ctx: ctx}
}

// proposals returns the file as each proposed edit leaves it, with its white space folded.
func proposals(ctx context.Context, t *testing.T, file, src string) (texts []string) {
	s := inMemory(ctx, t, file, src)
	var suspects []locate.Suspect
	for line := range strings.Count(src, "\n") + 1 {
		suspects = append(suspects, locate.Suspect{Line: locate.Line{File: file, Line: line + 1}, Score: 1})
	}
	return edited(s.propose(s.Project, suspects))
}

func edited(edits []*edit) (texts []string) {
	for _, e := range edits {
		text, _ := e.patch.Apply(e.file.Path, e.file.Src)
		texts = append(texts, strings.Join(strings.Fields(string(text)), " "))
	}
	return texts
}

func anyHas(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

func TestEditsThatAreOfferedAndWithheld(t *testing.T) {
	for _, c := range []struct {
		file, src         string
		offered, withheld []string
	}{
		{
			"a.c", "int f(int *v, int n) {\n  int sum = 0;\n  for (int i = 0; i < n; i++) {\n" +
				"    sum += v[i];\n    sum /= n;\n  }\n  return sum;\n}\n",
			[]string{"v[i]; } sum /= n;", "i <= n", "v[i+1]", "i--"}, []string{"i > n;", "sum // n"},
		},
		{
			"a.go", "package a\nfunc f(xs []int) int {\n\tn := 0\n\tfor _, x := range xs {\n\t\tn += x\n\t}\n\treturn n\n}\n",
			[]string{"if x > 0 { n += x }", "range xs[1:]", "n := 1"}, []string{"n := xs", "int { for"},
		},
		{"a.py", "def f(n: Box[3], exact=False):\n    return g(n, exact)\n", []string{"exact=True"}, []string{"Box[4]"}},
		{"b.py", "def f(n):\n    return 1 < n > 2\n", []string{"1 < n < 2", "1 > n > 2"}, nil},
		{"b.js", "function f(n, step = 2) { return n * step; }", []string{"step = 1"}, nil},
		{"b.go", "package a\nfunc f(n int) { for i := n; i > 0; i-- { g(i) } }", []string{"i >= 0"}, []string{"; i < 0;"}},
		{
			"a.js", "const f = (a, b) => a === 1 && b && a < 9;\nfunction g(n) { for (let i = 0; i < n; i += 2) h(i ? n : 0); }",
			[]string{"=> a === 1 && b;", "a !== 1", "&& !b", "i ? 0 : n"}, []string{"a == 1", "i >= n;"},
		},
		{
			"a.ts", "function f(box: Box<3>): number {\n  return box.width * box.width;\n}\n",
			[]string{"box.width * box.height", "box.width ** box.width"}, []string{"Box<4>"},
		},
		{
			"A.java", "class A { int f(String s, int[] v, int n) { for (int i = n; i < 0; i--) g(i); return n; } }",
			[]string{"i > 0", "return s.length();", "return v.length;"}, []string{"i <= 0; i--", "return s;"},
		},
		{
			"a.rs", "fn f(rate: i32, low: i32) -> i32 {\n    for i in 0..low { g(i, true); }\n    rate.min(low)\n}\n",
			[]string{"rate.max(low)", "0..=low", "g(i, false)"}, []string{"0..low ** "},
		},
		{
			"a.py", "def f(xs, c):\n    if c == '(' or c == 'a' or ord(c) > 60:\n" +
				"        raise ValueError(7)\n    return [x for x in xs if x][1:]\n",
			[]string{"if not x]", "if x][2:]", "c != '('", "> 61"}, []string{"ValueError(8)", "c == ')'", "> 65", "===", "== '['"},
		},
	} {
		texts := proposals(t.Context(), t, c.file, c.src)
		for _, part := range slices.Concat(c.offered, c.withheld) {
			if got := anyHas(texts, part); got != slices.Contains(c.offered, part) {
				t.Errorf("%s: %q is offered: %v", c.file, part, got)
			}
		}
	}
}

func TestNothingIsProposedOnceTheContextHasEnded(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if texts := proposals(ctx, t, "a.py", "def f(n):\n    return n + 1\n"); texts != nil {
		t.Errorf("got %q", texts)
	}
}

func TestOnlyAWrongAnswerIsSearched(t *testing.T) {
	for _, c := range []struct {
		file          string
		kind          diag.Kind
		class, detail string
		want          bool
	}{
		{"a.py", diag.Assertion, "AssertionError", "assert 1 == 2", true},
		{"a.py", diag.Crash, "IndexError", "list index out of range", true},
		{"a.go", diag.Crash, "panic", "runtime error: index out of range [3] with length 3", true},
		{"a.rs", diag.Crash, "panic", "attempt to subtract with overflow", true},
		{"A.java", diag.Crash, "ArrayIndexOutOfBoundsException", "Index 3 out of bounds for length 3", true},
		{"a.js", diag.Crash, "RangeError", "Maximum call stack size exceeded", true},
		{"a.c", diag.Crash, "Signal", "Floating point exception", true},
		{"a.py", diag.Crash, "KeyError", "'API_KEY'", false},
		{"a.py", diag.Crash, "TypeError", "unsupported operand type(s)", false},
		{"a.py", diag.Crash, "PermissionError", "not an admin", false},
		{"a.py", diag.Undefined, "NameError", "name 'x' is not defined", false},
		{"a.py", diag.Module, "ModuleNotFoundError", "No module named 'x'", false},
		{"a.py", diag.Path, "FileNotFoundError", "No such file or directory: 'x'", false},
		{"a.py", diag.Lint, "E711", "comparison to None", false},
		{"a.js", diag.Crash, "TypeError", "Cannot read properties of undefined (reading 'banned')", false},
		{"a.go", diag.Crash, "panic", "runtime error: invalid memory address or nil pointer dereference", false},
		{"a.rs", diag.Crash, "panic", "called `Result::unwrap()` on an `Err` value: NotPresent", false},
		{"A.java", diag.Crash, "NullPointerException", "user is null", false},
	} {
		run := lang.TestRun{Pack: all.Packs.For(c.file), Report: &diag.Report{}}
		run.Failure = diag.Diagnostic{Kind: c.kind, Type: c.class, Message: c.detail}
		if got := isWrongAnswer(run); got != c.want {
			t.Errorf("%s: %s is searched: %v", c.class, c.detail, got)
		}
		if run.Report.Environment = (&diag.Environment{Cause: "A connection was refused."}); isWrongAnswer(run) {
			t.Errorf("%s is searched while a service is missing", c.class)
		}
	}
}

func TestACrashIsSearchedOnlyAmongManyTests(t *testing.T) {
	for _, c := range []struct {
		kind          diag.Kind
		class, detail string
		passed        int
		want          bool
	}{
		{diag.Crash, "ValueError", "no such filter", 20, true},
		{diag.Crash, "AttributeError", "'NoneType' object has no attribute 'name'", 20, true},
		{diag.Crash, "ValueError", "no such filter", 19, false},
		{diag.Crash, "KeyError", "'API_KEY'", 20, false},
		{diag.Path, "FileNotFoundError", "No such file or directory: 'x'", 20, false},
		{diag.Undefined, "NameError", "name 'x' is not defined", 20, false},
	} {
		run := lang.TestRun{Pack: all.Packs.For("a.py"), Report: &diag.Report{Unnamed: c.passed}}
		run.Failure = diag.Diagnostic{Kind: c.kind, Type: c.class, Message: c.detail, Test: "test_a.py::test_f"}
		if got := isDerailed(run); got != c.want {
			t.Errorf("%s, beside %d tests that pass, is searched: %v", c.class, c.passed, got)
		}
	}
}

func TestAnExcerptHasOneFunctionAndWhatHoldsIt(t *testing.T) {
	for file, c := range map[string][2]string{
		"a.py": {
			"import a\nb = 1\nclass C:\n    def d(self): pass\n    def e(self): return 7\n    f = 2\ng = 3\n",
			"import a\nclass C:\n    def e(self): return 7",
		},
		"a.js": {"class C { d() {} e() { return 7 } f = 2 }\ng()\n", "class C { e() { return 7 } }\n"},
		"a.go": {"package a\nfunc d() {}\nfunc e() int { return 7 }\n", "package a\nfunc e() int { return 7 }"},
	} {
		f := all.Packs.For(file).Parse(file, []byte(c[0]))
		function := f.Function(f.Root.At(strings.Index(c[0], "7")))
		if got := string(excerpt(f.Src, function, []byte(function.Text()))); got != c[1] {
			t.Errorf("%s: got %q", file, got)
		}
	}
}

// A long passage repeats its conditions, and to take it out is no cure of that.
func TestALongDeletionComesAfterASmallEdit(t *testing.T) {
	src := "function f(a) {\n  while (a.more) {\n" + strings.Repeat("    if (a.on === true) { a.step(); }\n", 30) + "  }\n}\n"
	s := inMemory(t.Context(), t, "a.js", src)
	texts := edited(s.propose(s.Project, []locate.Suspect{{Line: locate.Line{File: "a.js", Line: 2}, Score: 1}}))
	small := slices.IndexFunc(texts, func(text string) bool { return strings.Contains(text, "while (!a.more)") })
	if long := slices.Index(texts, "function f(a) { }"); small < 0 || long < small {
		t.Errorf("the negation is at %d, and the deletion at %d", small, long)
	}
}
