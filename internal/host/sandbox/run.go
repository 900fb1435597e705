package sandbox

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
	"runtime"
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
	s := v.sandbox
	dir := filepath.Join(v.Root(), c.Dir)
	// The shell finds the program as the view sees it, and gives 127 for none.
	argv := []string{"sh", "-c", `exec "$@"`, "sh"}
	for _, arg := range c.Argv {
		argv = append(argv, s.relocate(arg))
	}
	if s.Kind != Copy {
		argv = v.wrap(argv, dir)
	}
	cmd := exec.CommandContext(context.WithoutCancel(ctx), argv[0], argv[1:]...)
	watch := &watch{}
	cmd.Env, cmd.Stdin = v.environ(dir, c.Env), c.Stdin
	cmd.Stdout, cmd.Stderr = watch.listen(c.Stdout), watch.listen(c.Stderr)
	if c.Stdout == c.Stderr {
		cmd.Stderr = cmd.Stdout // one pipe keeps the order
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.WaitDelay = 200 * time.Millisecond // for a child that holds the pipe

	began := time.Now()
	p, err := v.start(cmd, dir)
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

func (v *View) start(cmd *exec.Cmd, dir string) (*process, error) {
	s := v.sandbox
	// Under bubblewrap the tree has a namespace of its own, and ends with its root.
	p := &process{done: make(chan struct{}), kill: func() { _ = cmd.Process.Kill() }}
	mark := rand.Text()
	if s.Kind == Copy {
		cmd.Dir, cmd.Env = dir, append(cmd.Env, "DARN_VIEW="+mark)
	}
	started := make(chan error)
	go func() {
		// The thread is never unlocked, so it ends with this goroutine. Landlock
		// binds it for good, and bubblewrap dies with the thread that started it.
		runtime.LockOSThread()
		var err error
		if s.Kind == Copy {
			err = confine(append([]string{s.copyDir(), v.temp(), ownCache(s), "/dev"}, s.Writable...), s.Offline)
		}
		if err == nil {
			err = cmd.Start()
		}
		if started <- err; err == nil {
			_ = cmd.Wait() // its status is read from ProcessState
			close(p.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	p.pid = cmd.Process.Pid
	if s.Kind != Copy {
		return p, nil
	}
	reap, err := startReaper(p.pid, mark)
	if err != nil {
		return nil, errors.Join(err, syscall.Kill(-p.pid, syscall.SIGKILL))
	}
	p.kill = reap
	return p, nil
}
