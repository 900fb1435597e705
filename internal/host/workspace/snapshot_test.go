package workspace

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/testkit"
)

func TestOnlyWhatGitKeepsEntersItsObjects(t *testing.T) {
	testkit.Need(t, "git")
	dir := testkit.Project(t, map[string]string{"[a] *": "", "skipped": "", "assumed": "", "forced": "", "encrypted": ""})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{".gitignore": "ignored\nforced\n", ".gitattributes": "encrypted filter=crypt\n"})
	testkit.Shell(t, dir, "git update-index --skip-worktree skipped && git update-index --assume-unchanged assumed")
	changes := []patch.Change{{File: "[a] *", Old: []byte("public")}}
	for _, file := range []string{"skipped", "assumed", "forced", "encrypted", "ignored", "new/untracked"} {
		changes = append(changes, patch.Change{File: file, Old: []byte("secret of " + file)})
	}
	w, err := Find(t.Context(), dir, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	names, err := w.Snapshot(t.Context(), "r", changes)
	if err != nil || testkit.Git(t, dir, "cat-file", "blob", names["[a] *"]+":[a] *") != "public" {
		t.Fatal(names, err)
	}
	if objects := testkit.Git(t, dir, "cat-file", "--batch-all-objects", "--batch"); strings.Contains(objects, "secret") {
		t.Errorf("git has %q", objects)
	}
	for _, c := range changes[1:] {
		if got := testkit.Read(t, names[c.File], c.File); got != string(c.Old) {
			t.Errorf("the snapshot of %s is %q", c.File, got)
		}
	}
}
