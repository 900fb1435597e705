package app

import (
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
)

// followMove gives the project the runs that its folder had before it was renamed.
func (h *History) followMove(ctx context.Context) error {
	paths, err := h.store.FormerPaths(ctx)
	for _, path := range paths {
		err = errors.Join(err, h.adopt(ctx, path, h.place.Identity))
	}
	return err
}

func (h *History) adopt(ctx context.Context, path, identity string) error {
	return errors.Join(h.place.TakeJournal(path), h.store.Adopt(ctx, path, identity))
}

// claim finds the run to undo, or with "" any, where the folder's identity cannot: after a move to another disk, or for
// a run that was stored without one. The old folder must be gone, and the patch must be here.
func (h *History) claim(ctx context.Context, run string) error {
	_, err := h.store.Run(ctx, run)
	if run == "" {
		var own []store.Run
		if own, err = h.store.Runs(ctx, 1); err == nil && len(own) == 0 {
			err = store.ErrNotFound
		}
	}
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	others, err := h.store.AppliedElsewhere(ctx, run)
	for _, r := range others {
		if h.place.MayHaveMoved(r.Project, r.Folder) && h.holds(ctx, r.ID, run == "") {
			return h.adopt(ctx, r.Project, r.Folder)
		}
	}
	if run != "" && len(others) > 0 {
		return Refuse("not_found", "Undo it there. If this folder is to take that one's place, move it to that path first.",
			"The run %s is of the project at %s.", run, others[0].Project)
	}
	return err
}

// holds reports whether a run's patch is in the project's files; if exactly, with no later edit of them.
func (h *History) holds(ctx context.Context, run string, exactly bool) bool {
	changes, err := h.store.LastWrite(ctx, run)
	project := source.Open(h.place.Root)
	return err == nil && !slices.ContainsFunc(changes, func(c patch.Change) bool {
		now := project.Read(c.File)
		back, ok := c.Revert(now)
		return !ok || source.Same(back.New, now) || exactly && !source.Same(now, c.New)
	})
}
