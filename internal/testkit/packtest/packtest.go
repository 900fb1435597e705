// Package packtest tests a language pack's readers and rules on the recorded output of real tools, so that a test
// takes milliseconds and needs no compiler. CONTRIBUTING.md describes the archives.
package packtest

import (
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// Run tests each archive in the testdata of the current package. Those in testdata/read want the diagnostics of
// their output. The others want what the strategy that their folder is named after proposes for those.
//
// With DARN_TEST_RECORD set it runs the real tools and keeps their output, and with that or DARN_TEST_UPDATE it writes
// what is wanted.
func Run(t *testing.T) {
	for _, c := range testkit.Cases(t, "testdata/*/*.txtar") {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			for _, one := range split(c) {
				if one.each == "" {
					one.run(t)
				} else {
					t.Run(one.each, one.run)
				}
			}
		})
	}
}

// RulesHaveCases fails unless some archive wants an edit from each of a pack's own rules.
func RulesHaveCases(t *testing.T, pack *lang.Pack) {
	var files []string
	for _, c := range testkit.Cases(t, "testdata/template/*.txtar") {
		files = slices.AppendSeq(files, maps.Values(c.Files))
	}
	wanted := strings.Join(files, "\n")
	for _, rule := range pack.Templates.Rules {
		if !strings.Contains(wanted, "\n  template/"+rule.Name+": ") {
			t.Errorf("no archive in testdata/template shows the rule %s", rule.Name)
		}
	}
}

// A testCase is one failing command.
type testCase struct {
	testkit.Case
	// each is the case's own file, in an archive that holds several cases.
	each     string
	command  string
	files    map[string]string
	sections map[string]string // the output and what is wanted, by their names within the case
}

// isSection tells those parts of an archive from the project's files.
func isSection(name string) bool {
	return slices.Contains([]string{"want", "output", "report.xml"}, name) || strings.HasPrefix(name, "call ")
}

// split returns the cases of an archive: one, or one for each file that its field "each" matches.
func split(c testkit.Case) (cases []*testCase) {
	isOwn := func(name string) bool {
		matches, _ := path.Match(c.Fields["each"], name) // a bad pattern matches nothing
		return matches && !strings.Contains(name, ": ")
	}
	own := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Files)), func(name string) bool { return !isOwn(name) })
	if len(own) == 0 {
		own = []string{""}
	}
	for _, each := range own {
		one := &testCase{Case: c, each: each, files: map[string]string{}, sections: map[string]string{}}
		one.command = strings.ReplaceAll(c.Fields["command"], "$EACH", each)
		for name, text := range c.Files {
			if section, ok := strings.CutPrefix(name, one.prefix()); ok && isSection(section) {
				one.sections[section] = text
			} else if name == each || !isOwn(name) && !strings.Contains(name, ": ") && name != "change" {
				one.files[name] = text
			}
		}
		cases = append(cases, one)
	}
	return cases
}

func (c *testCase) prefix() string {
	if c.each == "" {
		return ""
	}
	return c.each + ": "
}

func (c *testCase) run(t *testing.T) {
	root := testkit.Project(t, c.files)
	if script, ok := c.Files["change"]; ok {
		testkit.Shell(t, root, script)
	}
	recording := os.Getenv("DARN_TEST_RECORD") != ""
	tools := &recorder{t: t, sections: c.sections, absent: c.Fields["tools"] == "none"}
	if recording {
		tools.start(all.Packs, root, strings.Fields(c.Fields["npm"]))
	}
	site := lang.Site{Project: source.Open(root), Command: c.command, Dir: ".", Runner: tools}
	report := tools.report(t.Context(), site.Project, lang.Task{Dir: ".", Line: c.command}, "output")
	if report == nil {
		t.Fatal("there is no output; run this test with DARN_TEST_RECORD=1")
	}
	var got string
	switch {
	case path.Dir(c.Name) == "read":
		got = describeReport(report)
	case report.Passed:
		t.Fatal("the command passes")
	case c.Fields["steps"] != "":
		got = c.describeSteps(t, site, report)
	default:
		got = c.describeCandidates(t, site, report)
	}
	got = strings.ReplaceAll(got, root, projectMark)
	if recording || os.Getenv("DARN_TEST_UPDATE") != "" && got != c.sections["want"] {
		c.sections["want"] = got
		c.save(t)
	}
	if want := c.sections["want"]; got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

// save writes the case's sections: what is wanted after its files, and the recordings at the archive's end.
func (c *testCase) save(t *testing.T) {
	file := "testdata/" + c.Name + ".txtar"
	archive, err := txtar.ParseFile(file)
	if err != nil {
		t.Fatal(err)
	}
	files := slices.DeleteFunc(archive.Files, func(f txtar.File) bool {
		section, ok := strings.CutPrefix(f.Name, c.prefix())
		return ok && isSection(section)
	})
	at := len(files)
	if c.each != "" {
		at = slices.IndexFunc(files, func(f txtar.File) bool { return f.Name == c.each }) + 1
	}
	for _, name := range slices.Sorted(maps.Keys(c.sections)) {
		if section := (txtar.File{Name: c.prefix() + name, Data: []byte(c.sections[name])}); name == "want" {
			files = slices.Insert(files, at, section)
		} else {
			files = append(files, section)
		}
	}
	archive.Files = files
	if err := os.WriteFile(file, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}
