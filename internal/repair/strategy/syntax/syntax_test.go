package syntax

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/strategy"
)

// noTools runs no program, so that only parsers within darn judge.
type noTools struct{ lang.Runner }

func (noTools) Ask(context.Context, *source.Project, lang.ToolCall) (lang.ToolOutput, error) {
	return lang.ToolOutput{}, errors.New("no tools")
}

// problem returns a parse error at the "@" of a text, under a command that passes whatever it is given.
func problem(t *testing.T, file, text string) *strategy.Problem {
	t.Helper()
	src := []byte(strings.Replace(text, "@", "", 1))
	at := diag.Place{File: file}
	at.Line, at.Column = source.Position(src, strings.Index(text, "@"))
	return &strategy.Problem{
		Site:  lang.Site{Project: source.Open(t.TempDir()).With(map[string][]byte{file: src}), Runner: noTools{}},
		Packs: all.Packs, Diagnostics: []diag.Diagnostic{{Kind: diag.Syntax, Place: at}},
		Run: func(context.Context, *source.Project) (*diag.Report, error) { return &diag.Report{Passed: true}, nil },
	}
}

// first returns a problem's first candidate, and the text that it gives.
func first(t *testing.T, p *strategy.Problem) (strategy.Candidate, string) {
	t.Helper()
	for c := range Propose(t.Context(), p) {
		text, err := c.Patch.Apply(p.First().File, p.Project.Read(p.First().File))
		if err != nil {
			t.Fatal(err)
		}
		return c, string(text)
	}
	return strategy.Candidate{}, ""
}

func inGo(body string) string { return "package a\n\nfunc f(a, b, d int) {\n\t" + body + "\n}\n" }
func inC(body string) string  { return "void f(int a, int b, int d) {\n\t" + body + "\n}\n" }
func inJava(body string) string {
	return "class A {\n\tvoid f(int a, int b, int d) {\n\t\t" + body + "\n\t}\n}\n"
}
func inRust(body string) string { return "fn f(a: i32, b: i32, d: i32) {\n\t" + body + "\n}\n" }

func TestTheCodeChoosesAmongReadings(t *testing.T) {
	for _, c := range []struct{ name, file, text, want string }{
		{"placeholders", "a.py", "def f(n):\n    show@(\"{}\".format(n)\n", `show("{}".format(n))`},
		{"a procedure has no value", "a.py", "def f(s):\n    print@(s.upper()\n", `print(s.upper())`},
		{"a value is not dropped", "a.js", "function f(a, b) {\n  show(a + b@;\n}\n", "show(a + b);"},
		{"a variable is not called", "a.py", "def f(d):\n    e = d@)\n    return e\n", "e = d\n"},
		{"a variable is not called in Go", "a.go", inGo("a = d@)"), "a = d\n"},
		{"a variable is not called in Java", "A.java", inJava("a = d@);"), "a = d;"},
		{"a variable is not called in Rust", "a.rs", inRust("let e = d@);"), "e = d;"},
		{"a variable is not called in C", "a.c", inC("a = d@);"), "a = d;"},
		{"declared arity", "a.js", "function twice(n) {}\nconst x = most(twice(1, 2)@;\n", "most(twice(1), 2)"},
		{"the library's arity", "a.go", inGo("a = most(len(s, b)@"), "most(len(s), b)"},
		{"other calls", "a.js", "x = g(h(1), 2);\nx = g(h(3), 4);\nx = g(h(5, 6)@;\n", "g(h(5), 6)"},
		{"a format in C", "a.c", inC(`printf("%d %d", g(a, b)@;`), `printf("%d %d", g(a), b);`},
		{"a quote for a semicolon", "a.c", inC("d = a * b@'"), "d = a * b;"},
		{"a backslash after its quote", "a.c", inC(`puts("a \"b"@\");`), `puts("a \"b\"");`},
		{"brackets around a type change nothing", "a.go", inGo("g(func(i int)) @bool { return true })"), "func(i int) bool"},
		{"indentation", "a.js", "function f(a) {\n  if (a) {\n    g();\n  h();\n}\n@", "    g();\n  }\n  h();"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, text := first(t, problem(t, c.file, c.text))
			if got.Witness.Kind != evidence.BestParse || got.Grade() != evidence.Likely || !strings.Contains(text, c.want) {
				t.Errorf("got %+v with\n%s\nwant best_parse with %s", got.Evidence, text, c.want)
			}
		})
	}
}

func TestTwoFairReadingsMakeAGuessThatShowsTheOther(t *testing.T) {
	for file, text := range map[string]string{
		"a.py":   "def f(a, b):\n    return scale@(a + b\n",
		"b.py":   "x = outer@(inner(1, 2)\n",
		"a.js":   "const x = scale(a + b@;\n",
		"b.js":   "const x = unheard@);\n",
		"a.go":   inGo("d = scale(a + b@"),
		"a.c":    inC("d = (a + b * d@;"),
		"A.java": inJava("d = scale(a + b@;"),
		"a.rs":   inRust("let e = scale(a + b@;"),
	} {
		t.Run(file, func(t *testing.T) {
			p := problem(t, file, text)
			got, fixed := first(t, p)
			if !got.Has(evidence.Rival) {
				t.Fatalf("got %+v with\n%s", got.Evidence, fixed)
			}
			if other := strings.Split(got.Against[0].Text, "`")[1]; strings.Contains(fixed, other) {
				t.Errorf("the rival %q is the patch itself", other)
			}
			for c := range Propose(t.Context(), p) {
				if c.Grade() != evidence.Guess {
					t.Errorf("a later candidate has the witness %+v", c.Witness)
				}
			}
		})
	}
}

