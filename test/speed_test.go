package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

// tallied returns a project whose linter and two tests each write a letter when they run, and what they have written.
func tallied(t *testing.T, source string) (app.Options, func() string) {
	testkit.NeedFor(t, "python3 -m pytest")
	tally := filepath.Join(t.TempDir(), "tally")
	testkit.Write(t, filepath.Dir(tally), map[string]string{"tally": ""})
	ran := func(letter string) string { return "open(" + `"` + tally + `", "a").write("` + letter + `")` }
	o := python(t, map[string]string{
		"shop.py":   source,
		"flake8.py": ran("L") + "\n",
		"test_shop.py": "import shop\n\n\ndef test_total():\n    " + ran("t") + "\n    assert shop.total([1, 2]) == 3\n\n\n" +
			"def test_other():\n    " + ran("o") + "\n",
	})
	o.Command, o.Writable = "python3 -m flake8 && python3 -m pytest -q", []string{tally}
	return o, func() string {
		text, _ := os.ReadFile(tally)
		return string(text)
	}
}

const misspelledTotal = "def total(prices):\n    return sum(pirces)\n"

func TestALogSparesAllButTheFailingPart(t *testing.T) {
	t.Parallel()
	log := `2026-01-02T10:00:01.1234567Z =================================== FAILURES ===================================
2026-01-02T10:00:01.1234567Z __________________________________ test_total __________________________________
2026-01-02T10:00:01.1234567Z /home/runner/work/shop/shop/shop.py:2: in total
2026-01-02T10:00:01.1234567Z E   NameError: name 'pirces' is not defined
2026-01-02T10:00:01.1234567Z =========================== short test summary info ============================
2026-01-02T10:00:01.1234567Z FAILED test_shop.py::test_total - NameError: name 'pirces' is not defined
`
	for name, c := range map[string]struct{ source, log, want, status string }{
		"fresh":      {misspelledTotal, log, "tLto", "repaired"},
		"CRLF":       {misspelledTotal, "\uFEFF" + strings.ReplaceAll(log, "\n", "\r\n"), "tLto", "repaired"},
		"unreadable": {misspelledTotal, "\x00\x01", "LtoLto", "repaired"},
		"stale":      {"def total(prices):\n    return sum(prices)\n", log, "tLto", "noop"},
	} {
		o, ran := tallied(t, c.source)
		o.Log = strings.NewReader(c.log)
		if r := fix(t, o); r.Status != c.status || ran() != c.want {
			t.Errorf("%s: %s, after the runs %s", name, r.Status, ran())
		}
	}
}

func TestAMissThatNoSearchAnswersTakesOneRun(t *testing.T) {
	t.Parallel()
	o, ran := tallied(t, "def total(prices):\n    return not_written_yet(prices)\n")
	if r := fix(t, o); r.Success || ran() != "Lto" {
		t.Errorf("%s, after the runs %s", r.Status, ran())
	}
}

func TestAMissOnANewNameNeedsNoRunOfTheBase(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]struct{ runs, inherited int }{
		"sed -i s/len/not_written_yet/ main.py": {1, 0},
		"sed -i s/True/False/ main.py":          {2, 0},
		"echo '# more' >>main.py":               {2, 1},
	} {
		o := changed(t, "python3 main.py", map[string]string{"main.py": "len([])\nif True:\n    lost_long_ago()\nnever_reached()\n"}, script)
		if r := fix(t, o); r.Success || r.Cost.CommandRuns != want.runs || len(r.Inherited) != want.inherited {
			t.Errorf("%s: %s after %d runs, with %v inherited", script, r.Status, r.Cost.CommandRuns, r.Inherited)
		}
	}
}

