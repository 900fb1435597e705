package app

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/testkit"
)

const typo, repaired = "price = 1\nprint(prcie)\n", "price = 1\nprint(price)\n"

var mend = []patch.Change{{File: "m.py", Old: []byte(typo), New: []byte(repaired)}}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, home string) *API {
	t.Helper()
	a, err := Open(t.Context(), home, "")
	must(t, err)
	t.Cleanup(func() { a.Close() })
	return a
}

func historyOf(t *testing.T, dir, home string) *History {
	t.Helper()
	h, err := open(t, home).History(t.Context(), dir)
	must(t, err)
	return h
}

// written returns the history of a new project, in which the run "r" has repaired a typo.
func written(t *testing.T, stored func(*store.Store) *store.Store) *History {
	t.Helper()
	h := historyOf(t, testkit.Project(t, map[string]string{"m.py": typo}), t.TempDir())
	must(t, stored(h.store).SaveRun(t.Context(), "r", "python3 m.py", "repaired", time.Now(), Result{}))
	_, err := h.apply(t.Context(), "r", mend)
	must(t, err)
	return h
}

func asItIs(s *store.Store) *store.Store { return s }

func TestUndoFollowsAMoveAndNoCopy(t *testing.T) {
	fromAnotherDisk := func(s *store.Store) *store.Store { return s.In("other 1 1") }
	withoutIdentity := func(s *store.Store) *store.Store { return s.In("") }
	for _, c := range []struct {
		name, script, run string
		stored            func(*store.Store) *store.Store
		found             bool
	}{
		{"renamed", "mv $old new", "", asItIs, true},
		{"renamed and edited, with another in its place", "mv $old new; mkdir $old; echo >>new/m.py", "", asItIs, true},
		{"a copy", "cp -a $old new", "r", asItIs, false},
		{"a copy of one that has moved", "mv $old moved; cp -a moved new", "r", asItIs, false},
		{"a stranger with its inode", "mv $old/m.py .; rmdir $old; mkdir new; mv m.py new", "", asItIs, false},
		{"from another disk", "mv $old new", "", fromAnotherDisk, true},
		{"from another disk and edited", "mv $old new; echo >>new/m.py", "r", fromAnotherDisk, true},
		{"a like project on another disk", "mv $old new; echo >>new/m.py", "", fromAnotherDisk, false},
		{"a copy on another disk", "cp -a $old new", "r", fromAnotherDisk, false},
		{"stored without an identity", "mv $old new", "", withoutIdentity, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			h, top := written(t, c.stored), t.TempDir()
			if h.place.Identity == "" {
				t.Skip("this file system keeps no time of birth")
			}
			testkit.Shell(t, top, "old='"+h.place.Root+"'; "+c.script)
			_, err := historyOf(t, top+"/new", h.place.Home).Undo(t.Context(), c.run)
			if undone := strings.HasPrefix(testkit.Read(t, top, "new/m.py"), typo); undone != c.found || (err == nil) != c.found {
				t.Errorf("undone is %t: %v", undone, err)
			}
		})
	}
}

func TestAnEditIsRefusedUntilItIsWrittenAgain(t *testing.T) {
	h, ctx := written(t, asItIs), t.Context()
	moved := []patch.Change{{File: "m.py", Old: []byte("import os\n" + typo), New: []byte("import os\n" + repaired)}}
	want := func(when string, refused bool) {
		t.Helper()
		if got := (&run{history: h}).refused(ctx)(moved); got != refused {
			t.Errorf("%s: refused is %t", when, got)
		}
	}
	review := func(run string) {
		must(t, os.MkdirAll(h.place.RunDir(run), 0o700), h.store.SaveRun(ctx, run, "", "repaired", time.Now(), Result{}),
			h.leaveReview(ctx, &Result{Run: run}, mend))
	}
	do := func(_ *Write, err error) { t.Helper(); must(t, err) }
	want("written", false)
	do(h.Undo(ctx, ""))
	want("undone", true)
	review("second")
	do(h.Approve(ctx, "second"))
	want("approved", false)
	review("third")
	want("pending", false)
	do(h.Reject(ctx, "third"))
	want("rejected", true)
}

func TestAWriteIsReportedWhateverFailsLater(t *testing.T) {
	testkit.Need(t, "python3")
	o := Options{
		Command: "python3 m.py", Dir: testkit.Project(t, map[string]string{"m.py": typo}), Home: t.TempDir(),
		Run: "r-0123456789ab",
	}
	must(t, os.MkdirAll(filepath.Join(o.Home, "runs", o.Run, "work-log.md"), 0o700))
	result, err := Fix(t.Context(), o)
	if err != nil || !result.Applied || !strings.Contains(result.Warning, "work-log.md") || testkit.Read(t, o.Dir, "m.py") != repaired {
		t.Errorf("%+v: %v", result, err)
	}
}

func TestProgressIsWrittenOnlyIfTheGuardsPass(t *testing.T) {
	testkit.Need(t, "python3")
	for guard, want := range map[string]string{"assert 'prcie' in open('m.py').read()": typo, "": repaired} {
		dir := testkit.Project(t, map[string]string{"m.py": typo, "b.py": "raise SystemExit('no settings')\n", "guard.py": guard})
		o := Options{
			Command: "python3 m.py && python3 b.py", Dir: dir, Home: t.TempDir(), Partial: true,
			Guards: []string{"python3 guard.py"},
		}
		if result, err := Fix(t.Context(), o); err != nil || result.Review == nil || testkit.Read(t, dir, "m.py") != want {
			t.Errorf("%q: %+v: %v", guard, result, err)
		}
	}
}

func TestAMissAfterADeliveredFixHasNoPatch(t *testing.T) {
	dir := testkit.Project(t, map[string]string{"m.py": typo})
	r, ctx, err := open(t, t.TempDir()).openRun(t.Context(), Options{Command: "true", Dir: dir, DryRun: true})
	must(t, err)
	defer r.end()
	delivered := source.Open(dir).With(map[string][]byte{"m.py": []byte(repaired)})
	outcome := &engine.Outcome{
		Last: &engine.Version{Project: delivered, Report: &diag.Report{Diagnostics: []diag.Diagnostic{{Message: "dead"}}}},
	}
	result := r.describe(outcome)
	must(t, r.conclude(ctx, result, outcome))
	if _, b, err := r.history.openBundle(ctx, r.id); err != nil || len(b.Changes) > 0 {
		t.Errorf("%+v: %v", b, err)
	}
}

func TestDoctorSeesDamageAnywhereInTheStore(t *testing.T) {
	for _, at := range []int64{0, 5 * 4096} {
		h := written(t, asItIs)
		must(t, h.store.Close())
		if fault := checkStore(t.Context(), h.place.Home); fault != nil {
			t.Fatal(fault)
		}
		file, err := os.OpenFile(store.File(h.place.Home), os.O_WRONLY, 0)
		must(t, err)
		_, err = file.WriteAt([]byte(strings.Repeat("damage! ", 512)), at)
		must(t, err, file.Close())
		if fault := checkStore(t.Context(), h.place.Home); fault == nil || fault.Code != "store_damaged" ||
			!strings.Contains(fault.Message, "darn.db") {
			t.Errorf("at %d: %v", at, fault)
		}
	}
}
