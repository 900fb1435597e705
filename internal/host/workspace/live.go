package workspace

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// poll is how often a run looks whether it should halt.
const poll = 25 * time.Millisecond

func (w *Workspace) runLock(run string) *flock.Flock {
	return flock.New(filepath.Join(w.RunDir(run), "lock"))
}

// Live marks a run as under way, until end is called or the process dies. It calls halt if another darn asks for that.
func (w *Workspace) Live(run string, halt func()) (end func(), err error) {
	lock := w.runLock(run)
	if err := errors.Join(os.MkdirAll(w.RunDir(run), 0o700), lock.Lock()); err != nil {
		return nil, err
	}
	ended := make(chan struct{})
	go func() {
		for !w.Halted(run) {
			select {
			case <-ended:
				return
			case <-time.After(poll):
			}
		}
		halt()
	}()
	return func() { close(ended); lock.Close() }, nil
}

// Halted reports whether a run has been asked to halt.
func (w *Workspace) Halted(run string) bool {
	_, err := os.Stat(filepath.Join(w.RunDir(run), "halt"))
	return err == nil
}

// IsLive reports whether a process is at work on a run.
func (w *Workspace) IsLive(run string) bool {
	lock := w.runLock(run)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Died reports whether no process is at work on a run, though one was on this machine.
func (w *Workspace) Died(run string) bool {
	_, err := os.Stat(w.RunDir(run))
	return err == nil && !w.IsLive(run)
}

// Halt asks a run to halt, and waits until it has.
func (w *Workspace) Halt(ctx context.Context, run string) error {
	if !w.IsLive(run) {
		return nil
	}
	if err := os.WriteFile(filepath.Join(w.RunDir(run), "halt"), nil, 0o600); err != nil {
		return err
	}
	lock := w.runLock(run)
	defer lock.Close()
	_, err := lock.TryRLockContext(ctx, poll)
	return err
}
