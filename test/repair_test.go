package test

import (
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

var update = os.Getenv("DARN_TEST_UPDATE") != ""

// TestRepairs runs Fix, with real toolchains, on each testdata/<strategy>/<language>-<what>.txtar.
// An archive holds a project, its "command", the "npm" packages it needs, and
// the file "want": the outcome, then the lines that change. Given a file
// "change", the project is committed and that script is run as the user's work.
// Those in testdata/none must not be repaired. Single rules are tested in the packs, with no toolchain.
func TestRepairs(t *testing.T) {
	t.Parallel()
	for _, c := range testkit.Cases(t, "testdata/*/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			testkit.NeedFor(t, c.Fields["command"])
			t.Parallel()
			files := maps.Clone(c.Files)
			delete(files, "want")
			delete(files, "change")
			o := app.Options{
				Command: c.Fields["command"], Dir: testkit.Project(t, files), Home: t.TempDir(), MinConfidence: app.Guess,
				Strategies: strings.Fields(c.Fields["strategies"]), OnlyNew: c.Fields["only-new"] != "",
			}
			if path.Dir(c.Name) == "none" && c.Fields["confidence"] != "" {
				o.MinConfidence = app.Confidence(c.Fields["confidence"])
			}
			testkit.Need(t, strings.Fields(c.Fields["needs"])...)
			if packages := strings.Fields(c.Fields["npm"]); len(packages) > 0 {
				testkit.NodeModules(t, o.Dir, packages...)
			}
			if script, ok := c.Files["change"]; ok {
				testkit.Commit(t, o.Dir)
				testkit.Shell(t, o.Dir, script)
			}
			files = ownFiles(o.Dir)
			o.Progress = func(e app.Event) {
				if t.Log(e.Message); strings.Contains(e.Message, "fault of its own") {
					t.Fail()
				}
			}
			result := fix(t, o)
			got := summarise(result) + strings.Join(append(result.Remarks, ""), "\n")
			if update {
				rewriteWant(t, c.Name, got)
			} else if got != c.Files["want"] {
				t.Errorf("got:\n%swant:\n%s", got, c.Files["want"])
			}
			strategy := path.Dir(c.Name)
			used := slices.ContainsFunc(result.Fixes, func(a app.Attempt) bool { return a.Strategy == strategy && a.Result == "success" })
			if result.Applied != (strategy != "none") || result.Applied && !used {
				t.Errorf("it is not repaired by %s: %s", strategy, result.FinalOutput)
			}
			for _, a := range result.Fixes {
				for rule := range strings.SplitSeq(a.Rule, "+") {
					if a.Result == "success" && !slices.Contains(app.RuleNames(), rule) {
						t.Errorf("%q: the rule %q is not listed", a.Why, rule)
					}
				}
			}
			checkLaws(t, o, files, result)
		})
	}
}

// checkLaws holds every repair to the same laws: its edits tell the whole
// change, the files parse, and undo gives back each byte.
func checkLaws(t *testing.T, o app.Options, files map[string]string, result *app.Result) {
	t.Helper()
	edited := maps.Clone(files)
	for _, a := range result.Fixes {
		for _, e := range a.Edits {
			if a.Result == "success" && result.Applied {
				edited[e.File] = strings.Replace(edited[e.File], e.Search, e.Replace, 1)
			}
		}
	}
	now := ownFiles(o.Dir)
	for name, want := range edited {
		got := now[name]
		if got != want {
			t.Errorf("%s is %q, and the edits give %q", name, got, want)
		}
		if got != files[name] && all.Packs.For(name) != nil && !tree.Parses(all.Packs.For(name).Grammar(name), []byte(got)) {
			t.Errorf("%s does not parse", name)
		}
	}
	if _, err := history(t, o).Undo(t.Context(), result.Run); err != nil {
		t.Fatal(err)
	}
	if got := ownFiles(o.Dir); !maps.Equal(got, files) {
		t.Errorf("after undo, the files are %q", got)
	}
}

func ownFiles(dir string) map[string]string {
	project, files := source.Open(dir), map[string]string{}
	for _, name := range project.Files() {
		if content := project.Read(name); content != nil {
			files[name] = string(content)
		}
	}
	return files
}

func summarise(r *app.Result) string {
	text := fmt.Sprintln(r.Status, r.StopReason)
	if r.Status == "repaired" {
		text = fmt.Sprintln(r.Status, *r.Confidence)
	}
	for _, n := range r.NeedsPerson {
		text += fmt.Sprintf("person %s:%d: %s\n", n.File, n.Line, n.Message)
	}
	for _, n := range r.Inherited {
		text += fmt.Sprintf("inherited %s:%d\n", n.File, n.Line)
	}
	return text + testkit.ChangedLines(r.Diff+r.Draft)
}

func rewriteWant(t *testing.T, name, text string) {
	file := "testdata/" + name + ".txtar"
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files = append(slices.DeleteFunc(archive.Files, func(f txtar.File) bool { return f.Name == "want" }),
		txtar.File{Name: "want", Data: []byte(text)})
	if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

func fix(t testing.TB, o app.Options) *app.Result {
	t.Helper()
	result, err := app.Fix(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func history(t *testing.T, o app.Options) *app.History {
	t.Helper()
	return must(open(t, o.Home).History(t.Context(), o.Dir))(t)
}

func open(t testing.TB, home string) *app.API {
	t.Helper()
	a := must(app.Open(t.Context(), home, ""))(t)
	t.Cleanup(func() { a.Close() })
	return a
}
