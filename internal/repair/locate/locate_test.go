package locate

import (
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
	"github.com/darn/darn/internal/testkit"
)

// Each archive has a project, its "command", and the line that it should "want" first. One test has both passing and failing cases.
func TestTheFaultyLineComesFirst(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			testkit.NeedFor(t, c.Fields["command"])
			t.Parallel()
			root := testkit.Project(t, c.Files)
			if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
				testkit.NodeModules(t, root, packages...)
			}
			project := source.Open(root)
			box, err := sandbox.Open(t.Context(), sandbox.Options{Project: project.Root(), Packs: all.Packs})
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(box.Close)
			command := check.Command{Line: c.Fields["command"], Dir: ".", Sandbox: box, Packs: all.Packs, Limit: 3 * time.Minute}
			red, err := command.Baseline(t.Context(), project)
			if err != nil {
				t.Fatal(err)
			}
			red.Unnamed++ // so small a program is traced only if some test passes
			tests, _ := Tests(lang.Site{Project: project, Command: command.Line, Dir: ".", Runner: command}, all.Packs, red, red.Diagnostics[0])
			s := Suspects(t.Context(), tests, nil, &Trace{})
			if len(s) == 0 || fmt.Sprintf("%s:%d", s[0].File, s[0].Line.Line) != c.Fields["want"] {
				t.Errorf("the suspects are %v", s)
			}
		})
	}
}

// marked returns the marks of a test whose assertion has failed. In the test, 1 is the loop, 3 the call, 5 the assertion
// and 7 its end. 8, 10 and 12 are the source's.
func marked(dir string) *marks {
	project := source.Open(dir).With(map[string][]byte{
		"test_a.py": []byte("def test_a():\n    for row in rows:\n        got = f(row)\n        assert got\n"),
		"a.py":      []byte("def f(n):\n    if n:\n        return 1\n    return 0\n"),
	})
	failure := diag.Diagnostic{Place: diag.Place{File: "test_a.py", Line: 4}}
	t := lang.TestRun{
		Site: lang.Site{Project: project}, Pack: all.Packs.For("a.py"), Files: []string{"test_a.py"},
		Failure: failure, Report: &diag.Report{Diagnostics: []diag.Diagnostic{failure}},
	}
	x := &index{TestRun: t, files: map[string]*lang.File{}}
	return x.mark(x.markable())
}

func TestATraceIsCutIntoCases(t *testing.T) {
	s := marked(t.TempDir()).read([]byte(strings.ReplaceAll("1 3 8 10 5 7 3 8 10 5 7 3 8 12 5 1 3 8 10 5 7 ", " ", "\n")))
	if len(s.failed) != 1 || !slices.Equal(s.failed[0].path, []int{8, 12}) || !slices.Contains(s.failed[0].before, 10) {
		t.Errorf("the failing cases are %v", s.failed)
	}
	if len(s.passed) != 1 || !slices.Equal(s.parting(s.failed[0]), []int{8, 12}) {
		t.Errorf("the passing cases are %v", s.passed)
	}
}

func FuzzTrace(f *testing.F) {
	m := marked(f.TempDir())
	f.Add([]byte("1\n3\n8\n5\n\n-2\n99\n7\n0\nx\n12"))
	f.Fuzz(func(t *testing.T, trace []byte) {
		for at, score := range m.read(trace).scores(Line{}) {
			if at.File != "a.py" || !(score >= 0 && score <= parting) {
				t.Errorf("%v has %v", at, score)
			}
		}
	})
}

func TestWhatALinePassesItsScoreTo(t *testing.T) {
	project := source.Open(t.TempDir()).With(map[string][]byte{"a.go": []byte(`package a

const limit = 3

type row struct{ cells []int }

func (r row) at(i int) int {
	if i <= limit {
		return r.cells[i+limit]
	}
	return 0
}
`)})
	run := lang.TestRun{Site: lang.Site{Project: project}, Pack: all.Packs.For("a.go"), Files: []string{"a_test.go"}}
	x := &index{TestRun: run, files: map[string]*lang.File{}}
	if guard, _ := x.guard(Line{"a.go", 9}); guard.Line != 8 {
		t.Errorf("the guard is %v", guard)
	}
	if guard, ok := x.guard(Line{"a.go", 11}); ok {
		t.Errorf("a line that always runs has the guard %v", guard)
	}
	scores := map[Line]float64{{"a.go", 9}: 1}
	if x.throughOrigins(scores); len(scores) != 2 || scores[Line{"a.go", 3}] != used {
		t.Errorf("the constant should get a score, and the field none: %v", scores)
	}
}

func TestALinePassesItsScoreToWhereItsValuesComeFrom(t *testing.T) {
	project := source.Open(t.TempDir()).With(map[string][]byte{"rates.py": []byte("RATE = 3\n"), "a.py": []byte(`class A:
    def start(self):
        self.open = True

    def stop(self, exact=True):
        self.open = False

    def price(self, exact=False):
        return self.open and exact and RATE
`)})
	run := lang.TestRun{Site: lang.Site{Project: project}, Pack: all.Packs.For("a.py"), Files: []string{"test_a.py"}}
	scores := map[Line]float64{{"a.py", 3}: 0.1, {"a.py", 9}: 1}
	(&index{TestRun: run, files: map[string]*lang.File{}}).throughOrigins(scores)
	if want := (map[Line]float64{{"a.py", 3}: stored, {"a.py", 8}: used, {"a.py", 9}: 1, {"rates.py", 1}: used}); !maps.Equal(scores, want) {
		t.Errorf("got %v", scores)
	}
}

func TestAFailureWithoutAPlaceIsInTheLanguageOfItsRunner(t *testing.T) {
	site := lang.Site{Command: "ctest", Dir: ".", Project: source.Open(testkit.Project(t, map[string]string{
		"test/a_test.py": "import subprocess\n", "test/sum_test.c": "int main(void) {}\n",
	}))}
	tests, ok := Tests(site, all.Packs, &diag.Report{}, diag.Diagnostic{Kind: diag.Assertion, Test: "sums"})
	if !ok || !slices.Equal(tests.Files, []string{"test/sum_test.c"}) {
		t.Errorf("the tests are %q", tests.Files)
	}
}
