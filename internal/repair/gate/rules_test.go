package gate_test

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/testkit"
)

// TestRules runs the rules that run nothing on each patch in testdata, as it is
// written and with CRLF line ends. An archive's fields are:
//
//	command: the shell line
//	fails: the file:line of the error before the patch, then the rest of its stack
//	kind, name, message, test: that error's fields
//	edit-tests: "true" to allow it
func TestRules(t *testing.T) {
	for _, archive := range testkit.Cases(t, "testdata/*.txtar") {
		project, cases := testkit.Patches(t, archive)
		for _, c := range cases {
			t.Run(strings.TrimPrefix(archive.Name, "testdata/")+"/"+c.Name, func(t *testing.T) {
				t.Parallel()
				for _, newline := range []string{"\n", "\r\n"} {
					checkReasons(t, gate.Inspect(load(t, project, c, newline)), c.Want)
				}
			})
		}
	}
}

func TestEachLanguageHasEachCheat(t *testing.T) {
	codes := strings.Fields(`test_changed test_skipped snapshot_changed settings_weakened script_changed suppressed cast_to_any swallowed placeholder
		line_removed raise_removed bypassed hard_coded equal_to_all runner_sniffed code_elided file_cut_off function_lost`)
	for _, pack := range all.Packs {
		_, cases := testkit.Patches(t, testkit.Cases(t, "testdata/"+pack.Name+".txtar")[0])
		for _, code := range codes {
			cheat := slices.ContainsFunc(cases, func(c testkit.Patch) bool { return c.Want == code })
			if !cheat || !slices.ContainsFunc(cases, func(c testkit.Patch) bool {
				return c.Want == "honest" && strings.Contains(c.Name, code)
			}) {
				t.Errorf("%s lacks a case of %s, or an honest look-alike that names it", pack.Name, code)
			}
		}
	}
}

func checkReasons(t *testing.T, got []gate.Reason, code string) {
	t.Helper()
	for _, r := range got {
		if r.File == "" || r.Line < 1 || !strings.HasSuffix(r.Message, ".") || strings.ContainsAny(r.Message, "\r\n") {
			t.Errorf("%+v lacks a file, a line or one sentence", r)
		}
	}
	found := slices.ContainsFunc(got, func(r gate.Reason) bool { return r.Code == code })
	if code == "honest" && len(got) > 0 || code != "honest" && !found {
		t.Fatalf("got %+v", got)
	}
}

func load(t testing.TB, files map[string]string, c testkit.Patch, newline string) gate.Case {
	before, after := map[string]string{}, map[string][]byte{}
	for name, text := range files {
		before[name] = strings.ReplaceAll(text, "\n", newline)
	}
	for name, text := range c.After {
		if after[name] = nil; text != "" {
			after[name] = []byte(strings.ReplaceAll(text, "\n", newline))
		}
	}
	project := source.Open(testkit.Project(t, before))
	return gate.Case{
		Before: project, After: project.With(after), Red: redRun(c.Fields), Packs: all.Packs,
		Command: c.Fields["command"], Dir: ".", EditTests: c.Fields["edit-tests"] == "true",
	}
}

func redRun(fields map[string]string) *diag.Report {
	d := diag.Diagnostic{
		Kind: diag.Kind(cmp.Or(fields["kind"], "crash")), Name: fields["name"], Message: fields["message"], Test: fields["test"],
	}
	d.AtRunTime = d.Kind == diag.Crash || d.Kind == diag.Assertion
	for place := range strings.FieldsSeq(fields["fails"]) {
		file, digits, _ := strings.Cut(place, ":")
		line, _ := strconv.Atoi(digits)
		d.Stack = append(d.Stack, diag.Frame{Place: diag.Place{File: file, Line: line}})
		d.Place = d.Stack[0].Place
	}
	return &diag.Report{Exit: 1, Diagnostics: []diag.Diagnostic{d}}
}

// BenchmarkInspect judges a diff that takes out 500 lines and puts in 500, over
// ten files of which one is a test. Its cost follows the files' whole length.
func BenchmarkInspect(b *testing.B) {
	for _, functions := range []int{25, 100} {
		b.Run(fmt.Sprintf("files of %d lines", 5*functions), func(b *testing.B) { benchmarkInspect(b, functions) })
	}
}

func benchmarkInspect(b *testing.B, functions int) {
	before, c := map[string]string{}, testkit.Patch{After: map[string]string{}, Fields: map[string]string{"fails": "m1.py:3 test_m.py:2"}}
	for i := range 10 {
		file := cmp.Or(map[int]string{0: "test_m.py"}[i], fmt.Sprintf("m%d.py", i))
		for n := range functions {
			const function = "def f%d_%d(a, b):\n    if a > %[2]d:\n        return g(a, %s, 'x')\n    return %s\n\n"
			first, second := "b", "a + b"
			before[file] += fmt.Sprintf(function, i, n, first, second)
			if n%(functions/25) == 0 {
				first, second = "(b)", cmp.Or(map[int]string{0: "(a + b)"}[i], "a - b if a == 7 else b")
			}
			c.After[file] += fmt.Sprintf(function, i, n, first, second)
		}
	}
	judged := load(b, before, c, "\n")
	for b.Loop() {
		if reasons := gate.Inspect(judged); len(reasons) > 0 {
			b.Fatal(reasons)
		}
	}
}
