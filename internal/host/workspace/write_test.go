package workspace

import (
	"errors"
	"os"
	"testing"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/testkit"
)

var changes = []patch.Change{
	{File: "a", Old: []byte("one\n\nold\n"), New: []byte("one\n\nnew and longer\n")},
	{File: "b", Old: []byte("old and longer\n"), New: []byte("new\n")},
}

func open(t *testing.T, files map[string]string) *Workspace {
	t.Helper()
	w := &Workspace{Root: testkit.Project(t, files), Home: t.TempDir()}
	lock(t, w, false)
	return w
}

func lock(t *testing.T, w *Workspace, recorded bool) {
	t.Helper()
	unlock, err := w.Lock(func(string) (bool, error) { return recorded, nil })
	if err != nil {
		t.Fatal(err)
	}
	unlock()
}

func contents(t *testing.T, w *Workspace) string {
	t.Helper()
	return testkit.Read(t, w.Root, "a") + testkit.Read(t, w.Root, "b")
}

const old = "one\n\nold\nold and longer\n"

func TestTheNextStartEndsAWriteThatWasCutOff(t *testing.T) {
	for name, c := range map[string]struct {
		a, b, want string
		recorded   bool
	}{
		"between the files":      {"one\n\nnew and longer\n", "old and longer\n", old, false},
		"within a file":          {"one\n\nnew an", "old and longer\n", old, false},
		"before it is cut short": {"one\n\nnew and longer\n", "new\nand longer\n", old, false},
		"edited since":           {"mine\n\nnew and longer\n", "old and longer\n", "mine\n\nold\nold and longer\n", false},
		"finished":               {"one\n\nnew and longer\n", "new\n", "one\n\nnew and longer\nnew\n", true},
	} {
		w := open(t, map[string]string{"a": c.a, "b": c.b})
		if err := w.keep(journal{Name: "w", Changes: changes}); err != nil {
			t.Fatal(err)
		}
		lock(t, w, c.recorded)
		if _, err := os.Stat(w.state(".journal")); err == nil || contents(t, w) != c.want {
			t.Errorf("%s: the files are %q", name, contents(t, w))
		}
	}
}

func TestAWriteIsWholeOrNotAtAll(t *testing.T) {
	w := open(t, map[string]string{"a": "one\n\nold\n", "b": "mine\n"})
	if _, ok := errors.AsType[*Changed](w.Write("w", changes, nil)); !ok || contents(t, w) != "one\n\nold\nmine\n" {
		t.Errorf("over an edit, the files are %q", contents(t, w))
	}
	testkit.Write(t, w.Root, map[string]string{"b": "old and longer\n"})
	if err := w.Write("w", changes, func() error { return os.ErrClosed }); err == nil || contents(t, w) != old {
		t.Errorf("without a record, the files are %q", contents(t, w))
	}
}

func TestAWriteKeepsModeAndLinksAndMovesTheTimeOn(t *testing.T) {
	w := open(t, map[string]string{"a": "one\n\nold\n", "b": "old and longer\n"})
	if err := errors.Join(os.Chmod(w.Root+"/a", 0o751), os.Link(w.Root+"/a", w.Root+"/twin")); err != nil {
		t.Fatal(err)
	}
	before, _ := os.Stat(w.Root + "/a")
	if err := w.Write("w", changes, func() error { return nil }); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(w.Root + "/twin")
	if after.Mode() != 0o751 || after.Size() != int64(len(changes[0].New)) || after.ModTime().Unix() <= before.ModTime().Unix() {
		t.Errorf("mode %v, size %d, time %v after %v", after.Mode(), after.Size(), after.ModTime(), before.ModTime())
	}
}
