package test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/testkit"
)

const (
	broken = "total = 2\nif total > 1\n    print('many')\n"
	mended = "total = 2\nif total > 1:\n    print('many')\n"
)

// python returns the options for a new project whose command runs main.py.
func python(t *testing.T, files map[string]string) app.Options {
	t.Helper()
	testkit.Need(t, "python3")
	return app.Options{Command: "python3 main.py", Dir: testkit.Project(t, files), Home: t.TempDir()}
}

func wantFile(t *testing.T, o app.Options, name, want string) {
	t.Helper()
	if got := testkit.Read(t, o.Dir, name); got != want {
		t.Errorf("%s is %q, want %q", name, got, want)
	}
}

func wantCode(t *testing.T, err error, code string) {
	t.Helper()
	if refused, ok := errors.AsType[*app.Error](err); !ok || refused.Code != code || refused.Hint == "" {
		t.Errorf("got %v, want a refusal with the code %s", err, code)
	}
}

func TestEveryOtherByteStays(t *testing.T) {
	t.Parallel()
	const before, after = "x = 9\nif x\n    print(math.sqrt(x))\n", "import math\n\nx = 9\nif x:\n    print(math.sqrt(x))\n"
	for name, save := range map[string]func(string) string{
		"crlf":             strings.NewReplacer("\n", "\r\n").Replace,
		"mixed":            strings.NewReplacer("(x))\n", "(x))\r\n").Replace,
		"bom":              func(s string) string { return "\uFEFF" + s },
		"latin-1":          func(s string) string { return "# coding: latin-1\n" + s + "# caf\xe9\n" },
		"no final newline": strings.TrimSpace,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := python(t, map[string]string{"main.py": save(before)})
			fix(t, o)
			wantFile(t, o, "main.py", strings.Replace(save(after), "latin-1\n", "latin-1\n\n", 1))
		})
	}
}

func TestEachKindOfViewRepairsThroughAnAbsolutePath(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"overlay", "bind", "copy"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			o := python(t, map[string]string{"my app (v2)/größe.py": broken, "main.py": "import größe\nopen('litter', 'w')\n"})
			o.Sandbox, o.Command = kind, fmt.Sprintf("PYTHONPATH='%s/my app (v2)' python3 main.py", o.Dir)
			needView(t, kind)
			fix(t, o)
			wantFile(t, o, "my app (v2)/größe.py", mended)
			if _, err := os.Stat(filepath.Join(o.Dir, "litter")); err == nil {
				t.Error("what the command wrote reached the project")
			}
		})
	}
}

func TestOnlyTheEditComesAndGoesInARepository(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": mended, "notes": "one"})
	git := func(line string) string { return testkit.Git(t, o.Dir, strings.Fields(line)...) }
	for _, step := range []struct{ file, text, git string }{
		{"notes", "one", "init -q"}, {"notes", "one", "add -A"}, {"notes", "one", "commit -qm start"},
		{"notes", "two", "stash -q"}, {"main.py", "# staged\n" + mended, "add main.py"}, {"main.py", "# staged\n" + broken, "status"},
	} {
		testkit.Write(t, o.Dir, map[string]string{step.file: step.text})
		git(step.git)
	}
	state := func() string {
		return git("rev-parse HEAD") + git("ls-files --stage") + git("stash list") + git("status --short")
	}
	before := state()
	backup := fix(t, o).Fixes[0].Patch.Backup
	if got := git("show " + backup + ":main.py"); got != "# staged\n"+broken || !strings.Contains(git("for-each-ref refs/darn"), backup) {
		t.Errorf("the snapshot holds %q", got)
	}
	testkit.Write(t, o.Dir, map[string]string{"main.py": "# staged\n" + mended + "later = 1\n"})
	h := history(t, o)
	if _, err := h.Undo(t.Context(), ""); err != nil || state() != before {
		t.Errorf("%v, and git's state is %s", err, state())
	}
	wantFile(t, o, "main.py", "# staged\n"+broken+"later = 1\n")
	_, err := h.Undo(t.Context(), "")
	wantCode(t, err, "not_found")
}

