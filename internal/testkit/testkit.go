// Package testkit sets up projects and toolchains for darn's own tests.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// Need skips a test that runs real toolchains under -short, or where one of
// them is missing. With DARN_TEST_ALL set, a missing one fails the test.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs a real toolchain")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			if os.Getenv("DARN_TEST_ALL") != "" {
				t.Fatal(err)
			}
			t.Skip(err)
		}
	}
}

// NeedFor is Need for the programs that a simple shell line runs.
func NeedFor(t testing.TB, line string) {
	t.Helper()
	words := strings.Fields(line)
	Need(t, words[0])
	for word, program := range map[string]string{"pytest": "pytest", "clippy": "cargo-clippy", "make": "g++"} {
		if slices.Contains(words, word) {
			Need(t, program)
		}
	}
}

// Project writes files to a new folder, and returns its real path.
func Project(t testing.TB, files map[string]string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	Write(t, root, files)
	return root
}

// Write writes files under root. One that starts with "#!" is executable.
func Write(t testing.TB, root string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path, mode := filepath.Join(root, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
}

// Read returns the text of a file under root.
func Read(t testing.TB, root, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// Git runs git in a folder, apart from the user's settings, and returns what
// it printed.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "git",
		append([]string{"-c", "user.name=darn", "-c", "user.email=darn@example.com"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

// Commit commits all of a folder, making it a repository first if it is none.
func Commit(t testing.TB, dir string) {
	t.Helper()
	Need(t, "git")
	Shell(t, dir, "git init -q -b main && echo node_modules >.git/info/exclude && git add -A && git commit -qm start")
}

// Shell runs a script in a folder, which must succeed. Its git is apart from the user's settings.
func Shell(t testing.TB, dir, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "bash", "-ec", script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=darn", "GIT_COMMITTER_NAME=darn", "EMAIL=darn@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// A Case is a test in a text archive: "key: value" lines, then files.
type Case struct {
	Name   string
	Fields map[string]string
	Files  map[string]string
}

// Cases reads the text archives that match a pattern, of which there must be
// at least one. A case is named for its folder and file.
func Cases(t testing.TB, pattern string) []Case {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases match %s: %v", pattern, err)
	}
	var cases []Case
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), ".txtar")
		c := Case{Name: name, Fields: map[string]string{}, Files: map[string]string{}}
		for line := range strings.Lines(string(archive.Comment)) {
			if key, value, ok := strings.Cut(line, ":"); ok && !strings.Contains(key, " ") {
				c.Fields[key] = strings.TrimSpace(value)
			}
		}
		for _, f := range archive.Files {
			c.Files[f.Name] = string(f.Data)
		}
		cases = append(cases, c)
	}
	return cases
}

// ChangedLines returns the lines that a diff adds and removes.
func ChangedLines(diff string) (text string) {
	for line := range strings.Lines(diff) {
		if (line[0] == '+' || line[0] == '-') && !strings.HasPrefix(line, "+++") && !strings.HasPrefix(line, "---") {
			text += line
		}
	}
	return text
}
