package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A Command is a program to run in a view. It has no terminal.
type Command struct {
	Argv           []string
	Dir            string   // relative to the project
	Env            []string // added to the user's own
	Stdin          io.Reader
	Stdout, Stderr io.Writer // may be the same
	// Limit is how long it may run. While it makes progress, it may go on until Stretch.
	Limit, Stretch time.Duration
	// Listens keeps the command in the machine's network, so that darn can connect to it. Isolation still holds it.
	Listens bool
}

// An Outcome is how a command ended.
type Outcome struct {
	Exit     int  // 127 if there is no such program; 128 and its number for a signal
	TimedOut bool // it was ended for its time, or for taking half of the memory
	Idle     bool // it timed out waiting, as a prompt or a watch mode does
	Duration time.Duration
}

// Run runs a command to its end, and ends every process that it started. It
// fails if ctx ends or the view does not work.
func (v *View) Run(ctx context.Context, c Command) (Outcome, error) {
	if err := errors.Join(ctx.Err(), v.hideDaemons(c.Dir)); err != nil {
		return Outcome{}, err
	}
	s, fence := v.sandbox, v.fence(c)
	dir := filepath.Join(v.Root(), c.Dir)
	// The shell finds the program as the view sees it, and gives 127 for none.
	argv := []string{"sh", "-c", `exec "$@"`, "sh"}
	for _, arg := range c.Argv {
		argv = append(argv, s.relocate(arg))
	}
	if s.Kind != Copy {
		argv = v.wrap(argv, dir, fence)
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), argv[0], argv[1:]...)
	watch := &watch{}
	cmd.Env, cmd.Stdin = append(v.environ(dir, c.Env), fence.seal.env()...), c.Stdin
	cmd.Stdout, cmd.Stderr = watch.listen(c.Stdout), watch.listen(c.Stderr)
	if c.Stdout == c.Stderr {
		cmd.Stderr = cmd.Stdout // one pipe keeps the order
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = 200 * time.Millisecond // for a child that holds the pipe

	began := time.Now()
	p, err := v.start(cmd, dir, fence)
	if err != nil {
		return Outcome{}, err
	}
	outcome := watch.until(ctx, p, c)
	p.kill()
	<-p.done
	outcome.Duration, outcome.Exit = time.Since(began), cmd.ProcessState.ExitCode()
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		outcome.Exit = 128 + int(status.Signal())
	}
	return outcome, ctx.Err()
}

// A process is the root of a running tree.
type process struct {
	pid  int
	done chan struct{}
	kill func() // ends the whole tree
}

func (v *View) start(cmd *exec.Cmd, dir string, f fence) (*process, error) {
	reaper, err := startReaper(cmd)
	if err != nil {
		return nil, err
	}
	p := &process{done: make(chan struct{})}
	p.kill = func() {
		select {
		case <-p.done:
			// The tree had a namespace, which has ended with its root. That does not hold for a bubblewrap
			// that is killed early: its child has not yet asked to die with it.
			if v.sandbox.Kind != Copy && cmd.ProcessState.Exited() {
				reaper.dismiss()
				return
			}
		default:
		}
		reaper.reap()
	}
	started := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine. Landlock and
		// seccomp bind it for good, and bubblewrap dies with the thread that started it.
		runtime.LockOSThread()
		lower, err := v.restrict(cmd, dir, f)
		if err == nil {
			defer lower()
			err = cmd.Start()
		}
		started <- err
		if err == nil {
			_ = cmd.Wait() // its status is read from ProcessState
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		reaper.dismiss()
		return nil, err
	}
	p.pid = cmd.Process.Pid
	reaper.watch(p.pid)
	return p, nil
}

// restrict does what no mount does for a command that the calling thread is about to start.
func (v *View) restrict(cmd *exec.Cmd, dir string, f fence) (lower func(), err error) {
	s := v.sandbox
	own := []string{s.copyDir(), v.temp()}
	if s.Kind == Copy {
		cmd.Dir = dir
		if err := confine(slices.Concat(own, []string{ownCache(s), "/dev"}, s.Writable)); err != nil {
			return nil, err
		}
	}
	if lower, err = f.raise(cmd, own); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoIsolation, err)
	}
	return lower, nil
}
