package search

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/trial"
	"github.com/darn/darn/internal/testkit"
)

// Each archive has a project that is all new, its "command", and what a measurement should find.
func TestMeasure(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/strength/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			line, want := c.Fields["command"], c.Files["want"]
			testkit.NeedFor(t, line)
			t.Parallel()
			root := testkit.Project(t, c.Files)
			if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
				testkit.NodeModules(t, root, packages...)
			}
			project, gone := source.Open(root), map[string][]byte{}
			for file := range c.Files {
				gone[file] = nil
			}
			box, err := sandbox.Open(t.Context(), sandbox.Options{Project: project.Root(), Packs: all.Packs})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(box.Close)
			command := isolated{check.Command{Line: line, Dir: ".", Sandbox: box, Packs: all.Packs, Limit: 3 * time.Minute}, t}
			found := Measure(t.Context(), Change{
				Site: lang.Site{Project: project, Command: line, Dir: ".", Runner: command}, Packs: all.Packs,
				Before: project.With(gone), Run: command.Run, Notify: func(step string) { t.Log(step) },
			})
			got := fmt.Appendln(nil, "caught", found.Caught)
			for _, s := range found.Survivors {
				got = fmt.Appendf(got, "%s:%d: %s\n", s.File, s.Line.Line, s.Replace)
			}
			for _, u := range found.Unrun {
				got = fmt.Appendf(got, "%s:%d-%d unrun, with %d\n", u.File, u.Line.Line, u.Last, u.Faults)
			}
			if string(got) != want || found.Untried > 0 {
				t.Errorf("got, with %d untried\n%swant\n%s", found.Untried, got, want)
			}
		})
	}
}

// A script stands in for a command in which no fast trial works.
type script struct {
	run  func(src string) *diag.Report
	bare bool // it has been asked for the tests alone
}

func (*script) Ask(context.Context, *source.Project, lang.ToolCall) (lang.ToolOutput, error) {
	return lang.ToolOutput{Exit: 1}, nil
}

func (s *script) Try(_ context.Context, _ *source.Project, task lang.Task) (*diag.Report, error) {
	s.bare = strings.Contains(task.Line, "pytest") && !strings.Contains(task.Line, "ruff")
	return &diag.Report{Passed: true}, nil
}

func (s *script) measure(ctx context.Context, t *testing.T, src string) Strength {
	before := source.Open(t.TempDir())
	return Measure(ctx, Change{
		Site: lang.Site{Project: before.With(map[string][]byte{"a.py": []byte(src)}), Command: "ruff check && pytest", Dir: ".",
			Runner: s},
		Packs: all.Packs, Before: before, Notify: func(string) {},
		Run: func(ctx context.Context, p *source.Project) (*diag.Report, error) {
			return s.run(string(p.Read("a.py"))), ctx.Err()
		},
	})
}

const threeLines = "def f(a):\n    b = a * 2 + 3\n    c = b * 4 + 5\n    return c * 6 + 7\n"

func TestAShortBudgetReachesEveryLine(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runs := 0
	found := (&script{run: func(string) *diag.Report {
		if runs++; runs > 4 {
			cancel()
		}
		return &diag.Report{Passed: true}
	}}).measure(ctx, t, threeLines)
	var lines []int
	for _, s := range found.Survivors {
		lines = append(lines, s.Line.Line)
	}
	if !slices.Equal(lines, []int{2, 3, 4}) || found.Untried != 10 {
		t.Errorf("got %+v", found)
	}
}

func TestACommandThatFailsInIsolationCatchesNothing(t *testing.T) {
	red := &diag.Report{Diagnostics: []diag.Diagnostic{{Kind: diag.Crash, AtRunTime: true}}}
	found := (&script{run: func(string) *diag.Report { return red }}).measure(t.Context(), t, threeLines)
	if found.Caught != 0 || found.Untried != 13 || found.Obstacle != red {
		t.Errorf("got %+v", found)
	}
}

