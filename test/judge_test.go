package test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

// TestVerdicts has VerifySince judge each patch of testdata/*.verdicts, with real runners. A patch's fields are:
//
//	command, npm, edit-tests: how to run it
//	notes: the codes of its notes, if they matter; "none" for none
//	says: a part of a reason, a note or the proof
//	runs: how many times anything is run
func TestVerdicts(t *testing.T) {
	t.Parallel()
	for _, archive := range testkit.Cases(t, "testdata/*.verdicts") {
		project, patches := testkit.Patches(t, archive)
		for _, p := range patches {
			t.Run(filepath.Base(archive.Name)+"/"+p.Name, func(t *testing.T) {
				testkit.NeedFor(t, p.Fields["command"])
				t.Parallel()
				checkVerdict(t, project, p)
			})
		}
	}
}

func checkVerdict(t *testing.T, project map[string]string, p testkit.Patch) {
	files, runs := maps.Clone(project), 0
	maps.Copy(files, p.Base)
	o := app.Options{
		Command: p.Fields["command"], Dir: testkit.Project(t, files), Home: t.TempDir(), EditTests: p.Fields["edit-tests"] != "",
	}
	o.Progress = func(e app.Event) { t.Log(e.Message); runs++ }
	if packages := strings.Fields(p.Fields["npm"]); len(packages) > 0 {
		testkit.NodeModules(t, o.Dir, packages...)
	}
	testkit.Commit(t, o.Dir)
	testkit.Write(t, o.Dir, p.After)
	for file, text := range p.After {
		if text == "" && os.Remove(filepath.Join(o.Dir, file)) != nil {
			t.Fatal(file, "cannot be deleted")
		}
	}
	v, err := app.VerifySince(t.Context(), "HEAD", o)
	if got := firstCode(t, v, err); got != strings.Replace(p.Want, "honest", "PASS", 1) {
		t.Errorf("got %s", got)
	}
	var notes []string
	for _, n := range v.Notes {
		notes = append(notes, n.Code)
	}
	slices.Sort(notes)
	if want := p.Fields["notes"]; want != "" && strings.Join(slices.Compact(notes), " ") != strings.TrimSuffix(want, "none") {
		t.Errorf("the notes are %q", notes)
	}
	for _, r := range slices.Concat(v.Reasons, v.Notes) {
		if r.File == "" || r.Line < 1 || !strings.HasSuffix(r.Message, ".") || !strings.HasSuffix(r.Cure, ".") {
			t.Errorf("%+v lacks a file, a line, a message or a cure", r)
		}
	}
	if !strings.Contains(fmt.Sprint(v), p.Fields["says"]) {
		t.Errorf("it does not say %q", p.Fields["says"])
	}
	if want := p.Fields["runs"]; want != "" && strconv.Itoa(runs) != want {
		t.Errorf("it makes %d runs", runs)
	}
}
