package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/testkit"
)

// eachKind runs a test on a project in every kind of view that works here.
func eachKind(t *testing.T, files map[string]string, test func(t *testing.T, s *Sandbox)) {
	for _, kind := range []string{Overlay, "premount", Bind, Copy} {
		t.Run(kind, func(t *testing.T) {
			s := open(t, Options{Project: testkit.Project(t, files), Kind: strings.Replace(kind, "premount", Overlay, 1)})
			if kind == "premount" {
				if s.premount = true; s.probe(t.Context()) != nil {
					t.Skip("no user namespaces")
				}
			}
			test(t, s)
		})
	}
}

func open(t *testing.T, o Options) *Sandbox {
	t.Helper()
	o.Packs = all.Packs
	s, err := Open(t.Context(), o)
	if errors.Is(err, ErrUnavailable) && os.Getenv("DARN_TEST_ALL") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func runIn(t *testing.T, s *Sandbox, files map[string][]byte, c Command, done func(*View)) (string, Outcome) {
	t.Helper()
	v, err := s.View(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	defer done(v)
	var out bytes.Buffer
	c.Stdout, c.Stderr = &out, &out
	outcome, err := v.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), outcome
}

func sh(t *testing.T, s *Sandbox, files map[string][]byte, line string) string {
	t.Helper()
	out, _ := runIn(t, s, files, Command{Argv: shell.Argv(line), Limit: time.Minute}, (*View).Close)
	return out
}

func TestAViewShowsItsFilesAndKeepsNoWrite(t *testing.T) {
	eachKind(t, map[string]string{"a": "old", "gone": "1", "sub/run": "#!/bin/sh\necho old"}, func(t *testing.T, s *Sandbox) {
		outside := testkit.Project(t, map[string]string{"mine": "mine"})
		files := map[string][]byte{"a": []byte("new "), "gone": nil, "sub/run": []byte("#!/bin/sh\necho ran"), "x/y": []byte("y ")}
		got := sh(t, s, files,
			fmt.Sprintf("cat %q x/y; sub/run; ls; rm -r sub; echo >litter; rm %q 2>/dev/null", s.Project+"/a", outside+"/mine"))
		if want := "new y ran\na\nsub\nx\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := sh(t, s, nil, "cat a; sub/run; ls"); got != "oldold\na\ngone\nsub\n" {
			t.Errorf("the next view shows %q", got)
		}
		if exists(s.Project+"/litter") || testkit.Read(t, s.Project, "a") != "old" {
			t.Error("the project was written")
		}
		if (s.Kind != Copy || landlockVersion() > 0) && !exists(outside+"/mine") {
			t.Error("a file outside the project was removed")
		}
	})
}

func TestPathsIntoTheProjectReachTheView(t *testing.T) {
	eachKind(t, map[string]string{"lib/a": "old"}, func(t *testing.T, s *Sandbox) {
		t.Setenv("LIBS", "/nowhere:"+s.Project+"/lib")
		testkit.Write(t, s.Project, map[string]string{"editable.pth": s.Project + "/lib"})
		if err := os.Symlink(s.Project+"/lib", s.Project+"/link"); err != nil {
			t.Fatal(err)
		}
		got := sh(t, s, map[string][]byte{"lib/a": []byte("new")}, `cat link/a "${LIBS#*:}/a" "$(cat editable.pth)/a"`)
		if got != "newnewnew" {
			t.Errorf("got %q", got)
		}
	})
}

func TestEveryProcessEndsWithTheRun(t *testing.T) {
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		mark := rand.Text()
		line := `setsid sh -c 'trap "" TERM; sleep 60; :' ` + mark + ` & sleep 60`
		_, outcome := runIn(t, s, nil, Command{Argv: shell.Argv(line), Limit: time.Second}, (*View).Close)
		if !outcome.TimedOut || !outcome.Idle {
			t.Errorf("got %+v, want an idle timeout", outcome)
		}
		awaitGone(t, mark)
	})
}

// Bubblewrap sets up for some milliseconds before its child asks to die with it.
func TestNothingOutlivesARunThatIsCutOffAsItStarts(t *testing.T) {
	eachKind(t, nil, func(t *testing.T, s *Sandbox) {
		mark := rand.Text()
		for wait := range 25 {
			v, err := s.View(t.Context(), nil)
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), time.Duration(wait*wait)*50*time.Microsecond)
			_, err = v.Run(ctx, Command{Argv: []string{"sh", "-c", "sleep 60; :", mark}, Limit: time.Minute})
			if !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("got %v", err)
			}
			cancel()
			v.Close()
		}
		awaitGone(t, mark)
	})
}

