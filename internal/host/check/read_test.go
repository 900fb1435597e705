package check

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

func FuzzRead(f *testing.F) {
	for _, c := range testkit.Cases(f, "../../lang/*/testdata/read/*.txtar") {
		f.Add(c.Files["output"])
	}
	project := source.Open(testkit.Project(f, map[string]string{"main.py": "\tprint('🎉')\n", "main.c": "", "src/lib.rs": "x"}))
	f.Fuzz(func(t *testing.T, output string) {
		out := &capture{}
		fmt.Fprint(out, output)
		report := Command{Dir: ".", Packs: all.Packs}.Read(project, out.lines(), func(string) [][]byte { return nil },
			sandbox.Outcome{Exit: 1})
		if len(report.Diagnostics) == 0 || len(report.Output) > maxOutput {
			t.Errorf("%d diagnostics and %d bytes of output", len(report.Diagnostics), len(report.Output))
		}
		for _, d := range report.Diagnostics {
			if d.File != "" && project.Read(d.File) == nil {
				t.Errorf("%q is no file of the project", d.File)
			}
		}
	})
}

func TestACaptureKeepsBothEndsOfAFlood(t *testing.T) {
	out := &capture{}
	fmt.Fprint(out, "\x1b[31mfirst\x1b[0m\r\n", strings.Repeat("x", 3*maxLine), "\n",
		strings.Repeat(strings.Repeat("y", 999)+"\n", 20_000), "10%\rlast")
	lines := out.lines()
	if lines[0] != "first" || len(lines[1]) != maxLine || lines[len(lines)-1] != "last" || len(lines) > 9000 {
		t.Errorf("%d lines, from %q to %q", len(lines), lines[0], lines[len(lines)-1])
	}
	if text := abridge(lines); !strings.HasPrefix(text, "first\n") || !strings.HasSuffix(text, "\nlast\n") || len(text) > maxOutput {
		t.Errorf("%d bytes", len(text))
	}
}

func TestThePartThatCanShowAFailure(t *testing.T) {
	project := source.Open(testkit.Project(t, map[string]string{
		"package.json": `{"scripts": {"lint": "eslint .", "build": "tsc", "test": "npm run lint && vitest run"}}`,
		"a.test.js":    "test('sums', () => {})\n",
	}))
	for _, c := range [][3]string{
		{"cd api && pytest -q | tail", "test_a.py::Cart::test_sum[1]", "cd api && pytest -q -k test_sum -o 'python_files=test_a.py' | tail"},
		{"go test ./...", "shop/cart::TestSum/empty", "go test shop/cart -run '^TestSum$'"},
		{"go test -coverpkg ./... ./...", "shop::TestSum", "go test -coverpkg ./... shop -run '^TestSum$'"},
		{"go test ./...", "::TestSum", "go test ./... -run '^TestSum$'"},
		{"npx jest", "a.test.js > sums", "npx jest -t 'sums$' a.test.js"},
		{"npx jest", "gone.test.js > sums", "npx jest -t 'sums$'"},
		{"cargo test", "tests::sums", "cargo test -- tests::sums"},
		{"make test", "sums", "make test"},
		{"ruff check . && mypy . && pytest", "test_a.py::test_sum", "pytest -k test_sum -o 'python_files=test_a.py'"},
		{"./generate.sh && pytest", "test_a.py::test_sum", "./generate.sh && pytest -k test_sum -o 'python_files=test_a.py'"},
		{"npm test", "a.test.js > sums", "vitest run -t 'sums$' a.test.js)"},
		{"npm run lint && npm run build", "", "npm run build"},
	} {
		failure := diag.Diagnostic{Test: c[1], AtRunTime: true}
		if got := (Command{Line: c[0], Dir: ".", Packs: all.Packs}).Part(project, failure).String(); got[strings.LastIndex(" done; "+got, " done; "):] != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
