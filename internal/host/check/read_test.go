package check

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

var (
	recapture = flag.Bool("capture", false, "run the real tools again and keep their output")
	update    = flag.Bool("update", false, "rewrite what the readers should find")
)

// TestReaders reads the output of real tools. Each testdata/<language>/*.txtar
// holds a project, its "command", the "npm" packages it needs, and the files
// "output", "report.xml" and "want", which -capture and -update write.
func TestReaders(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/*/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			files := maps.Clone(c.Files)
			maps.DeleteFunc(files, func(name, _ string) bool { return name == "output" || name == "want" })
			root := testkit.Project(t, files)
			if *recapture {
				record(t, c, root)
			}
			out := &capture{}
			fmt.Fprint(out, strings.ReplaceAll(c.Files["output"], "$PROJECT", root))
			written := func(string) [][]byte {
				if report, ok := c.Files["report.xml"]; ok {
					return [][]byte{[]byte(report)}
				}
				return nil
			}
			command := Command{Line: c.Fields["command"], Dir: ".", Packs: all.Packs}
			got := strings.ReplaceAll(describe(command.Read(source.Open(root), out.lines(), written, sandbox.Outcome{Exit: 1})), root, "$PROJECT")
			if *update {
				rewrite(t, c, "want", got)
			}
			if got != c.Files["want"] {
				t.Errorf("got:\n%swant:\n%s", got, c.Files["want"])
			}
		})
	}
}

func describe(r *diag.Report) string {
	var out strings.Builder
	for _, d := range r.Diagnostics {
		fmt.Fprintf(&out, "%s:%d:%d %s %s: %s", d.File, d.Line, d.Column, d.Kind, d.Type, d.Message)
		for _, part := range [][2]any{{"name", d.Name}, {"owner", d.Owner}, {"hints", d.Hints}, {"test", d.Test}, {"stack", d.Stack}, {"edit", d.Suggested}} {
			if text := fmt.Sprint(part[1]); text != "" && text != "[]" {
				fmt.Fprintf(&out, " | %s %s", part[0], text)
			}
		}
		out.WriteString("\n")
	}
	for _, id := range slices.Sorted(maps.Keys(r.Tests)) {
		fmt.Fprintf(&out, "%s %s\n", r.Tests[id], id)
	}
	if r.Unnamed > 0 {
		fmt.Fprintf(&out, "passed %d more\n", r.Unnamed)
	}
	if r.Environment != nil {
		fmt.Fprintf(&out, "environment: %s %s\n", r.Environment.Cause, r.Environment.Cure)
	}
	return out.String()
}

// ofTheMachine matches what differs from one machine to the next.
var ofTheMachine = regexp.MustCompile(`(?s)<properties>.*</properties>| hostname="[^"]*"`)

func record(t *testing.T, c testkit.Case, root string) {
	if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
		testkit.NodeModules(t, root, packages...)
	}
	s, err := sandbox.Open(t.Context(), sandbox.Options{Project: root})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	view, err := s.View(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	run := sandbox.Command{Argv: shell.Argv(c.Fields["command"]), Env: Command{Packs: all.Packs}.environ(), Stdout: &out, Stderr: &out, Limit: 5 * time.Minute}
	if _, err := view.Run(t.Context(), run); err != nil {
		t.Fatal(err)
	}
	neutral := strings.NewReplacer(view.Root(), "$PROJECT", os.Getenv("HOME")+"/", "/home/user/").Replace
	rewrite(t, c, "output", neutral(out.String()))
	for _, report := range view.Written("TEST-*.xml") {
		rewrite(t, c, "report.xml", neutral(ofTheMachine.ReplaceAllString(string(report), "")))
	}
}

func rewrite(t *testing.T, c testkit.Case, name, text string) {
	path := "testdata/" + c.Name + ".txtar"
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	c.Files[name] = text
	archive.Files = append(slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == name }), txtar.File{Name: name, Data: []byte(text)})
	if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range testkit.Cases(f, "testdata/*/*.txtar") {
		f.Add(c.Files["output"])
	}
	project := source.Open(testkit.Project(f, map[string]string{"main.py": "\tprint('🎉')\n", "main.c": "", "src/lib.rs": "x"}))
	f.Fuzz(func(t *testing.T, output string) {
		out := &capture{}
		fmt.Fprint(out, output)
		report := Command{Dir: ".", Packs: all.Packs}.Read(project, out.lines(), func(string) [][]byte { return nil }, sandbox.Outcome{Exit: 1})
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
	fmt.Fprint(out, "\x1b[31mfirst\x1b[0m\r\n", strings.Repeat("x", 3*maxLine), "\n", strings.Repeat(strings.Repeat("y", 999)+"\n", 20_000), "10%\rlast")
	lines := out.lines()
	if lines[0] != "first" || len(lines[1]) != maxLine || lines[len(lines)-1] != "last" || len(lines) > 9000 {
		t.Errorf("%d lines, from %q to %q", len(lines), lines[0], lines[len(lines)-1])
	}
	if text := abridge(lines); !strings.HasPrefix(text, "first\n") || !strings.HasSuffix(text, "\nlast\n") || len(text) > maxOutput {
		t.Errorf("%d bytes", len(text))
	}
}

func TestOneTestIsAskedOfTheRunnerInTheLine(t *testing.T) {
	for _, c := range [][3]string{
		{"cd api && pytest -q | tail", "test_a.py::Cart::test_sum[1]", "cd api && pytest -q -k test_sum | tail"},
		{"go test ./...", "shop/cart::TestSum/empty", "go test ./... -run '^TestSum$'"},
		{"cargo test", "tests::sums", "cargo test -- tests::sums"},
		{"make test", "sums", "make test"},
	} {
		if got := (Command{Line: c[0], Packs: all.Packs}).Alone(c[1]).String(); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
