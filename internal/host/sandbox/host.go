package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// maxStop is how long a process on the host may take to end by itself.
const maxStop = 10 * time.Second

// Host runs a command in no view, where what it writes stays, until it or ctx ends. Dir is absolute.
// It is for an app that the user has asked darn to keep running.
func Host(ctx context.Context, c Command) error {
	mark := rand.Text()
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, append(append(os.Environ(), c.Env...), "DARN_VIEW="+mark), c.Stdout, c.Stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, maxStop
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		return err
	}
	reap, err := startReaper(cmd.Process.Pid, mark)
	if err != nil {
		return errors.Join(err, syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
	}
	_ = cmd.Wait() // however it ends, it no longer listens
	reap()
	return nil
}