func TestALinterCatchesNothing(t *testing.T) {
	s := &script{run: func(src string) *diag.Report {
		return &diag.Report{Passed: src == threeLines, Diagnostics: []diag.Diagnostic{{Kind: diag.Lint}}}
	}}
	if found := s.measure(t.Context(), t, threeLines); len(found.Survivors) != 13 || !s.bare {
		t.Errorf("got %+v", found)
	}
}

func planted(t *testing.T, file, old, src string) (whys []string) {
	f := inMemory(t.Context(), t, file, src).Parse(file)
	m := &mutator{File: f, Search: f.Pack.Search, kinds: f.Pack.Kinds}
	byLine := m.faults(m.changedLines([]byte(old)))
	for _, line := range slices.Sorted(maps.Keys(byLine)) {
		for _, e := range byLine[line] {
			if _, err := e.patch.Apply(file, f.Src); err != nil || trial.Size(f, e.patch) < 0 {
				t.Errorf("%s: %v", e.why, err)
			}
			whys = append(whys, e.why)
		}
	}
	return whys
}

func TestNoFaultIsPlantedThatChangesNothing(t *testing.T) {
	for _, c := range []struct{ file, src, idle, real string }{
		{"a.go", "package a\nfunc f(a, b int) {\n\tif a > b {\n\t\tb = a\n\t}\n}\n", "a >= b", "`b = a` is skipped"},
		{"a.go", "package a\nfunc f(a int) []int {\n\treturn append(make([]int, 0, a+8), 3)\n}\n", "a+9", "4"},
		{"a.go", "package a\nfunc f(s string) {\n\tg(Replace(s, \"a\", x, -1))\n}\n", "-2", "`\"a\"` is"},
		{"a.py", "def f(a):\n    if a < 0:\n        return -a\n    return a\n", "a <= 0", "always true"},
		{"a.py", "def f(a):\n    \"Doc.\"\n    log.info(\"got\", a + 2)\n    return a * 1\n", "Doc|got|a - 2|a / 1", "a * 2"},
		{"a.py", "def f(a):\n    return 3\n    a += 2\n", "a -= 2", "4"},
		{"a.ts", "import x from 'x';\nconst f = (a, b) => (a < b ? a : b);\n", "a <= b|'x'", "always false"},
		{"a.rs", "fn f(n: usize) -> usize {\n    let v = Vec::with_capacity(n * 2);\n    v.len()\n}\n", "n * 3", "+ 1"},
		{"A.java", "class A {\n  int f(int a) {\n    if (a > 9) return 9;\n    return a;\n  }\n}\n", "a >= 9|a > 10", "return 10"},
		{"a.c", "int f(int a, int b) {\n  if (a < b) return -1;\n  return 1;\n}\n", "2", "a <= b"},
	} {
		whys := strings.Join(planted(t, c.file, "", c.src), "\n")
		if !strings.Contains(whys, c.real) || slices.ContainsFunc(strings.Split(c.idle, "|"), func(idle string) bool {
			return strings.Contains(whys, idle)
		}) {
			t.Errorf("in\n%s\nwant %s and no %s; got\n%s", c.src, c.real, c.idle, whys)
		}
	}
}

func TestFaultsGoOnlyWhereCodeHasChanged(t *testing.T) {
	const old = "def f(a):\n    b = a+7\n    return b * 2\n"
	whys := planted(t, "a.py", old, "def f(a):\r\n    b = a + 7  # now with blanks\r\n    return b * 3\r\n")
	if len(whys) != 3 || strings.Contains(strings.Join(whys, ""), "7") {
		t.Errorf("got %q", whys)
	}
}

func FuzzFaults(f *testing.F) {
	f.Add("a.go", "package a\nvar x = -1\nfunc g() bool { x = 1; return }\n")
	f.Add("a.py", "x = 1 if a < b else ''\nreturn -1\n")
	f.Add("a.rs", "fn f() -> u8 { let a; a = 1; if a < 2 { 1 } else { ..; m!(2) } }")
	f.Add("A.java", "class A { A() { this.a = 1; b = 2; } int c = a < 1 ? 2 : 3; }")
	f.Fuzz(func(t *testing.T, file, src string) {
		if all.Packs.For(file) != nil && src != "" {
			planted(t, file, "", src)
		}
	})
}
