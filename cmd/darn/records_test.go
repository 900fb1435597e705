package main

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

// sql runs statements on the site's store.
func (s *site) sql(statements string) {
	s.t.Helper()
	testkit.Shell(s.t, s.home, `python3 -c 'import sqlite3, sys; sqlite3.connect("darn.db", `+
		`timeout=30).executescript(sys.argv[1])' "`+statements+`"`)
}

// fillAfter has the store take nothing more once it has so many writes.
func (s *site) fillAfter(writes string) {
	s.t.Helper()
	for _, change := range []string{"UPDATE ON runs", "UPDATE ON tasks", "INSERT ON fixes", "UPDATE ON fixes", "UPDATE ON reviews"} {
		s.sql("CREATE TRIGGER " + strings.ReplaceAll(change, " ", "_") + " BEFORE " + change +
			" WHEN (SELECT count(*) FROM writes) >= " + writes +
			" BEGIN SELECT raise(FAIL, 'the disk is full'); END")
	}
}

func TestAWriteIsReportedThoughTheStoreFillsUp(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "python3")
	s := newSite(t)
	dir := s.add(owner, "shop", shop())
	s.fillAfter("1")
	if got := s.darn(dir, "fix", "--json", testCart).has(t, "applied", "true"); !strings.Contains(got.text("warning"), "disk is full") {
		t.Error(got)
	}
	s.darn(dir, "log", "--json").has(t, "runs.0.status", "repaired", "runs.0.applied", "true")

	s = newSite(t).serve()
	dir = s.add(owner, "shop", shop())
	s.fillAfter("1")
	got := s.do("POST /api/runs", object{"app_name": "shop", "command": testCart}).has(t, "applied", "true")
	if !strings.Contains(got.text("warning"), "server's log") || testkit.Read(t, dir, "cart.js") != soundCart {
		t.Error(got)
	}
	s.do("GET /api/runs/"+got.text("run"), nil).has(t, "status", "repaired", "applied", "true")
	s.sql("DROP TRIGGER UPDATE_ON_tasks")
	testkit.Await(t, "the task is stored", func() bool { return s.do("GET /api/tasks", nil).text("tasks.0.status") == "done" })
}

func TestTheServerShowsAKilledRunAsEnded(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, b := newSite(t).serve(), newBarrier(t)
	s.tokens[owner] = s.darn("", "token", "create", "--json", "local").text("token")
	fix := testkit.Start(t, s.command(testkit.Project(t, shop()), "fix", b.line+" && "+testCart))
	b.await(t)
	s.do("GET /api/runs", nil).has(t, "runs.0.status", "running")
	fix.End(syscall.SIGKILL)
	b.open()
	s.do("GET /api/runs", nil).has(t, "runs.0.status", "failed", "runs.0.stopReason", "interrupted")
}

func TestTheServerUndoesInAnAppThatHasMoved(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, moved := newSite(t).serve(), t.TempDir()+"/moved"
	dir := s.add(owner, "shop", shop())
	run := s.do("POST /api/runs", object{"app_name": "shop", "command": testCart}).text("run")
	if err := os.Rename(dir, moved); err != nil {
		t.Fatal(err)
	}
	s.darn(moved, "app", "add", "shop", "--owner", owner)
	if s.do("POST /api/runs/"+run+"/undo", nil); testkit.Read(t, moved, "cart.js") != brokenCart {
		t.Error("it is not undone")
	}
	s.do("POST /api/runs/"+run+"/resume", object{"min_confidence": "guess"}).has(t, "applied", "true", "confidence", "guess")
}
