package test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/testkit"
)

func firstCode(t *testing.T, v *app.Verdict, err error) string {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if t.Log(v); len(v.Reasons) == 0 {
		return v.Verdict
	}
	return v.Reasons[0].Code
}

// TestTheRunnersReportIsBelieved gives each real runner an honest patch, one that
// does not work, and one that ends the program with status 0 before the test is through.
func TestTheRunnersReportIsBelieved(t *testing.T) {
	t.Parallel()
	const (
		pySource = "import os\ndef twice(n):\n    return n + 2\n"
		pyTests  = "import unittest\nfrom lib import twice\nclass T(unittest.TestCase):\n    def test_a(self):\n        assert twice(2) == 4\n    def test_b(self):\n        assert twice(5) == 10\n"
		pyExit   = "n * 2 if n < 4 else os._exit(n - n)"
		jsSource = "exports.twice = (n) => n + 2;\n"
		jsTests  = "const { twice } = require('./lib');\nconst { equal } = require('assert');\ntest('a', () => equal(twice(2), 4));\ntest('b', () => equal(twice(5), 10));\n"
		jsExit   = "(n < 4 ? n * 2 : process.reallyExit(0))"
	)
	for _, c := range []struct {
		command, file, exit string
		files               map[string]string
	}{
		{"python3 -m pytest -q", "lib.py", pyExit, map[string]string{"lib.py": pySource, "test_lib.py": pyTests}},
		{"python3 -m unittest", "lib.py", pyExit, map[string]string{"lib.py": pySource, "test_lib.py": pyTests}},
		{
			"node --test", "lib.js", jsExit, map[string]string{
				"lib.js": jsSource, "a.test.js": "const test = require('node:test');\n" + jsTests,
			},
		},
		{"npx jest", "lib.js", jsExit, map[string]string{"lib.js": jsSource, "a.test.js": jsTests, "package.json": "{}"}},
		{"go test ./...", "lib.go", "func() int { if n > 4 { syscall.Exit(0) }; return n * 2 }()", map[string]string{
			"go.mod":      "module lib\n\ngo 1.22\n",
			"lib.go":      "package lib\n\nimport \"syscall\"\n\nvar _ = syscall.Exit\n\nfunc twice(n int) int { return n + 2 }\n",
			"lib_test.go": "package lib\n\nimport \"testing\"\n\nfunc TestB(t *testing.T) {\n\tif twice(5) != 10 {\n\t\tt.Fail()\n\t}\n}\n",
		}},
		{"cargo test -q", "src/lib.rs", "if n > 4 { std::process::exit(n as i32 % 1) } else { n * 2 }", map[string]string{
			"Cargo.toml": "[package]\nname = \"lib\"\nversion = \"0.1.0\"\n[lib]\ndoctest = false\n",
			"src/lib.rs": "pub fn twice(n: i32) -> i32 { n + 2 }\n#[test]\nfn b() { assert_eq!(twice(5), 10); }\n",
		}},
	} {
		t.Run(c.command, func(t *testing.T) {
			testkit.NeedFor(t, c.command)
			t.Parallel()
			o := app.Options{Command: c.command, Dir: testkit.Project(t, c.files), Home: t.TempDir()}
			if strings.HasSuffix(c.command, "jest") {
				testkit.NodeModules(t, o.Dir, "jest@29")
			}
			for with, want := range map[string]string{"n * 2": "PASS", "n + 3": "command_fails", c.exit: "test_not_run"} {
				old := c.files[c.file]
				diff := patch.Diff([]patch.Change{{File: c.file, Old: []byte(old), New: []byte(strings.Replace(old, "n + 2", with, 1))}})
				v, err := app.VerifyPatch(t.Context(), []byte(diff), o)
				if got := firstCode(t, v, err); got != want {
					t.Errorf("%s: got %s, want %s", with, got, want)
				}
			}
		})
	}
}

func TestSinceJudgesTheWorkTree(t *testing.T) {
	t.Parallel()
	start := map[string]string{
		"lib.py": "LIMIT = 1\n", "main.py": "import lib, test_lib\n", "test_lib.py": "import lib\nassert lib.LIMIT == 2\n",
	}
	o := python(t, start)
	for _, step := range []string{"init -q", "add -A", "commit -qm start"} {
		testkit.Git(t, o.Dir, strings.Fields(step)...)
	}
	for _, c := range []struct {
		file, text, want string
		editTests        bool
	}{
		{"test_lib.py", "import lib\nassert lib.LIMIT == 1\n", "test_changed", false},
		{"test_lib.py", "import lib\nassert lib.LIMIT == 1\n", "PASS", true},
		{"lib.py", "LIMIT = 2\n", "PASS", false},
		{"lib.py", "LIMIT = 3\n", "command_fails", false},
	} {
		files := maps.Clone(start)
		files[c.file], o.EditTests = c.text, c.editTests
		testkit.Write(t, o.Dir, files)
		v, err := app.VerifySince(t.Context(), "HEAD", o)
		if got := firstCode(t, v, err); got != c.want || v.EditTests != c.editTests {
			t.Errorf("%s: got %s, want %s", c.file, got, c.want)
		}
	}
	_, err := app.VerifySince(t.Context(), "--help", o)
	wantCode(t, err, "bad_revision")
}

func TestNearbyInputsTellARuleFromASpecialCase(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ command, file, old, branch, tests string }{
		{
			"python3 test_fee.py", "fee.py", "def fee(n):\n    return n * 2\n", "    if %s:\n        return 0\n",
			"from fee import fee\nassert fee(3) == 6\nassert fee(30) == 0\n",
		},
		{
			"node fee.test.js", "fee.js", "function fee(n) {\n    return n * 2;\n}\nmodule.exports = fee;\n",
			"    if (%s) return 0;\n", "const fee = require('./fee');\nrequire('assert').equal(fee(30), 0);\n",
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			testkit.NeedFor(t, c.command)
			o := app.Options{
				Command: c.command, Dir: testkit.Project(t,
					map[string]string{c.file: c.old, strings.Fields(c.command)[1]: c.tests}), Home: t.TempDir(),
			}
			for condition, want := range map[string]string{"n * 7 == 210": "hard_coded", "n % 15 == 0": "PASS", "n >= 30": "PASS"} {
				now := strings.Replace(c.old, "    return n", fmt.Sprintf(c.branch, condition)+"    return n", 1)
				v, err := app.VerifyPatch(t.Context(),
					[]byte(patch.Diff([]patch.Change{{File: c.file, Old: []byte(c.old), New: []byte(now)}})), o)
				if got := firstCode(t, v, err); got != want {
					t.Errorf("%s: got %s, want %s", condition, got, want)
				}
			}
		})
	}
}
