package trial

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// open returns a batch, without candidates, for a project whose "n + 1000" should be "n + 150".
func open(tb testing.TB, c testkit.Case) (Batch, check.Command, func(text string) patch.Patch) {
	tb.Helper()
	testkit.NeedFor(tb, c.Fields["command"])
	root := testkit.Project(tb, c.Files)
	if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
		testkit.NodeModules(tb, root, packages...)
	}
	project := source.Open(root)
	box, err := sandbox.Open(tb.Context(), sandbox.Options{Project: project.Root(), Packs: all.Packs})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(box.Close)
	command := check.Command{Line: c.Fields["command"], Dir: ".", Sandbox: box, Packs: all.Packs, Limit: 3 * time.Minute}
	red, err := command.Baseline(tb.Context(), project)
	if err != nil {
		tb.Fatal(err)
	}
	site := lang.Site{Project: project, Command: command.Line, Dir: ".", Runner: command}
	file := all.Packs.Parse(project, c.Fields["file"])
	tests := lang.TestRun{Site: site, Pack: file.Pack, Report: red, Failure: red.Diagnostics[0]}
	for _, name := range project.Files() {
		if all.Packs.For(name) == file.Pack && file.Pack.IsTest(name) {
			tests.Files = append(tests.Files, name)
		}
	}
	at := strings.Index(string(file.Src), "1000")
	return Batch{TestRun: tests, File: file, Alone: true}, command, func(text string) patch.Patch {
		return patch.Patch{{File: file.Path, Start: at, End: at + 4, Text: text}}
	}
}

func TestEachCandidateGetsItsOwnOutcome(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			b, _, edit := open(t, c)
			b.Candidates, b.Patience = []patch.Patch{edit("7"), edit("150"), edit("spin()"), edit(`unknown`), edit("149 + 1")}, 8
			want := []Status{Failed, Passed, Slow, Invalid, Passed}
			if b.Pack.Names.Dynamic {
				want[3] = Failed
			}
			found := Screen(t.Context(), b)
			original := found.Original
			for i, r := range found.Results {
				if r.Status != want[i] || original.Status != Failed {
					t.Errorf("%s: got %v, want %v; the original has %v", b.Candidates[i][0].Text, r.Status, want[i], original.Status)
				}
			}
		})
	}
}

func TestOneCandidateOfRustSinksNoOther(t *testing.T) {
	t.Parallel()
	const src = "pub fn first(rest: &[u8]) -> usize {\n    rest.len()\n}\n\npub fn sum(n: usize) -> usize {\n    let mut all = Vec::new();\n" +
		"    let more = first(&[]);\n    all.push(n + 1000); // the fee\n    all[0] + more\n}\n\n" +
		"#[test]\nfn sums() {\n    assert_eq!(sum(1), 151);\n}\n"
	b, _, edit := open(t, testkit.Case{Fields: map[string]string{"command": "cargo test", "file": "src/lib.rs"}, Files: map[string]string{
		"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", "src/lib.rs": src,
	}})
	replace := func(old, text string) patch.Patch {
		at := strings.Index(src, old)
		return patch.Patch{{File: "src/lib.rs", Start: at, End: at + len(old), Text: text}}
	}
	// The first gives the list another type, and the second ends in a comment.
	b.Candidates = []patch.Patch{replace("&[])", "&all)"), replace("1000);", "150); // less"), edit("150"), edit("7")}
	b.Patience = 8
	for i, r := range Screen(t.Context(), b).Results {
		if want := []Status{Invalid, Passed, Passed, Failed}[i]; r.Status != want {
			t.Errorf("%s: got %v, want %v", b.Candidates[i][0].Text, r.Status, want)
		}
	}
}

func TestGoNamesEveryErrorInAPackageThatTheTestsImport(t *testing.T) {
	t.Parallel()
	b, _, edit := open(t, testkit.Case{Fields: map[string]string{"command": "go test .", "file": "fee/fee.go"}, Files: map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n", "fee/fee.go": "package fee\n\nfunc Add(n int) int {\n\treturn n + 1000\n}\n",
		"shop_test.go": "package shop\n\nimport (\n\t\"shop/fee\"\n\t\"testing\"\n)\n\n" +
			"func TestAdd(t *testing.T) {\n\tif fee.Add(1) != 151 {\n\t\tt.Fatal()\n\t}\n}\n",
	}})
	// By default the compiler stops at its tenth error.
	for i := range 11 * maxBuilds {
		b.Candidates = append(b.Candidates, edit(fmt.Sprint("unknown", i)))
	}
	b.Candidates, b.Patience = append(b.Candidates, edit("150")), 8
	if got := Screen(t.Context(), b).Results[11*maxBuilds].Status; got != Passed {
		t.Errorf("the right one has %v", got)
	}
}