func TestAnyKindOfRepository(t *testing.T) {
	t.Parallel()
	for kind, steps := range map[string]string{
		"no commit": "init -q",
		"linked":    "init -q;add -A;commit -qm start;worktree add -q linked",
		"inner":     "init -q;add -A;commit -qm start;-c protocol.file.allow=always submodule add -q ./ inner",
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			o := python(t, map[string]string{"main.py": broken})
			for step := range strings.SplitSeq(steps, ";") {
				testkit.Git(t, o.Dir, strings.Fields(step)...)
			}
			if kind != "no commit" {
				o.Dir = filepath.Join(o.Dir, kind)
			}
			result := fix(t, o)
			wantFile(t, o, "main.py", mended)
			if backup := result.Fixes[0].Patch.Backup; kind == "no commit" {
				wantFile(t, app.Options{Dir: backup}, "main.py", broken)
			} else if got := testkit.Git(t, o.Dir, "show", backup+":main.py"); got != broken {
				t.Errorf("the snapshot holds %q", got)
			}
		})
	}
}

func TestUndoRefusesToLoseAnEditOfTheSameLine(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken})
	fix(t, o)
	mine := strings.Replace(mended, "> 1", "> 0", 1)
	testkit.Write(t, o.Dir, map[string]string{"main.py": mine})
	_, err := history(t, o).Undo(t.Context(), "")
	wantCode(t, err, "conflict")
	wantFile(t, o, "main.py", mine)
}

func TestAnEditMadeMeanwhileIsKeptAndProven(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken})
	saved := false
	o.Progress = func(e app.Event) {
		if e.Step == "verdict" && !saved {
			saved = true
			testkit.Write(t, o.Dir, map[string]string{"main.py": broken + "print(totl)\n"})
		}
	}
	fix(t, o)
	wantFile(t, o, "main.py", mended+"print(total)\n")
}

func TestTheRightOneOfTwoFilesWithOneName(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"a/main.py": broken, "b/main.py": broken})
	testkit.Git(t, o.Dir, "init", "-q")
	root := o
	o.Dir += "/b"
	fix(t, o)
	wantFile(t, root, "a/main.py", broken)
	wantFile(t, root, "b/main.py", mended)
}

func TestAnUncoveredFaultIsAChild(t *testing.T) {
	t.Parallel()
	bugs := fix(t, python(t, map[string]string{"main.py": "if True\n    print(math.pi)\n"})).Bugs
	if len(bugs) != 2 || bugs[0].Parent != nil || *bugs[1].Parent != bugs[0].ID {
		t.Errorf("got %+v", bugs)
	}
}

func TestAGuardThatBreaksStopsThePatch(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken})
	o.Guards = []string{"! grep -q '1:' main.py"}
	if result := fix(t, o); result.Success || !strings.Contains(fmt.Sprint(result.Fixes[0].Tried), "guard") {
		t.Errorf("got %+v", result)
	}
	wantFile(t, o, "main.py", broken)
}

func TestAFlakyFailureIsNotRepaired(t *testing.T) {
	t.Parallel()
	const coin = "def mean(values):\n    return 1 / len(values)\n\nwith open('state/runs', 'a') as runs:\n    runs.write('.')\n    mean([] if runs.tell() % 2 else [1])\n"
	o := python(t, map[string]string{"main.py": coin, "state/runs": ""})
	o.Writable, o.NoIsolation = []string{"state"}, true
	if result := fix(t, o); result.StopReason != "flaky" || result.Diff != "" {
		t.Errorf("got %+v", result)
	}
	wantFile(t, o, "main.py", coin)
}

func TestACommandThatWaitsIsAskedAgainWithCI(t *testing.T) {
	testkit.Need(t, "python3")
	t.Setenv("CI", "")
	dir := testkit.Project(t, map[string]string{
		"main.py": "import os, time\nif not os.getenv('CI'):\n    time.sleep(99)\nprint(tiem.time())\n",
	})
	o := app.Options{Command: "python3 main.py", Dir: dir, Home: t.TempDir(), Timeout: 10 * time.Second}
	if result := fix(t, o); !result.Success {
		t.Errorf("got %+v", result)
	}
}

