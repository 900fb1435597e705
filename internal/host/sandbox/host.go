package sandbox

import (
	"context"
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
	cmd := exec.CommandContext(ctx, c.Argv[0], c.Argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = c.Dir, append(os.Environ(), c.Env...), c.Stdout, c.Stderr
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setsid: true}, maxStop
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	reaper, err := startReaper(cmd)
	if err != nil {
		return err
	}
	defer reaper.reap()
	if err := cmd.Start(); err != nil {
		return err
	}
	reaper.watch(cmd.Process.Pid)
	_ = cmd.Wait() // however it ends, it no longer listens
	return nil
}