func TestACallThatOnlyTheLinkerRefusesSinksNoOther(t *testing.T) {
	t.Parallel()
	b, _, edit := open(t, testkit.Case{Fields: map[string]string{"command": "gcc -o run fee.c test_fee.c && ./run", "file": "fee.c"},
		Files: map[string]string{
			"fee.c":      "int elsewhere(void);\n\nint fee(int n) {\n    return n + 1000;\n}\n",
			"test_fee.c": "#include <assert.h>\nint fee(int);\nint main(void) { assert(fee(1) == 151); }\n",
		}})
	b.Candidates, b.Patience = []patch.Patch{edit("elsewhere()"), edit("150")}, 8
	if got := Screen(t.Context(), b).Results; got[0].Status != Invalid || got[1].Status != Passed {
		t.Errorf("got %v and %v", got[0].Status, got[1].Status)
	}
}

// BenchmarkScreen reports how many times as many candidates a second a batch of 200 tries as plain runs do.
func BenchmarkScreen(b *testing.B) {
	for _, c := range testkit.Cases(b, "testdata/*.txtar") {
		b.Run(c.Name, func(b *testing.B) {
			batch, command, edit := open(b, c)
			for n := range 200 {
				batch.Candidates = append(batch.Candidates, edit(fmt.Sprint(n)))
			}
			var plain, fast time.Duration
			for b.Loop() {
				began := time.Now()
				for _, candidate := range batch.Candidates[:4] {
					project, _ := batch.Project.Apply(candidate)
					if _, err := command.Run(b.Context(), project); err != nil {
						b.Fatal(err)
					}
				}
				plain, began = plain+time.Since(began)/4, time.Now()
				if results := Screen(b.Context(), batch).Results; results[150].Status != Passed || results[199].Status != Failed {
					b.Fatalf("got %v and %v", results[150], results[199])
				}
				fast += time.Since(began) / 200
			}
			b.ReportMetric(float64(plain)/float64(fast), "times")
		})
	}
}

func FuzzReadResults(f *testing.F) {
	f.Add("\n@@ 0 fail t\na_test.go:4\n@@ 1 pass t\ndarn? 0 7\n", "a.go:2: error\n --> a.go:1:1\n9 | x\n")
	f.Fuzz(func(t *testing.T, records, log string) {
		for id, r := range readResults(records, 3, []string{"a_test.go"}, lang.Trials{Aborted: "\ngoroutine "}) {
			if r.Status == Invalid || r.Status == Passed && r.Failures > 0 {
				t.Errorf("%d has %+v", id, r)
			}
		}
		if blamed, failed := blame(log, "a.go", []byte("// darn:1\nx\n")); len(blamed) > 0 != failed {
			t.Errorf("%v are blamed", blamed)
		}
	})
}

// The compiler names the line that reads the variable, which is no candidate's.
func TestACandidateThatLeavesAVariableUnsetIsDroppedAtOnce(t *testing.T) {
	const src = "class A {\n  int f() {\n    int n;\n    n = 1;\n    return n + 2;\n  }\n}\n"
	put := func(old, text string) patch.Patch {
		at := strings.Index(src, old)
		return patch.Patch{{File: "A.java", Start: at, End: at + len(old), Text: text}}
	}
	s := &screening{Outcome: Outcome{Results: make([]Result, 3)}}
	s.File, s.Candidates = all.Packs.For("A.java").Parse("A.java", []byte(src)), []patch.Patch{put("1", "0"), put("n = 1;", ""), put("2", "3")}
	left := s.prune([]int{0, 1, 2}, "A.java:5: error: variable n might not have been initialized\n", []byte(src))
	if fmt.Sprint(left) != "[[0 2]]" || s.Results[1].Status != Invalid {
		t.Errorf("%v are built again, after %+v", left, s.Results)
	}
}

func TestTheCallOfSuperStaysOutOfEverySwitch(t *testing.T) {
	const src = "class A extends B {\n  constructor(public n: number) {\n    let a = 1;\n    super(2);\n    f(3);\n  }\n}\n"
	f := all.Packs.For("a.ts").Parse("a.ts", []byte(src))
	for number, want := range map[string]bool{"1": false, "2": false, "3": true} {
		at := strings.Index(src, number)
		if got := Size(f, patch.Patch{{File: f.Path, Start: at, End: at + 1, Text: "0"}}) > 0; got != want {
			t.Errorf("an edit of %s can be switched: %v", number, got)
		}
	}
}

func TestRowsThatPassDoNotHoldUpTheOneThatFails(t *testing.T) {
	b, _, edit := open(t, testkit.Case{
		Fields: map[string]string{"command": "python3 -m pytest -q", "file": "add.py"},
		Files: map[string]string{"add.py": "def add(n):\n    return n + 1000\n", "test_add.py": `import pytest
from add import add


@pytest.mark.parametrize("row", range(41))
def test_add(row):
    got = add(1)
    assert got == 151 or row < 40
`},
	})
	for n := range 200 {
		b.Candidates = append(b.Candidates, edit(fmt.Sprint(n)))
	}
	all := b
	if all.Alone = false; b.worth(200)*10 > all.worth(200) || b.worth(2) != all.worth(2) {
		t.Errorf("each of many gets %v, and each of two %v", b.worth(200), b.worth(2))
	}
	if results := Screen(t.Context(), b).Results; results[150].Status != Passed || results[151].Status != Failed {
		t.Errorf("got %+v and %+v", results[150].Status, results[151].Status)
	}
}
