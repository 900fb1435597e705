package gate_test

import (
	"context"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/testkit"
)

// A fakeRunner answers each task by the version that it is run on.
type fakeRunner func(*source.Project, lang.Task) *diag.Report

func (r fakeRunner) Try(_ context.Context, project *source.Project, task lang.Task) (*diag.Report, error) {
	return r(project, task), nil
}

func (fakeRunner) Ask(context.Context, *source.Project, lang.ToolCall) (lang.ToolOutput, error) {
	return lang.ToolOutput{Exit: 127}, nil
}

// ran returns the run of some tests. The name of one that fails starts with "!".
func ran(tests ...string) *diag.Report {
	report := &diag.Report{Passed: true, Tests: map[string]diag.Outcome{}}
	for _, test := range tests {
		name, fails := strings.CutPrefix(test, "!")
		report.Tests[name] = diag.Passed
		if fails {
			report.Tests[name], report.Passed, report.Exit = diag.Failed, false, 1
		}
	}
	return report
}

// prove judges the cure of a type error, from a() to b(), and returns the proof or the codes of the refusals.
func prove(t *testing.T, file string, others map[string]string, green *diag.Report, runner fakeRunner) string {
	t.Helper()
	indent := map[string]string{"a.py": " "}[file]
	others[file] = strings.Replace(functions[file], "@", indent+"a();", 1)
	c := testkit.Patch{
		After:  map[string]string{file: strings.Replace(others[file], "a();", "b();", 1)},
		Fields: map[string]string{"kind": "type", "command": "lint"},
	}
	verdict, err := gate.Judge{Runner: runner}.Prove(t.Context(), load(t, others, c, "\n"), green)
	if err != nil {
		t.Fatal(err)
	}
	if len(verdict.Reasons) > 0 {
		return verdict.Reasons[0].Code
	}
	return strings.Join(verdict.Proof, "\n")
}

func TestUsualTestsGuardALintersCure(t *testing.T) {
	for _, c := range []struct {
		with, without *diag.Report
		want          string
	}{
		{ran("A"), nil, "`go test ./...` passes"},
		{ran("!A"), ran("A"), "guard_fails"},
		{ran("!A", "!B"), ran("!A", "B"), "test_broken"},
		{ran("!A", "B"), ran("!A", "B"), "Each that passed still does"},
		{ran("!A"), &diag.Report{Exit: 1}, "none is known to pass without it"},
		{&diag.Report{TimedOut: true}, nil, "so they show nothing"},
	} {
		project := map[string]string{"go.mod": "module a\n", "a_test.go": "package a\n"}
		got := prove(t, "a.go", project, ran(), func(version *source.Project, _ lang.Task) *diag.Report {
			if strings.Contains(string(version.Read("a.go")), "b()") {
				return c.with
			}
			return c.without
		})
		if !strings.Contains(got, c.want) {
			t.Errorf("want %q in:\n%s", c.want, got)
		}
	}
}

func TestAProjectWithoutTestsCostsNoRun(t *testing.T) {
	got := prove(t, "a.go", map[string]string{"go.mod": "module a\n"}, ran(), func(_ *source.Project, task lang.Task) *diag.Report {
		t.Errorf("%s was run", task.Line)
		return ran()
	})
	if !strings.Contains(got, "No test is known to have run the edited line a.go:3") {
		t.Error(got)
	}
}

func TestProofSaysWhetherTheEditRan(t *testing.T) {
	for file := range functions {
		for want, trapped := range map[string]*diag.Report{
			"No test ran the edited line " + file: ran("A"),
			"A test runs the edited line " + file: {Exit: 1, Output: "panic: darn-trap-0"},
			"was not measured":                    {Exit: 1, Output: "the database is out of reach"},
		} {
			got := prove(t, file, map[string]string{}, ran("A"), func(version *source.Project, _ lang.Task) *diag.Report {
				f := all.Packs.Parse(version, file)
				if before, _, _ := strings.Cut(string(f.Src), "b();"); f.Root.Errors() > 0 || !strings.Contains(before, "trap-0") {
					t.Errorf("no sound trap before the edit:\n%s", f.Src)
				}
				return trapped
			})
			if !strings.Contains(got, want) {
				t.Errorf("want %q in:\n%s", want, got)
			}
		}
	}
}

func TestACaseWhoseIDHoldsTheTimeIsNotMissing(t *testing.T) {
	before := ran("parses[1999]", "parses[09:47:47]")
	if same, fewer := gate.Broken(before, ran("parses[1999]", "parses[09:51:02]")), gate.Broken(before, ran("parses[1999]", "other")); same != nil ||
		fewer == nil {
		t.Errorf("got %v and %v", same, fewer)
	}
}
