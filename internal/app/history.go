package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/lang/all"
)

// A History is what darn has done in one project: its runs and its reviews.
type History struct {
	place  *workspace.Workspace
	store  *store.Store
	unlock func() // set while the project's lock is held for more than one step
}

// OpenHistory opens the history of the project around dir. dir and home are as
// in Options, and may be empty. The caller must close it.
func OpenHistory(ctx context.Context, dir, home string) (*History, error) {
	place, err := findPlace(ctx, dir, home)
	if err != nil {
		return nil, err
	}
	return openHistory(ctx, place, "")
}

func openHistory(ctx context.Context, place *workspace.Workspace, owner string) (*History, error) {
	s, err := openStore(ctx, place.Home)
	if err != nil {
		return nil, err
	}
	h := &History{place: place, store: s.For(owner, place.Root).In(place.Identity)}
	if err := h.followMove(ctx); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	// Taking the lock takes back a write that was cut off.
	if err := h.locked(ctx, func() error { return h.endDeadRuns(ctx) }); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// Close closes the history.
func (h *History) Close() error {
	h.release()
	return h.store.Close()
}

// An Entry is one run in a history.
type Entry struct {
	Run     string    `json:"run"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Status  string    `json:"status"`
	// Applied is true while the run's patch is in the files, and Undone once it has been taken back.
	Applied bool `json:"applied"`
	Undone  bool `json:"undone"`
}

// Runs lists up to limit runs, the newest first.
func (h *History) Runs(ctx context.Context, limit int) ([]Entry, error) {
	runs, err := h.store.Runs(ctx, limit)
	entries := []Entry{}
	for _, r := range runs {
		r = h.settled(ctx, r)
		entries = append(entries, Entry{Run: r.ID, Command: r.Command, Started: store.Time(r.Started), Status: r.Status, Applied: r.Applied(), Undone: r.Undone()})
	}
	return entries, err
}

// Result returns a run's result. Applied says whether its patch is in the files now.
func (h *History) Result(ctx context.Context, run string) (*Result, error) {
	r, err := h.store.Run(ctx, run)
	if err != nil {
		return nil, notFound(err, "run "+run, "darn log")
	}
	r = h.settled(ctx, r)
	result := &Result{}
	err = json.Unmarshal([]byte(r.Result), result)
	result.Status, result.Applied = r.Status, r.Applied()
	return result, err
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
		return describeWrite(run, nil), notFound(err, "run "+run, "darn log")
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
		return nil, refuse("conflict", "Nothing was written. darn log "+run+" shows the patch, to take back by hand.", "The lines that darn wrote in %s have been edited since.", changed.File)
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
	unlock, err := h.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	return do()
}

func (h *History) lock(ctx context.Context) (unlock func(), err error) {
	return h.place.Lock(func(name string) (bool, error) { return h.store.HasWrite(context.WithoutCancel(ctx), name) })
}

// hold keeps other darns from writing until release is called. Only a run's own history may be held.
func (h *History) hold(ctx context.Context) (err error) {
	h.unlock, err = h.lock(ctx)
	return err
}

func (h *History) release() {
	if h.unlock != nil {
		h.unlock()
		h.unlock = nil
	}
}

// notFound turns the store's error for a missing record into one for the user.
func notFound(err error, what, lister string) error {
	if errors.Is(err, store.ErrNotFound) {
		return refuse("not_found", lister+" lists what there is.", "This project has no %s.", what)
	}
	return err
}
