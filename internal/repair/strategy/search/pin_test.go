package search

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/trial"
	"github.com/darn/darn/internal/testkit"
)

// isolated is a command that fails the test if it is given a version that counts as the user's own.
type isolated struct {
	check.Command
	t *testing.T
}

func (c isolated) watch(project *source.Project) *source.Project {
	if !project.Invented() {
		c.t.Errorf("this would run with the user's network:\n%s", patch.Diff(project.Changes()))
	}
	return project
}

func (c isolated) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	return c.Command.Run(ctx, c.watch(project))
}

func (c isolated) Ask(ctx context.Context, project *source.Project, q lang.ToolCall) (lang.ToolOutput, error) {
	return c.Command.Ask(ctx, c.watch(project), q)
}

// problem runs a command that fails, and returns its first bug.
func problem(t *testing.T, line string, files map[string]string) *strategy.Problem {
	t.Helper()
	testkit.NeedFor(t, line)
	t.Parallel()
	project := source.Open(testkit.Project(t, files))
	box, err := sandbox.Open(t.Context(), sandbox.Options{Project: project.Root(), Packs: all.Packs})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(box.Close)
	command := isolated{check.Command{Line: line, Dir: ".", Sandbox: box, Packs: all.Packs, Limit: 3 * time.Minute}, t}
	red, err := command.Baseline(t.Context(), project)
	if err != nil || red.Passed {
		t.Fatalf("%v: %+v", err, red)
	}
	p := &strategy.Problem{
		Site: lang.Site{Project: project, Command: line, Dir: ".", Runner: command}, Packs: all.Packs,
		Diagnostics: red.Diagnostics, Report: red, Run: command.Run,
		Once: func(string) bool { return true }, Notify: func(step string) { t.Log(step) }, Tell: func(string) {}, Count: func(int) {},
		Implicate: func(locate.Line) {}, RunAhead: func(context.Context, ...*source.Project) {},
		RunPart: func(ctx context.Context, versions ...*source.Project) ([]*diag.Report, error) {
			return check.Several(ctx, command, versions...)
		},
		Weigh: func(c strategy.Candidate) evidence.Evidence { return c.Evidence },
	}
	tests, _ := locate.Tests(p.Site, p.Packs, red, p.First())
	var suspects []locate.Suspect
	p.Suspects = func() []locate.Suspect {
		if suspects == nil {
			suspects = locate.Suspects(t.Context(), tests, nil, &locate.Trace{})
		}
		return suspects
	}
	return p
}

func describe(e evidence.Evidence) string {
	if len(e.Against) > 0 {
		return string(e.Against[0].Kind) + ": " + e.Against[0].Text
	}
	return string(e.Witness.Kind) + ": " + e.Witness.Text
}

// Each archive has a project, its "command", each patched file under fixed/, and the start of the evidence that it should get.
func TestPin(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			fixed := map[string][]byte{}
			maps.DeleteFunc(c.Files, func(name, text string) bool {
				name, ok := strings.CutPrefix(name, "fixed/")
				if ok {
					fixed[name] = []byte(text)
				}
				return ok
			})
			p := problem(t, c.Fields["command"], c.Files)
			got := Pin(t.Context(), p, strategy.Candidate{Patch: patch.From(p.Project.With(fixed).Changes())})
			if !strings.HasPrefix(describe(got.Evidence), c.Fields["want"]) {
				t.Errorf("got %s\nwant %s", describe(got.Evidence), c.Fields["want"])
			}
		})
	}
}

func TestAWitnessErasesNoObjection(t *testing.T) {
	p := problem(t, "python3 test_a.py", map[string]string{
		"a.py":      "def double(n):\n    return n * 3\n",
		"test_a.py": "from a import double\n\nassert [double(3), double(5)] == [6, 10]\n",
	})
	fixed := p.Project.With(map[string][]byte{"a.py": []byte("def double(n):\n    return n * 2\n")})
	c := Pin(t.Context(), p, strategy.Candidate{Patch: patch.From(fixed.Changes()), Evidence: evidence.Against(evidence.Refused, "No.")})
	if c.Witness.Kind != evidence.Tests || !c.Has(evidence.Refused) || c.Grade() != evidence.Guess {
		t.Errorf("got %+v", c.Evidence)
	}
}

