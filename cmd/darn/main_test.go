package main

import (
	"bytes"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/darn/darn/internal/testkit"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"darn": main}) }

// await waits until a process has a marker as one whole argument, or until none has.
func await(t *testing.T, marker string, running bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		paths, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		if running == slices.ContainsFunc(paths, func(path string) bool {
			args, _ := os.ReadFile(path)
			return bytes.Contains(args, []byte("\x00"+marker+"\x00"))
		}) {
			return
		}
	}
	t.Fatalf("running is still not %t", running)
}

func TestASignalLeavesNoProcess(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "setsid")
	for _, sandbox := range []string{"", "copy"} {
		for signal, exit := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
			marker := rand.Text()
			cmd := exec.CommandContext(t.Context(), "darn", "fix", "--sandbox", sandbox, "./hang")
			cmd.Dir = testkit.Project(t, map[string]string{
				"hang": "#!/bin/sh\nsetsid sh -c 'trap \"\" TERM; sleep 99; :' " + marker + " &\nsleep 99\n",
			})
			cmd.Env = append(os.Environ(), "DARN_HOME="+t.TempDir())
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			await(t, marker, true)
			if err := cmd.Process.Signal(signal); err != nil || cmd.Wait() == nil || cmd.ProcessState.ExitCode() != exit {
				t.Errorf("%v: %v, %v", signal, err, cmd.ProcessState)
			}
			await(t, marker, false)
		}
	}
}
