package test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

func bisect(t *testing.T, o app.Options) *app.Bisection {
	t.Helper()
	before, status := ownFiles(o.Dir), testkit.Git(t, o.Dir, "status", "--porcelain", "--branch")
	b, err := open(t, o.Home).Bisect(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	if !maps.Equal(before, ownFiles(o.Dir)) || status != testkit.Git(t, o.Dir, "status", "--porcelain", "--branch") {
		t.Error("the work tree was touched")
	}
	return b
}

func TestBisectNamesTheCommitAndTheHunk(t *testing.T) {
	t.Parallel()
	const rates = "A = 1\n\nB = 2\n\nC = 3\n"
	o := python(t, map[string]string{
		"my rates.txt": "", "rates.py": rates, "gone.py": "", "main.py": "import rates\nassert rates.B == 2\n",
	})
	testkit.Commit(t, o.Dir)
	commit := func(message, script string) string {
		testkit.Shell(t, o.Dir, script)
		testkit.Git(t, o.Dir, "add", "-A")
		testkit.Git(t, o.Dir, "commit", "--allow-empty", "-qm", message)
		return strings.TrimSpace(testkit.Git(t, o.Dir, "rev-parse", "HEAD"))
	}
	commit("add a link and a picture", `ln -s rates.py link; printf '\0\1' >logo.png; git rm -q gone.py`)
	commit("break the build", "echo 'def (' >>rates.py")
	commit("nothing", "true")
	commit("mend the build", "sed -i '$d' rates.py; echo x >'my rates.txt'")
	culprit := commit("tidy", `sed -i 's/A = 1/A = 1\nZ = 0/; s/B = 2/B = 20/; s/C = 3/C = 30/' rates.py`)
	commit("more", "echo 'D = 4' >>rates.py")
	testkit.Shell(t, o.Dir, "echo 'E = 5' >new.py")
	b := bisect(t, o)
	if c := b.Culprit; c == nil || *c.Commit != culprit || c.Subject != "tidy" || c.File != "rates.py" ||
		c.Line != 4 || c.Among != 1 || b.Candidates != 10 {
		t.Fatalf("%+v: %+v", b, c)
	}
	if o.Since = culprit; bisect(t, o).Culprit != nil {
		t.Error("a failure that is older has a culprit")
	}
	o.Since = "--all"
	_, err := open(t, o.Home).Bisect(t.Context(), o)
	wantCode(t, err, "bad_revision")
}

func TestBisectNeedsAHistoryAndAFailure(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": mended})
	_, err := open(t, o.Home).Bisect(t.Context(), o)
	wantCode(t, err, "bad_revision")
	if testkit.Commit(t, o.Dir); bisect(t, o).Culprit != nil {
		t.Error("a command that passes has a culprit")
	}
}

func TestFixBisectsTheUsersHunksWhereManyLinesAreSuspect(t *testing.T) {
	t.Parallel()
	src := []byte("def total(n):\n")
	for i := range 100 {
		src = fmt.Appendf(src, "    n = n + %d\n", i)
	}
	files := map[string]string{
		"sums.py": string(src) + "    return n\n", "test_sums.py": "from sums import total\n\nassert total(0) == 4950\n",
	}
	o := changed(t, "python3 test_sums.py", files, `sed -i -E 's/n = n \+ ([0-9]0)$/n += \1/; s/n \+= 70/n -= 70/' sums.py`)
	probes := 0
	o.RepairMode, o.Progress = "none", func(e app.Event) { probes += strings.Count(e.Step, "probe") }
	if first := fix(t, o).Bugs[0].Suspects[0]; first.Source != "n -= 70" || probes == 0 || probes > 6 {
		t.Errorf("after %d probes: %+v", probes, first)
	}
}