func TestTheSearchGradesWhatItFinds(t *testing.T) {
	for name, c := range map[string]struct{ src, assertion, edit, want string }{
		"pinned":    {"def f(n):\n    return n > 18\n", "[f(17), f(18), f(19)] == [False, True, True]", "return n >= 18", "tests: "},
		"one-sided": {"ADMINS = []\n\n\ndef f(name):\n    return name in ADMINS\n", `f("root")`, "name not in ADMINS", ""},
		"rival":     {"def f(w, h):\n    return w - h\n", "f(2, 2) == 4", "w + h", "rival: "},
		"constant":  {"DAYS = 6\n\n\ndef f(n):\n    return n * DAYS\n", "[f(2), f(3), DAYS] == [14, 21, 7]", "DAYS = 7", "tests: "},
	} {
		t.Run(name, func(t *testing.T) {
			tests := "from a import *\n\nassert " + c.assertion + "\n"
			p := problem(t, "python3 test_a.py", map[string]string{"a.py": c.src, "test_a.py": tests})
			found := slices.Collect(Propose(t.Context(), p))
			if len(found) == 0 {
				t.Fatal("nothing is found")
			}
			text, _ := found[0].Patch.Apply("a.py", []byte(c.src))
			got := describe(found[0].Evidence)
			likely := found[0].Grade() == evidence.Likely
			if !strings.Contains(string(text), c.edit) || !strings.HasPrefix(got, c.want) || likely != (c.want == "tests: ") {
				t.Errorf("got %s, for\n%s", got, text)
			}
		})
	}
}

func TestAnEditThatEndsACrashIsAGuess(t *testing.T) {
	const src = "def f(n):\n    if n > 30:\n        raise ValueError(n)\n    return n\n"
	p := problem(t, "python3 -m pytest -q", map[string]string{"a.py": src, "test_a.py": `import pytest
from a import f


@pytest.mark.parametrize("n", range(32))
def test_takes(n):
    assert f(n) == n


def test_refuses():
    with pytest.raises(ValueError):
        f(32)
`})
	found := slices.Collect(Propose(t.Context(), p))
	if IsWrongAnswer(p) || len(found) == 0 {
		t.Fatalf("found %v", found)
	}
	if text, _ := found[0].Patch.Apply("a.py", []byte(src)); !strings.Contains(string(text), "n > 31") || !found[0].Has(evidence.Symptom) {
		t.Errorf("got %s, for\n%s", describe(found[0].Evidence), text)
	}
}

// The first edit that passes is green, and only a later one shows that the tests do not decide.
func TestARivalThatWasPutOffStillCounts(t *testing.T) {
	p := problem(t, "python3 -m pytest -q", map[string]string{
		"a.py":      "def f(w, h):\n    return w - h\n",
		"test_a.py": "from a import f\n\n\ndef test_twos():\n    assert f(2, 2) == 4\n\n\ndef test_zeros():\n    assert f(0, 0) == 0\n",
	})
	tests, _ := locate.Tests(p.Site, p.Packs, p.Report, p.First())
	s := &search{Problem: p, tests: tests, ctx: t.Context(), until: time.Now().Add(time.Hour)}
	f := p.Parse("a.py")
	var edits []*edit
	for i, text := range []string{"w + h", "w + 2", "2 + h", "w * h"} {
		edits = append(edits, &edit{file: f, patch: patch.Patch{f.Replace(f.Root.First("binary_operator"), "%s", text)}, cost: float64(i)})
	}
	passing := s.find(edits, nil)
	if len(passing) != 1 || len(s.putOff) != 2 {
		t.Fatalf("%d have passed, and %d are put off", len(passing), len(s.putOff))
	}
	if c := s.decide(passing)[0]; c.Rival == nil || !strings.Contains(c.Rival.Diff, "w * h") {
		t.Errorf("got %s", describe(c.Evidence))
	}
}

