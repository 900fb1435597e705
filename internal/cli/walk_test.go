package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/browse/walk"
)

func TestAWalkTellsItsGapsFirst(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	w := &app.Walk{
		Gaps:     []walk.Gap{{Cause: walk.LockedOut, Message: "A login stopped the walk."}},
		Findings: []app.Finding{{Severity: walk.Minor, Message: "GET /a.png answers 404.", Start: "/", Test: "/runs/darn-1.spec.js"}},
		Skipped:  []walk.Omission{{Label: "Delete", Page: "/notes", Reason: "it looks destructive"}},
	}
	a := &program{out: newScreen(file), log: newScreen(file)}
	a.showWalk(w, w)
	got, _ := os.ReadFile(file.Name())
	if !strings.HasPrefix(string(got), "This walk has not seen the whole app.\n  A login stopped the walk.\n") || a.exit != exitNotFixed ||
		!strings.Contains(string(got), "Test: darn-1.spec.js\n\nSkipped Delete on /notes: it looks destructive\n") {
		t.Errorf("exit code %d:\n%s", a.exit, got)
	}
}