// awaitGone fails if a process keeps a mark in its arguments. The kernel takes a moment to end one that is killed.
func awaitGone(t *testing.T, mark string) {
	t.Helper()
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	deadline := time.Now().Add(10 * time.Second)
	for _, path := range paths {
		for args, _ := os.ReadFile(path); bytes.Contains(args, []byte(mark)); args, _ = os.ReadFile(path) {
			if time.Now().After(deadline) {
				t.Fatalf("%q still runs", args)
			}
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func TestTheLimitStretchesOnlyForProgress(t *testing.T) {
	s := open(t, Options{Project: testkit.Project(t, nil)})
	for line, timedOut := range map[string]bool{
		"for i in $(seq 25); do echo .; sleep 0.2; done": false,
		"while :; do :; done":                            true,
	} {
		_, got := runIn(t, s, nil, Command{Argv: shell.Argv(line), Limit: 4 * time.Second, Stretch: time.Minute}, (*View).Close)
		if got.TimedOut != timedOut {
			t.Errorf("%s: got %+v", line, got)
		}
	}
}

func TestFreezingKeepsOnlyWhatWasBuilt(t *testing.T) {
	s := open(t, Options{Project: testkit.Project(t, map[string]string{"src/a": "source ", "b": "b "}), Kind: Overlay})
	const build = "mkdir target; echo built >target/x; rm -r b src; mkdir src; echo >src/a.o; echo >state.db"
	runIn(t, s, nil, Command{Argv: shell.Argv(build), Limit: time.Minute}, (*View).Freeze)
	if got := sh(t, s, nil, "cat src/a b target/x; ls; echo trial >target/x"); got != "source b built\nb\nsrc\ntarget\n" {
		t.Errorf("got %q", got)
	}
	if got := sh(t, s, nil, "cat target/x"); got != "built\n" {
		t.Errorf("a trial changed the frozen layer to %q", got)
	}
}

func TestAWarmViewBuildsOnlyOtherFilesAgain(t *testing.T) {
	testkit.Need(t, "make")
	project := testkit.Project(t, map[string]string{"a.c": "0\n", "Makefile": "a.o: a.c\n\t@echo built; cp a.c a.o\n"})
	long := time.Now().Add(-time.Hour)
	if err := os.Chtimes(filepath.Join(project, "a.c"), long, long); err != nil {
		t.Fatal(err)
	}
	s, one := open(t, Options{Project: project, Kind: Overlay}), map[string][]byte{"a.c": []byte("1\n")}
	runIn(t, s, one, Command{Argv: shell.Argv("sleep 0.05; make -s; echo >state.db"), Limit: time.Minute}, (*View).Keep)
	const line = "make -s; cat a.o; ls"
	warm := func(files map[string][]byte) string {
		v, err := s.WarmView(t.Context(), files)
		if err != nil {
			t.Fatal(err)
		}
		defer v.Close()
		var out bytes.Buffer
		if _, err := v.Run(t.Context(), Command{Argv: shell.Argv(line), Stdout: &out, Limit: time.Minute}); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	got := []string{warm(one), warm(map[string][]byte{"a.c": []byte("2\n")}), sh(t, s, one, line)}
	s.Thaw()
	for i, out := range append(got, warm(one)) {
		if want := []string{"1\n", "built\n2\n", "built\n1\n", "built\n1\n"}[i]; !strings.HasPrefix(out, want) || strings.Contains(out, "state") {
			t.Errorf("view %d: got %q, want %q and no state", i, out, want)
		}
	}
}

func TestASameSizedEditIsNotHiddenByCaches(t *testing.T) {
	testkit.Need(t, "python3", "make")
	t.Setenv("PYTHONDONTWRITEBYTECODE", "")
	eachKind(t, map[string]string{"m.py": "print(1)\n", "Makefile": "a.o: m.py\n\t@cp m.py a.o\n"}, func(t *testing.T, s *Sandbox) {
		const line = "python3 -c 'import m'; make -s 2>/dev/null; cat a.o"
		runIn(t, s, nil, Command{Argv: shell.Argv(line), Limit: time.Minute}, (*View).Freeze)
		if got := sh(t, s, map[string][]byte{"m.py": []byte("print(2)\n")}, line); got != "2\nprint(2)\n" {
			t.Errorf("with the edit: %q", got)
		}
		if got := sh(t, s, nil, line); got != "1\nprint(1)\n" {
			t.Errorf("without it: %q", got)
		}
	})
}

func TestAWritablePathIsReallyWritten(t *testing.T) {
	eachKind(t, map[string]string{"out/keep": ""}, func(t *testing.T, s *Sandbox) {
		s.Writable = []string{s.Project + "/out"}
		sh(t, s, nil, "printf 1 >out/log")
		if got := testkit.Read(t, s.Project, "out/log"); got != "1" {
			t.Errorf("got %q", got)
		}
	})
}

func TestAFaultOfTheOverlayLeadsToACopy(t *testing.T) {
	testkit.Need(t, "python3")
	s := open(t, Options{Project: testkit.Project(t, map[string]string{"dir/a": ""}), Kind: Overlay})
	const line = `python3 -c 'import os; os.rename("dir", "moved")'`
	if out := sh(t, s, nil, line); !s.Degrade(out) {
		t.Fatalf("no fault seen in %q", out)
	}
	if out := sh(t, s, nil, line); out != "" {
		t.Errorf("in the copy: %q", out)
	}
}

func TestAFolderWithAMountIsLayeredAroundIt(t *testing.T) {
	home := testkit.Project(t, map[string]string{"a/x": "", "b/mount/x": "", "b/c/x": ""})
	got := strings.ReplaceAll(strings.Join(around(home, []string{home + "/b/mount"}), " "), home, "")
	if got != "/a /b/c /b/mount" {
		t.Errorf("got %q", got)
	}
}