func TestMutantsAreOfWhatThePatchWrote(t *testing.T) {
	const old = "def f(a, b):\n    c = b * 7\n    if a > 1 and b:\n        return 1\n    return c\n"
	s := inMemory(t.Context(), t, "a.py", strings.Replace(old, ">", ">=", 1))
	m := s.newMutator(s.Parse("a.py")).mutants(t.Context(), []byte(old))
	texts := edited(m.neighbours)
	if !anyHas(texts, "a > 1") || !anyHas(texts, "a == 1") || anyHas(texts, "b * 8") || anyHas(texts, " or ") {
		t.Errorf("the neighbours are %q", texts)
	}
	if texts := edited(m.outcomes); !anyHas(texts, "((a >= 1) or 0 < 1) and b") || !anyHas(texts, "((a >= 1) and 1 < 0) and b") {
		t.Errorf("the forced outcomes are %q", texts)
	}
	same, _ := m.control.patch.Apply("a.py", m.control.file.Src)
	if len(m.needed) != 1 || len(m.constants) != 2 || !slices.Equal(same, m.control.file.Src) {
		t.Errorf("got %+v", m)
	}
}

func TestValuesThatNeverVaryShowNothing(t *testing.T) {
	values := func(texts ...string) *edit {
		e := &edit{values: map[string]string{}}
		for i, text := range texts {
			e.values[strings.Repeat("x", i+1)] = text
		}
		return e
	}
	for _, c := range []struct {
		a, b  *edit
		input string
		same  bool
	}{
		{values("1", "2", "3", "0.30000001"), values("1", "2", "3", "0.3"), "", true},
		{values("1", "2", "3", "4"), values("1", "5", "6", "4"), "xx", false},
		{values("1", "2"), values("1", "2"), "", false},
		{values("None", "None", "None", "None"), values("None", "None", "None", "None"), "", false},
	} {
		if input, same := compare(c.a, c.b); input != c.input || same != c.same {
			t.Errorf("%v and %v: got %q, %v", c.a.values, c.b.values, input, same)
		}
	}
}

// A model may write anything, so any line of any source may be the patch.
func FuzzMutants(f *testing.F) {
	f.Add("A.java", "interface A {\n  boolean f(int n);\n}\n", "")
	f.Add("a.go", "package a\nfunc f() bool\nfunc g() bool {}\nvar x = []int{1, 2}\n", "package a\n")
	f.Add("a.py", "@d(1)\ndef f(a=1): return a if a else (lambda: not a)\nx = '''\n1\n'''\n", "x = '''\n2\n'''\n")
	f.Add("a.rs", "fn f(a: Option<i32>) -> bool {\n  if let Some(n) = a { m!(n, 2) } else { !(1 < 2) }\n}\n", "fn f() {}\n")
	f.Add("a.ts", "export default (a?: T): boolean => a?.b ?? `${a}` > 1;\nclass A { x = 1; f() {} }", "\n")
	f.Add("a.c", "#define N 3\nint f(int n) {\n  switch (n) { case 1: return n > N; }\n  for (;;) ;\n", "int f;\n")
	f.Fuzz(func(t *testing.T, file, src, old string) {
		s := inMemory(t.Context(), t, file, src)
		parsed := s.Parse(file)
		if parsed == nil {
			return
		}
		m := s.newMutator(parsed).mutants(t.Context(), []byte(old))
		for _, e := range slices.Concat(m.needed, m.outcomes, m.constants, m.neighbours, []*edit{m.control}) {
			if _, err := e.patch.Apply(file, parsed.Src); err != nil || trial.Size(parsed, e.patch) < 0 {
				t.Errorf("%s: %v", e.why, err)
			}
		}
	})
}