func TestARenameTakesOneRedRunAndOneGreen(t *testing.T) {
	t.Parallel()
	files := map[string]string{"m.py": "def half(n):\n    return n / 2\n", "main.py": "from m import half\n\nprint(half(2))\n"}
	if r := fix(t, changed(t, "python3 main.py", files, "sed -i s/half/split/ m.py")); !r.Applied || r.Cost.CommandRuns != 2 {
		t.Errorf("%s, after %d runs", r.Status, r.Cost.CommandRuns)
	}
}

func TestAFirstLockFileIsNoUpgrade(t *testing.T) {
	t.Parallel()
	o := changed(t, "node main.js", map[string]string{
		"package.json": `{"dependencies": {"dep": "^1.0.0"}}`, "main.js": "require('./m.js').half(2);\n", "m.js": "exports.half = (n) => n;\n",
	}, `echo '{"packages": {"": {}, "node_modules/dep": {"version": "1.4.0"}}}' >package-lock.json; echo >m.js`)
	o.Progress = func(e app.Event) {
		if strings.Contains(e.Message, "earlier version") {
			t.Error(e.Message)
		}
	}
	fix(t, o)
}

func TestALockFileThatGitIgnoresIsHandedOver(t *testing.T) {
	t.Parallel()
	testkit.NeedFor(t, "cargo")
	r := fix(t, changed(t, "cargo test --locked", map[string]string{
		"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", "src/lib.rs": "", ".gitignore": "Cargo.lock\n",
	}, "cargo generate-lockfile --quiet; sed -i s/0.1.0/0.2.0/ Cargo.toml"))
	said, _ := json.Marshal(r)
	if r.Success || !strings.Contains(string(said), "git ignores it") || !strings.Contains(r.Bugs[0].Message, "lock file") {
		t.Errorf("%s", said)
	}
}

func TestWhatAToolHasCuredIsNotRerunForLuck(t *testing.T) {
	t.Parallel()
	o := app.Options{
		Command: `test -z "$(gofmt -l .)"`, Dir: testkit.Project(t, map[string]string{"a.go": "package   a\n"}), Home: t.TempDir(),
	}
	if r := fix(t, o); !r.Applied || r.Cost.CommandRuns != 2 {
		t.Errorf("%s, after %d runs", r.Status, r.Cost.CommandRuns)
	}
}

func TestAFormattersPatchBuildsNoDependent(t *testing.T) {
	t.Parallel()
	o := app.Options{Command: `test -z "$(gofmt -l .)"`, Home: t.TempDir(), Dir: testkit.Project(t, map[string]string{
		"go.mod": "module a\n\ngo 1.22\n", "a.go": "package a\n\nconst   N = 1\n", "b/b.go": "package b\n\nimport \"a\"\n\nconst M = a.N\n",
	})}
	if r := fix(t, o); !r.Applied || !strings.Contains(strings.Join(r.Proof, "\n"), "were not built") {
		t.Errorf("%s: %q", r.Status, r.Proof)
	}
}

func TestStaleTestsShareTheRunsOfTheirDraft(t *testing.T) {
	t.Parallel()
	testkit.NeedFor(t, "python3 -m pytest")
	tests := []byte("from fee import fee\n")
	for i := range 6 {
		tests = fmt.Appendf(tests, "\n\ndef test_%d():\n    assert fee(%[1]d) == %d\n", i, i+10)
	}
	files := map[string]string{"fee.py": "def fee(n):\n    return n + 10\n", "test_fee.py": string(tests)}
	for _, log := range []string{"", "=== short test summary info ===\nFAILED test_fee.py::test_0 - assert 20 == 10\n"} {
		o := changed(t, "python3 -m pytest -q", files, "sed -i s/10/20/ fee.py")
		o.Log = strings.NewReader(log)
		if r := fix(t, o); r.Applied || strings.Count(r.Draft, "\n+    assert") != 6 || r.Cost.CommandRuns > 6 {
			t.Errorf("after %d runs with the log %q:\n%s", r.Cost.CommandRuns, log, r.Draft)
		}
	}
}

