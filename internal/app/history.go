package app

import (
	"cmp"
	"context"
	"errors"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/lang/all"
)

// A History is what darn has done in one project: its runs and its reviews. It is for one goroutine.
type History struct {
	records
	place  *workspace.Workspace
	unlock func() // set while the project's lock is held
}

// History returns that of the project around a folder, by default the current one.
func (a *API) History(ctx context.Context, dir string) (*History, error) {
	place, err := findPlace(ctx, dir, a.home)
	if err != nil {
		return nil, err
	}
	return a.history(ctx, place, a.user)
}

func (rs records) history(ctx context.Context, place *workspace.Workspace, owner string) (*History, error) {
	h := rs.at(place, owner)
	if err := h.followMove(ctx); err != nil {
		return nil, err
	}
	// Taking the lock takes back a write that was cut off.
	return h, h.locked(ctx, func() error { return h.endDeadRuns(ctx) })
}

func (rs records) at(place *workspace.Workspace, owner string) *History {
	return &History{records: records{rs.home, rs.store.For(owner, place.Root).In(place.Identity)}, place: place}
}

// Runs lists up to limit runs, the newest first.
func (h *History) Runs(ctx context.Context, limit int) ([]Entry, error) {
	runs, err := h.store.Runs(ctx, limit)
	if err != nil {
		return nil, err
	}
	return h.entries(ctx, runs)
}

// A Write is what an undo or a review did to the files.
type Write struct {
	Run string `json:"run"`
	// Files is empty if there was nothing to do.
	Files []string `json:"files"`
	Diff  string   `json:"diff"`
	// Warning is what failed after the write, such as saving a record.
	Warning string `json:"warning,omitempty"`
}

// then returns the write after a later step. Once a file has changed, an error of that step is only a warning.
func (w *Write) then(err error) (*Write, error) {
	if err != nil && len(w.Files) == 0 {
		return nil, err
	}
	w.Warning = cmp.Or(w.Warning, Warning(err))
	return w, nil
}

func describeWrite(run string, changes []patch.Change) *Write {
	w := &Write{Run: run, Files: []string{}, Diff: patch.Diff(changes)}
	for _, c := range changes {
		w.Files = append(w.Files, c.File)
	}
	return w
}

// Undo takes back a run's patch, or with "" the last one that was written. It
// keeps later edits, and writes nothing if one of them touches the same lines.
func (h *History) Undo(ctx context.Context, run string) (w *Write, err error) {
	if err := h.claim(ctx, run); err != nil {
		return nil, err
	}
	err = h.locked(ctx, func() error {
		if run == "" {
			last, err := h.store.LastApplied(ctx, "")
			if err != nil {
				return notFound(err, "run left to undo", "darn log")
			}
			run = last.ID
		}
		w, err = h.takeBack(ctx, run)
		return err
	})
	return w, err
}

func (h *History) takeBack(ctx context.Context, run string) (*Write, error) {
	r, err := h.store.Run(ctx, run)
	if err != nil || !r.Applied() {
		return describeWrite(run, nil), noRun(err, run)
	}
	changes, err := h.store.LastWrite(ctx, run)
	if err != nil {
		return nil, err
	}
	return h.reverse(ctx, run, changes, nil)
}

// reverse takes some of a run's changes out of the files. The others stay its patch.
func (h *History) reverse(ctx context.Context, run string, changes, kept []patch.Change) (*Write, error) {
	changes, err := h.place.Reverse(changes)
	if err == nil {
		err = h.write(ctx, run, changes, kept)
	}
	if changed, ok := errors.AsType[*workspace.Changed](err); ok {
		return nil, Refuse("conflict", "Nothing was written. darn log "+run+" shows the patch, to take back by hand.",
			"The lines that darn wrote in %s have been edited since.", changed.File)
	}
	if err != nil {
		return nil, err
	}
	return describeWrite(run, changes).then(h.store.MarkUndone(ctx, run, true))
}

// apply takes a snapshot, whose name for each file it returns, and writes a run's patch.
func (h *History) apply(ctx context.Context, run string, changes []patch.Change) (map[string]string, error) {
	backups, err := h.place.Snapshot(ctx, run, changes)
	if err != nil {
		return nil, err
	}
	return backups, h.write(ctx, run, changes, nil)
}

func (h *History) write(ctx context.Context, run string, changes, kept []patch.Change) error {
	name := id.New("wr")
	err := h.place.Write(name, changes, func() error { return h.store.AddWrite(context.WithoutCancel(ctx), name, run, changes, kept) })
	if err == nil {
		h.place.Touch(all.Packs.Dependents(source.Open(h.place.Root), changes))
	}
	return err
}

// locked calls do while no other darn writes the project.
func (h *History) locked(ctx context.Context, do func() error) error {
	if h.unlock != nil {
		return do()
	}
	if err := h.hold(ctx); err != nil {
		return err
	}
	defer h.release()
	return do()
}

// hold keeps other darns from writing until release is called.
func (h *History) hold(ctx context.Context) (err error) {
	h.unlock, err = h.place.Lock(func(name string) (bool, error) { return h.store.HasWrite(context.WithoutCancel(ctx), name) })
	return err
}

func (h *History) release() {
	if h.unlock != nil {
		h.unlock()
		h.unlock = nil
	}
}
