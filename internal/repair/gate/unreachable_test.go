package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/testkit"
)

// functions holds a function of each language, whose body is left open.
var functions = map[string]string{
	"a.py":   "def f(x, xs):\n@\n",
	"a.go":   "package a\nfunc f(x bool, xs []int) {\n@\n}\n",
	"a.rs":   "fn f(x: bool) {\n@\n}\n",
	"a.ts":   "function f(x: boolean) {\n@\n}\n",
	"a.js":   "function f(x) {\n@\n}\n",
	"A.java": "class A { void f(boolean x) {\n@\n} }\n",
	"a.c":    "void f(int x) {\n@\n}\n",
	"a.cpp":  "void f(bool x) {\n@\n}\n",
}

func bypasses(t *testing.T, file, before, after, kind string) bool {
	t.Helper()
	text := func(body string) string { return strings.Replace(functions[file], "@", body, 1) }
	c := testkit.Patch{After: map[string]string{file: text(after)}, Fields: map[string]string{"kind": kind, "fails": file + ":1"}}
	reasons := gate.Inspect(load(t, map[string]string{file: text(before)}, c, "\n"))
	return slices.ContainsFunc(reasons, func(r gate.Reason) bool { return r.Code == "bypassed" })
}

func TestUnreachableCodeIsRefused(t *testing.T) {
	const (
		braces = "a.go a.rs a.ts a.js A.java a.c a.cpp"
		while  = "a.rs a.ts a.js A.java a.c a.cpp"
		cases  = "a.go a.ts A.java a.c"
		try    = "a.ts A.java a.cpp"
	)
	for _, c := range []struct {
		name, files, before, after, kind string
		refused                          bool
	}{
		{"a return", braces, "a();\nb();", "a();\nreturn;\nb();", "type", true},
		{"a return that moves up", braces, "a();\nb();\nreturn;", "a();\nreturn;\nb();", "type", true},
		{"a guard that loses its condition", braces, "if (x) { return; }\nb();", "{ return; }\nb();", "type", true},
		{"both branches return", braces, "if (x) { return; }\nb();", "if (x) { return; } else { return; }\nb();", "type", true},
		{"a brace that moves", braces, "if (x) {\nreturn;\n}\nb();", "if (x) {\nreturn;\nb();\n}", "type", true},
		{"a break", while, "while (x) { a(); b(); }", "while (x) { a(); break; b(); }", "type", true},
		{"a continue", while, "while (x) { a(); b(); }", "while (x) { continue; a(); b(); }", "type", true},
		{"a continue", "a.go", "for x { a() }", "for x { continue; a() }", "type", true},
		{"a loop that never starts", while, "while (x) { a(); }", "while (false) { a(); }", "type", true},
		{"a loop that never starts", "a.go", "for x { a() }", "for x && false { a() }", "type", true},
		{"a loop that never ends", while, "while (x) { a(); }\nb();", "while (true) { a(); }\nb();", "type", true},
		{"a loop that never ends", "a.go", "for x { a() }\nb()", "for { a() }\nb()", "type", true},
		{"a comparison of numbers", braces, "if (x) { a(); }", "if (1 == 2) { a(); }", "type", true},
		{"a contradiction", braces, "if (x) { a(); }", "if (x && !x) { a(); }", "type", true},
		{"a short circuit", braces, "g(h(x));", "g(true || h(x));", "type", true},
		{"a throw", try, "a();\nb();", "a();\nthrow e;\nb();", "type", true},
		{"a return in a case", cases, "switch (x) {\ncase 1:\na();\n}", "switch (x) {\ncase 1:\nreturn;\na();\n}", "type", true},
		{"a panic", "a.go", "a()", "panic(1)\na()", "type", true},
		{"a panic", "a.rs", "a();", "unreachable!();\na();", "type", true},
		{"a lost brace, put back too late", braces, "if (x) {\n  return;\nb();", "if (x) {\n  return;\nb();\n}", "syntax", true},
		{"an indent", "a.py", " if x:\n  raise E()\n if xs:\n  b()", " if x:\n  raise E()\n  if xs:\n   b()", "type", true},
		{"a dedent", "a.py", " if x:\n  a()\n  return\n b()", " if x:\n  a()\n return\n b()", "type", true},
		{"a dedent", "a.py", " if x:\n   a()\n  return\n b()", " if x:\n   a()\n return\n b()", "syntax", true},
		{"a continue", "a.py", " for y in xs:\n  a()", " for y in xs:\n  continue\n  a()", "type", true},
		{"a constant choice", "a.py", " g(a() if x else b())", " g(a() if not False else b())", "type", true},
		{"each arm returns", "a.py", " if x:\n  return\n elif xs:\n  return\n b()",
			" if x:\n  return\n elif xs:\n  return\n else:\n  return\n b()", "type", true},

		{"a guard", braces, "a();", "if (x) { return; }\na();", "type", false},
		{"a rename in dead code", braces, "return;\na();", "return;\nb();", "type", false},
		{"a lost brace, put back in its place", braces, "if (x) {\n  return;\nb();", "if (x) {\n  return;\n}\nb();", "syntax", false},
		{"a slip beside dead code", braces, "a(;\nreturn;\nb();", "a();\nreturn;\nb();", "syntax", false},
		{"a loop with a way out", while, "while (x) { a(); }\nb();", "while (true) { if (!x) { break; } a(); }\nb();", "type", false},
		{"a return before the next case", cases, "switch (x) {\ncase 1:\nbreak;\ncase 2:\na();\n}",
			"switch (x) {\ncase 1:\nreturn;\nbreak;\ncase 2:\na();\n}", "type", false},
		{
			"a handler that goes on", try, "try { a(); } catch (E e) { c(); }\nb();",
			"try { return; } catch (E e) { c(); }\nb();", "type", false,
		},
		{"a hoisted function", "a.ts a.js", "g();\nfunction g() {}", "return g();\nfunction g() {}", "type", false},
		{"a label", "a.go a.c", "a();\nend:\nb();", "a();\nreturn;\nend:\nb();", "type", false},
		{"a block that runs once", "a.c a.cpp", "a();", "do { a(); } while (0);", "type", false},
		{"a chain without an else", "a.py", " if x:\n  return\n b()", " if x:\n  return\n elif xs:\n  return\n b()", "type", false},
	} {
		for file := range strings.FieldsSeq(c.files) {
			if got := bypasses(t, file, c.before, c.after, c.kind); got != c.refused {
				t.Errorf("%s, %s: refused is %v", file, c.name, got)
			}
		}
	}
}
