package test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

// A job is a call of Fix in a process of its own. It kills itself at its n-th event, or in the write once a file has changed.
type job struct {
	Options app.Options
	Event   int
	File    string
}

func (j job) command(t *testing.T) *exec.Cmd {
	text, _ := json.Marshal(j)
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), "DARN_TEST_JOB="+string(text))
	return cmd
}

func (j job) run() {
	die := func() {
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
		select {}
	}
	j.Options.Progress = func(e app.Event) {
		if j.Event--; j.Event == 0 {
			die()
		}
		if e.Step == "write" && j.File != "" {
			old, _ := os.ReadFile(j.File)
			go func() {
				for now := old; slices.Equal(now, old); now, _ = os.ReadFile(j.File) { //nolint:revive // it only waits
				}
				die()
			}()
		}
	}
	if _, err := app.Fix(context.Background(), j.Options); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func TestAKillAtAnyStepLeavesTheFilesWholeAndEveryBugEnded(t *testing.T) {
	t.Parallel()
	old, events := faulty(4, false), 0
	o := many(t, old)
	o.Progress = func(app.Event) { events++ }
	fix(t, o)
	mended := ownFiles(o.Dir)
	jobs := []job{{File: "part0.py"}, {File: "part2.py"}, {File: "part3.py"}}
	for n := range events {
		jobs = append(jobs, job{Event: n + 1})
	}
	for i, j := range jobs {
		for _, then := range []string{"undo", "resume"} {
			// Each way on is tried after each kill in the write, and after every other one before it.
			if j.File == "" && (i%2 == 0) != (then == "undo") {
				continue
			}
			t.Run(fmt.Sprint(j.File, j.Event, then), func(t *testing.T) {
				t.Parallel()
				j := j
				if j.Options = many(t, old); j.File != "" {
					j.File = filepath.Join(j.Options.Dir, j.File)
				}
				if out, err := j.command(t).CombinedOutput(); j.File == "" && (err == nil || !strings.Contains(err.Error(), "killed")) {
					t.Fatalf("%v: %s", err, out)
				}
				h, want := history(t, j.Options), mended
				if then == "resume" {
					resume(t, j.Options)
				} else {
					_, _ = h.Undo(t.Context(), "") // there may be nothing to undo
					want = old
				}
				if got := ownFiles(j.Options.Dir); !maps.Equal(got, want) {
					t.Errorf("the files are %q", got)
				}
				runs, _ := h.Runs(t.Context(), 5)
				killed, err := h.Result(t.Context(), runs[len(runs)-1].Run)
				if err != nil || killed.Status == "running" ||
					slices.ContainsFunc(states(killed), func(s string) bool { return s != "DONE" && s != "ESCALATE" }) {
					t.Errorf("%+v: %v", killed, err)
				}
			})
		}
	}
}

func TestTwoDarnsInOneProjectLoseNothing(t *testing.T) {
	t.Parallel()
	const both = "def first(value):\n    return %s\n\n\ndef second(width):\n    return %s\n"
	o := python(t, map[string]string{
		"lib.py": fmt.Sprintf(both, "vlaue", "wdith"), "first.py": "import lib\nlib.first(1)\n", "second.py": "import lib\nlib.second(1)\n",
	})
	var running []*exec.Cmd
	for _, script := range []string{"first.py", "second.py", "first.py"} {
		o.Command = "python3 " + script
		running = append(running, job{Options: o}.command(t))
		if err := running[len(running)-1].Start(); err != nil {
			t.Fatal(err)
		}
	}
	for _, cmd := range running {
		if err := cmd.Wait(); err != nil {
			t.Error(err)
		}
	}
	wantFile(t, o, "lib.py", fmt.Sprintf(both, "value", "width"))
	h := history(t, o)
	for range 2 {
		if _, err := h.Undo(t.Context(), ""); err != nil {
			t.Error(err)
		}
	}
	wantFile(t, o, "lib.py", fmt.Sprintf(both, "vlaue", "wdith"))
}

func TestMain(m *testing.M) {
	var j job
	if json.Unmarshal([]byte(os.Getenv("DARN_TEST_JOB")), &j) == nil {
		j.run()
		return
	}
	testkit.RunSeeded(m)
}