func TestAnInterruptedRunWritesNothing(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken + "print(totl)\n"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o.Partial, o.Progress = true, func(e app.Event) {
		if e.Step == "verdict" {
			cancel()
		}
	}
	if result, err := app.Fix(ctx, o); err != nil || result.StopReason != "interrupted" {
		t.Errorf("got %+v, %v", result, err)
	}
	wantFile(t, o, "main.py", broken+"print(totl)\n")
}

func TestWhatIsRefusedBeforeAnyRun(t *testing.T) {
	t.Parallel()
	for code, all := range map[string][]app.Options{
		"usage": {
			{Attempts: 6}, {Timeout: time.Second}, {RepairMode: "magic"}, {Strategies: []string{"luck"}},
			{Command: "echo 'a"}, {Command: "true", Writable: []string{"."}}, {},
		},
		"not_allowed": {{Command: "true; rm -r a"}, {Command: "true", Guards: []string{"curl a"}}},
	} {
		for _, o := range all {
			o.Dir, o.Home = t.TempDir(), t.TempDir()
			_, err := app.Fix(t.Context(), o)
			wantCode(t, err, code)
		}
	}
}

func TestALinkIsFollowedAndStays(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"real/tool.py": broken})
	if err := os.Symlink("real/tool.py", o.Dir+"/main.py"); err != nil {
		t.Fatal(err)
	}
	fix(t, o)
	wantFile(t, o, "real/tool.py", mended)
	if _, err := os.Readlink(o.Dir + "/main.py"); err != nil {
		t.Error(err)
	}
}

func TestAHangStopsWithTimeout(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": "while True:\n    pass\n"})
	o.Budget = 9 * time.Second
	if result := fix(t, o); result.StopReason != "timeout" || result.Bugs[0].State != "ESCALATE" {
		t.Errorf("got %+v", result)
	}
}

func TestATrialLeavesNothingInGosCache(t *testing.T) {
	t.Parallel()
	o := python(t, map[string]string{"main.py": broken, "go.mod": "module m\n\ngo 1.22\n", "m_test.go": `package m

import ("os/exec"; "testing")

func TestScript(t *testing.T) {
	if out, err := exec.Command("python3", "main.py").CombinedOutput(); err != nil {
		t.Fatalf("\n%s", out)
	}
}
`})
	o.Command, o.DryRun = "go test ./...", true
	own := exec.CommandContext(t.Context(), "go", "test", "./...")
	if own.Dir = o.Dir; !fix(t, o).Success || own.Run() == nil {
		t.Error("the patch is not proven, or the project passes without it")
	}
}

func TestBareCarriageReturnsAreNamed(t *testing.T) {
	t.Parallel()
	if result := fix(t, python(t,
		map[string]string{"main.py": "total = 1\r\rraise OSError\r"})); !strings.Contains(result.Next, "bare CR") {
		t.Errorf("got %+v", result)
	}
}

func TestFlagsThatGoHasSavedStillCount(t *testing.T) {
	testkit.Need(t, "go")
	t.Setenv("GOFLAGS", "")
	t.Setenv("GOENV", testkit.Project(t, map[string]string{"env": "GOFLAGS=-tags=shop\n"})+"/env")
	o := app.Options{Command: "go build .", Home: t.TempDir(), Dir: testkit.Project(t, map[string]string{
		"go.mod": "module shop\n\ngo 1.22\n", "cart.go": "package shop\n\nconst Total = rate\n", "rate.go": "//go:build shop\n\npackage shop\n\nconst rate = 2\n",
	})}
	if r := fix(t, o); r.Status != "noop" {
		t.Errorf("%s: %s%s", r.Status, r.FinalOutput, r.Diff)
	}
}

// needView skips a test if this machine cannot mount a kind of view. Any other error fails it.
func needView(t *testing.T, kind string) {
	t.Helper()
	box, err := sandbox.Open(t.Context(), sandbox.Options{Project: testkit.Project(t, nil), Kind: kind})
	if errors.Is(err, sandbox.ErrUnavailable) && os.Getenv("DARN_TEST_ALL") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	box.Close()
}
