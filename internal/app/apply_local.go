package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
)

// A localTarget is the app's own folder. It is written only once the new content has shown itself to be well.
type localTarget struct{ targetBase }

func (t *localTarget) rebase(_ context.Context, changes []patch.Change) ([]patch.Change, error) {
	project := source.Open(t.place.Root)
	for i, c := range changes {
		// An apply that had the lock before may have written the file.
		made, ok := c.Onto(project.Read(c.File))
		if changes[i] = made; !ok {
			return nil, fmt.Errorf("%s has been edited since", c.File)
		}
	}
	return changes, nil
}

func (t *localTarget) deliver(ctx context.Context) (restart, detail string, err error) {
	restart = "restarted"
	detail, err = t.api.askSupervisor(ctx, t.App.Name, "try", trialRequest{Changes: t.Changes, Walk: t.intent.Walk})
	if errors.Is(err, errUnsupervised) {
		restart = "not_needed"
		detail, err = t.tryInView(ctx)
	}
	if err == nil {
		err = t.history(ctx, t.write)
	}
	if err == nil && restart == "restarted" {
		_, err = t.api.askSupervisor(ctx, t.App.Name, "restart", nil)
	}
	return restart, detail, err
}

func (t *localTarget) tryInView(ctx context.Context) (string, error) {
	if t.App.Start == "" {
		return "The app has no start command, so nothing was checked.", nil
	}
	server, stop, err := t.api.startInView(ctx, t.App, t.Changes)
	if err != nil {
		return "", err
	}
	defer stop()
	return "It is well in a scratch view.", t.App.awaitHealthy(ctx, server)
}

func (t *localTarget) history(ctx context.Context, do func(context.Context, *History) error) error {
	h, err := t.api.history(ctx, t.place, t.App.Owner)
	if err != nil {
		return err
	}
	return h.locked(ctx, func() error { return do(context.WithoutCancel(ctx), h) })
}

// write makes the changes those of a run, so that darn log shows them and darn undo takes them back.
func (t *localTarget) write(ctx context.Context, h *History) error {
	_, err := h.store.Run(ctx, t.Run)
	if errors.Is(err, store.ErrNotFound) {
		err = t.addRun(ctx, h)
	}
	if err == nil {
		_, err = h.apply(ctx, t.Run, t.Changes)
	}
	return err
}

// addRun records one for content that darn was given. Nothing has proven that, so it is a guess.
func (t *localTarget) addRun(ctx context.Context, h *History) error {
	t.intent.Run = t.Run
	result := &Result{
		Run: t.Run, Command: "darn intent apply " + t.Intent, Success: true, Status: "repaired", StopReason: "success",
		Confidence: new(Guess), Diff: patch.Diff(t.Changes), Fixes: []Attempt{}, Bugs: []Bug{},
	}
	return h.store.SaveRun(ctx, t.Run, result.Command, result.Status, time.Now(), result)
}

func (t *localTarget) takeBack(ctx context.Context) error {
	written := false
	err := t.history(ctx, func(ctx context.Context, h *History) error {
		run, err := h.store.Run(ctx, t.Run)
		if written = run.Applied(); errors.Is(err, store.ErrNotFound) {
			return nil
		}
		_, err = h.takeBack(ctx, t.Run)
		return err
	})
	// Lines that the user has edited since are theirs.
	if refused, ok := errors.AsType[*Error](err); ok && refused.Code == "conflict" {
		return fmt.Errorf("%w, or it is not restored: %w", errUnwell, err)
	}
	if err != nil || !written {
		return err
	}
	if _, err := t.api.askSupervisor(ctx, t.App.Name, "restart", nil); !errors.Is(err, errUnsupervised) {
		return unwell(err)
	}
	return nil
}