func TestAnEditThatOnlyHollowsTheCodeOutIsAGuess(t *testing.T) {
	for _, body := range []string{
		"for (a = 0; a < b@) g(a);",
		"for (a = 0; a < b; a++)@",
		"d = a ? b@;",
		"{\n\tunheard @}",
		"if (a) @&& (b) { g(); }",
		`printf("%d", a @"%d", b);`,
	} {
		p := problem(t, "a.c", inC(body))
		if got, text := first(t, p); got.Grade() != evidence.Guess && !strings.Contains(text, "if ((a) && (b))") {
			t.Errorf("got %+v with\n%s", got.Evidence, text)
		}
	}
}

func TestTheOnlyEditThatParsesIsCertain(t *testing.T) {
	got, text := first(t, problem(t, "a.go", "package a\n\nvar names = []string{\n\t\"a\",\n\t\"b\"@\n}\n"))
	if got.Grade() != evidence.Certain || !strings.Contains(text, `"b",`) {
		t.Errorf("got %+v with\n%s", got.Evidence, text)
	}
}

func TestTheCommandChoosesWhereTheCodeDoesNot(t *testing.T) {
	for _, meant := range []string{"scale(a) + b", "scale(a + b)"} {
		p := problem(t, "a.js", "const x = scale(a + b@;\n")
		p.Run = func(_ context.Context, version *source.Project) (*diag.Report, error) {
			if strings.Contains(string(version.Read("a.js")), meant) {
				return &diag.Report{Passed: true}, nil
			}
			return &diag.Report{Diagnostics: []diag.Diagnostic{{Kind: diag.Assertion}}}, nil
		}
		if got, text := first(t, p); got.Grade() != evidence.Likely || !strings.Contains(text, meant) {
			t.Errorf("got %+v with %s, want %s", got.Evidence, text, meant)
		}
	}
}

func TestTheLastCommitChooses(t *testing.T) {
	for _, meant := range []string{"const x = scale(a) + b;\n", "const x = scale(a + b);\n"} {
		p := problem(t, "a.js", "const x = scale(a + b@;\n")
		p.Work = &delta.Work{}
		p.Work.Add(p.Packs, p.Project, func() *source.Project { return p.Project.With(map[string][]byte{"a.js": []byte(meant)}) })
		if got, text := first(t, p); got.Grade() != evidence.Likely || text != meant {
			t.Errorf("got %+v with %s, want %s", got.Evidence, text, meant)
		}
	}
}

func TestAFileThatParsesIsLeftAlone(t *testing.T) {
	for _, kind := range []diag.Kind{diag.Syntax, diag.Unknown, diag.Undefined, diag.Member, diag.Type, diag.Crash, diag.Assertion} {
		for file, text := range map[string]string{"a.js": "const names = [];\n@namespush(1, 2);\n", "a.go": inGo("@e = a")} {
			p := problem(t, file, text)
			p.Diagnostics[0].Kind = kind
			if _, got := first(t, p); got != "" {
				t.Errorf("for an error of kind %s, %s becomes\n%s", kind, file, got)
			}
		}
	}
}

func TestWhateverIsOfferedWithAWitnessParses(t *testing.T) {
	const text = "function f(a, b) {\n  if (a[0] > g(b, \"x\")) {\n    return { a, b };\n  }\n}\n"
	random := rand.New(rand.NewPCG(1, 2))
	for range 10 {
		from := random.IntN(len(text))
		broken := text[:from] + "@" + text[from+1:]
		p := problem(t, "a.js", broken)
		parses := func(text []byte) bool {
			return p.Packs.For("a.js").Syntax.Parse(t.Context(), p.Site, "a.js", [][]byte{text})[0].Errors == 0
		}
		p.Run = func(_ context.Context, version *source.Project) (*diag.Report, error) {
			return &diag.Report{Passed: parses(version.Read("a.js")), Diagnostics: p.Diagnostics}, nil
		}
		if c, fixed := first(t, p); c.Grade() > evidence.Guess && !parses([]byte(fixed)) {
			t.Errorf("%q becomes %q, with %+v", broken, fixed, c.Evidence)
		}
	}
}

func TestACancelledSearchOffersNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for c := range Propose(ctx, problem(t, "a.js", "f(1@;\n")) {
		t.Errorf("got %+v", c)
	}
}

func TestAnUnknownNameIsAParseErrorOnlyIfABracketIsLost(t *testing.T) {
	for code, want := range map[string]string{"d = @absa - b);": "abs(a - b)", "d = @absa - b;": "", "d = @absa - b": ""} {
		p := problem(t, "a.cpp", "int abs(int n);\n"+inC(code))
		p.Diagnostics[0].Kind = diag.Undefined
		if _, got := first(t, p); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got\n%s\nwant %q", code, got, want)
		}
	}
}
