package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/testkit"
)

func pytest(t *testing.T, files map[string]string) app.Options {
	t.Helper()
	testkit.Need(t, "pytest")
	o := python(t, files)
	o.Command = "python3 -m pytest -q"
	return o
}

func TestARivalComesWithATestThatTellsItApart(t *testing.T) {
	t.Parallel()
	const tests = "from area import area\n\nassert area(2, 2) == 4\n"
	o := python(t, map[string]string{"area.py": "def area(w, h):\n    return w - h\n", "test_area.py": tests})
	o.Command, o.MinConfidence = "python3 test_area.py", app.Guess
	r := fix(t, o)
	rival := r.Fixes[0].Rival
	if !r.Applied || *r.Confidence != app.Guess || rival == nil || rival.Chosen == rival.Other {
		t.Fatalf("%+v: %+v", r, rival)
	}
	testkit.Write(t, o.Dir, map[string]string{"test_area.py": tests + rival.Test + "\n"})
	if r := fix(t, o); r.Status != "noop" {
		t.Errorf("the patch fails its own test, %s", rival.Test)
	}
	testkit.Write(t, o.Dir, map[string]string{"area.py": "def area(w, h):\n    return w - h\n"})
	if v, err := app.VerifyPatch(t.Context(), []byte(rival.Diff), o); err != nil || v.Verdict != "FAIL" {
		t.Errorf("the rival passes %s: %v", rival.Test, err)
	}
}

func TestTakingBackTheUsersChangeAsksWhichIsWrong(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"age.py":      "def adult(age):\n    return age >= 18\n",
		"test_age.py": "from age import adult\n\nassert [adult(17), adult(18)] == [False, True]\n",
	}
	o := changed(t, "python3 test_age.py", files, "sed -i 's/>=/>/' age.py")
	r := fix(t, o)
	if r.Applied || !strings.Contains(r.NeedsPerson[0].Hunk, "+    return age > 18") || !strings.Contains(r.Draft, "== [False, False]") {
		t.Errorf("%+v\n%s", r.NeedsPerson, r.Draft)
	}
	o.MinConfidence = app.Guess
	if r = fix(t, o); *r.Confidence != app.Guess || !r.Fixes[0].Evidence.Has(evidence.StaleTest) {
		t.Errorf("%s: %+v", *r.Confidence, r.Fixes[0].Evidence)
	}
}

// The failing test names nothing but a function that passing tests run too, so only coverage can tell the line.
func TestCoverageRanksTheLineThatOnlyTheFailingTestRuns(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, file, head, branch, tail, tests, testHead, test string }{
		{
			"python3 -m unittest", "fee.py", "def fee(n):\n", "    if n == %d:\n        return n * 2\n", "",
			"test_fee.py", "import unittest\nfrom fee import fee\nclass Fee(unittest.TestCase):\n",
			"    def test_%d(self):\n        assert fee(%[1]d) == %d\n",
		},
		{
			"go test ./...", "fee.go", "package shop; func Fee(n int) int {\n", "if n == %d {\nreturn n * 2 }\n", "return 0 }\n",
			"fee_test.go", "package shop\nimport \"testing\"\n", "func Test%d(t *testing.T) { if Fee(%[1]d) != %d { t.Error() } }\n",
		},
		{
			"node --test", "fee.js", "exports.fee = (n) => {\n", "if (n === %d) {\nreturn n * 2 }\n", "}\n",
			"fee.test.js", "const { test } = require('node:test'), assert = require('node:assert'), { fee } = require('./fee')\n",
			"test('t%d', () => assert.equal(fee(%[1]d), %d))\n",
		},
		{
			"gcc -o run fee.c test_fee.c && ./run", "fee.c", "int fee(int n) {\n", "if (n == %d) {\nreturn n * 2; }\n", "return 0; }\n",
			"test_fee.c", "#include <assert.h>\nint fee(int);\nint main(void) { assert(fee(67) == 0); }\n", "/* %d %d */\n",
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			testkit.NeedFor(t, c.command)
			src, tests := c.head, c.testHead
			for n := range 120 {
				if src += fmt.Sprintf(c.branch, n); n > 62 && n < 72 {
					tests += fmt.Sprintf(c.test, n, 2*n+map[int]int{67: 1}[n])
				}
			}
			o := python(t, map[string]string{c.file: src + c.tail, c.tests: tests, "go.mod": "module shop\n"})
			o.Command, o.RepairMode = c.command, "none"
			suspects, want := fix(t, o).Bugs[0].Suspects, 2*67+3
			// With no passing case, a trace tells no lines apart, so it only rules out the lines that never ran.
			neverRan := func(s app.Suspect) bool { return s.Line%2 == 1 && s.Line > 1 && s.Line != want }
			if c.file == "fee.c" && slices.ContainsFunc(suspects, neverRan) ||
				c.file != "fee.c" && (suspects[0].File != c.file || suspects[0].Line != want) {
				t.Errorf("the suspects are %v", suspects)
			}
		})
	}
}

func TestAHelperThatReportsTheFailureTellsItsRowsApart(t *testing.T) {
	t.Parallel()
	src := []byte("package shop; func Fee(n int) int {\n")
	for n := range 120 {
		src = fmt.Appendf(src, "if n == %d {\nreturn n * 2 }\n", n)
	}
	o := python(t, map[string]string{
		"go.mod": "module shop\n", "fee.go": string(src) + "return 0 }\n",
		"testutil/rows.go": "package testutil\nimport \"testing\"\nfunc Rows(t *testing.T, f func(int) int, want []int) {\n" +
			"for n := range want {\nif f(n) != want[n] {\nt.Errorf(\"wrong\")\n}\n}\n}\n",
		"fee_test.go": "package shop\nimport (\"testing\"; \"shop/testutil\")\n" +
			"func TestFee(t *testing.T) {\ntestutil.Rows(t, Fee, []int{0, 2, 4, 7, 8, 10})\n}\n",
	})
	o.Command, o.RepairMode = "go test ./...", "none"
	if suspects := fix(t, o).Bugs[0].Suspects; suspects[0].File != "fee.go" || suspects[0].Line != 2*3+3 {
		t.Errorf("the suspects are %v", suspects)
	}
}

func TestASetUpThatDefeatsFastTrialsIsSaidAndStillRepaired(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{
		"age.py":      "def adult(age):\n    return age > 18\n",
		"test_age.py": "import os\n\ndel os.fork\nfrom age import adult\n\nassert [adult(17), adult(18), adult(40)] == [False, True, True]\n",
	})
	o.Command = "python3 test_age.py"
	if r := fix(t, o); !strings.Contains(r.Diff, "+    return age >= 18") || len(r.Remarks) != 1 {
		t.Errorf("%s, with the remarks %q", r.Status, r.Remarks)
	}
}

// All the lines run alike, and the one at fault has least to make it suspect.
func TestALineWhoseEditCuresTheTestIsTheFirstSuspect(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{
		"box.py":      "def size(w, h):\n    area = w * h + 0\n    side = min(w, h)\n    return area, side\n",
		"test_box.py": "from box import size\n\nassert [size(2, 5), size(7, 3)] == [(10, 5), (21, 7)]\n",
	})
	o.Command, o.DryRun = "python3 test_box.py", true
	for mode, line := range map[string]int{"none": 2, "": 3} {
		o.RepairMode = mode
		if first := fix(t, o).Bugs[0].Suspects[0]; first.Line != line {
			t.Errorf("in mode %q: %+v", mode, first)
		}
	}
}
