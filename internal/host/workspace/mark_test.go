package workspace

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestSinceHasOnlyWhatCameAfterTheMark(t *testing.T) {
	const history = `export GIT_COMMITTER_DATE=2020-01-01T00:00:00Z
		git init -q -b main; echo 1 >a; echo 1 >b; echo 1 >gone; git add .; git commit -qm one
		git checkout -qb theirs; echo 1 >theirs; git add .; git commit -qm theirs
		git checkout -qb mine main; echo 1 >mine; git add .; git commit -qm mine
		echo 2 >a; echo 1 >untracked; : >empty; rm gone`
	for script, want := range map[string][]string{
		"touch a b":                               nil,
		"git add .; git commit -qm all":           nil,
		"echo 2 >b; git commit -qm b b":           {"b"},
		"git checkout -q a gone; rm empty":        {"a", "empty", "gone"},
		"echo 2 >untracked; echo 1 >new":          {"new", "untracked"},
		"echo 2 >b; git commit -q --amend -m b b": {"b"},
		"git reset -q HEAD~1; rm mine":            {"mine"},
		"git checkout -q main":                    nil,
		"git checkout -q theirs; echo 2 >b":       {"b"},
		"git merge -q --no-edit theirs":           {"mine"},
	} {
		root := testkit.Project(t, nil)
		testkit.Shell(t, root, history)
		w, err := Find(t.Context(), root, t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		mark, err := w.Mark(t.Context())
		if files := slices.Sorted(maps.Keys(mark.Files)); err != nil || !slices.Equal(files, []string{"a", "empty", "gone", "untracked"}) {
			t.Fatalf("the mark has %v, %v", files, err)
		}
		testkit.Shell(t, root, script)
		_, files, err := w.Since(t.Context(), mark)
		disk := source.Open(root)
		var got []string
		for _, c := range disk.Since(disk.With(files)) {
			got = append(got, c.File)
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v, %v", script, got, err)
		}
	}
}

func TestAMemoIsKeptUntilItIsOld(t *testing.T) {
	w := &Workspace{Home: t.TempDir()}
	swap := func(next string) (last string) {
		memo, err := w.OpenMemo(t.Context(), "turns", "../key", &last)
		if err != nil {
			t.Fatal(err)
		}
		defer memo.Close()
		if err := memo.Save(next); err != nil {
			t.Fatal(err)
		}
		return last
	}
	swap("one")
	if w.PruneMemos("turns", time.Hour); swap("two") != "one" {
		t.Error("a new memo is lost")
	}
	if w.PruneMemos("turns", -time.Hour); swap("three") != "" {
		t.Error("an old memo is kept")
	}
}