func TestATestAloneImportsNoOtherModuleOfTests(t *testing.T) {
	t.Parallel()
	o, ran := tallied(t, "def total(prices):\n    return max(prices)\n")
	tally := o.Writable[0]
	testkit.Write(t, o.Dir, map[string]string{"test_more.py": "import pytest\n\nopen(\"" + tally + "\", \"a\").write(\"M\")\n\n\n" +
		"@pytest.mark.parametrize(\"n\", range(20))\ndef test_many(n):\n    pass\n"})
	o.Command, o.NoIsolation = "python3 -m pytest -q .", true
	patch := "--- a/shop.py\n+++ b/shop.py\n@@ -1,2 +1,2 @@\n def total(prices):\n-    return max(prices)\n+    return sum(prices)\n"
	v := must(app.VerifyPatch(t.Context(), []byte(patch), o))(t)
	// Only the red run and the green one are whole. The reruns against luck take one test.
	if v.Verdict != "PASS" || strings.Count(ran(), "M") != 2 || !strings.Contains(strings.Join(v.Proof, "\n"), "alone turns a test") {
		t.Errorf("%+v, after the runs %s", v, ran())
	}
}

func TestAnExampleInRustsDocumentationRunsAlone(t *testing.T) {
	t.Parallel()
	testkit.NeedFor(t, "cargo")
	for edition, command := range map[string]string{"2021": "cargo test", "2024": "cargo test -q"} {
		r := fix(t, app.Options{Command: command, Home: t.TempDir(), MinConfidence: app.Guess, Dir: testkit.Project(t, map[string]string{
			"Cargo.toml": "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"" + edition + "\"\n",
			"src/lib.rs": "pub fn one() -> i32 {\n    1\n}\n\n/// ```\n/// assert_eq!(shop::area(3, 5), 15);\n/// ```\n" +
				"pub fn area(w: i32, h: i32) -> i32 {\n    w + h\n}\n",
		})})
		if !r.Applied || !strings.Contains(strings.Join(r.Proof, "\n"), "The test src/lib.rs - area passed 5 times") {
			t.Errorf("%s: %s, %+v, %q", edition, r.Status, r.Bugs, r.Proof)
		}
	}
}

func TestWhatAFormatterHasCuredGetsNoSearch(t *testing.T) {
	t.Parallel()
	o := app.Options{Command: `test -z "$(gofmt -l .)" && go test ./...`, Home: t.TempDir(), Dir: testkit.Project(t, map[string]string{
		"go.mod": "module a\n\ngo 1.22\n", "a.go": "package a\n\nfunc   Next(n int) int { return notWrittenYet(n) + 1 }\n",
		"a_test.go": "package a\n\nimport \"testing\"\n\nfunc TestNext(t *testing.T) { Next(1) }\n",
	})}
	o.Progress = func(e app.Event) {
		if strings.Contains(e.Message, "faulty line") {
			t.Error(e.Message)
		}
	}
	if r := fix(t, o); r.Status != "partial" {
		t.Error(r.Status)
	}
}

func TestOneEditThatCuresSeveralTestsRerunsOnlyTheFirst(t *testing.T) {
	t.Parallel()
	o := pytest(t, map[string]string{
		"fee.py": "def fee():\n    return 1\n",
		"test_fee.py": "import time\nfrom fee import fee\n\n\ndef test_a():\n    assert fee() == 2\n\n\n" +
			"def test_b():\n    assert fee() > 1\n\n\ndef test_slow():\n    time.sleep(2)\n",
	})
	patch := "--- a/fee.py\n+++ b/fee.py\n@@ -1,2 +1,2 @@\n def fee():\n-    return 1\n+    return 1 + 1\n"
	proof := strings.Join(must(app.VerifyPatch(t.Context(), []byte(patch), o))(t).Proof, "\n")
	if !strings.Contains(proof, "test_a passed 5 times") || strings.Contains(proof, "test_b") {
		t.Error(proof)
	}
}
