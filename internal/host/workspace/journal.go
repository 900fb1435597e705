package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
)

// A journal is on disk for as long as a write is under way.
type journal struct {
	Version int            `json:"version"`
	Name    string         `json:"name"`
	Changes []patch.Change `json:"changes"`
}

const journalVersion = 1

// Lock waits until no other darn writes the project. Then it takes back a
// write that was cut off, unless recorded knows its name.
func (w *Workspace) Lock(recorded func(name string) (bool, error)) (unlock func(), err error) {
	lock := flock.New(w.state(".lock"))
	if err := errors.Join(os.MkdirAll(filepath.Dir(lock.Path()), 0o700), lock.Lock()); err != nil {
		return nil, err
	}
	if err := w.recover(recorded); err != nil {
		lock.Close()
		return nil, fmt.Errorf("taking back the write in %s: %w", w.state(".journal"), err)
	}
	return func() { lock.Close() }, nil
}

func (w *Workspace) recover(recorded func(name string) (bool, error)) error {
	text, err := os.ReadFile(w.state(".journal"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var j journal
	if err := errors.Join(err, json.Unmarshal(text, &j)); err != nil {
		return err
	}
	if j.Version > journalVersion {
		return errors.New("a later darn wrote it")
	}
	switch finished, err := recorded(j.Name); {
	case err != nil:
		return err
	case finished:
		return os.Remove(w.state(".journal"))
	}
	return w.rollBack(j)
}

// keep puts a journal on disk, whole or not at all.
func (w *Workspace) keep(j journal) error {
	j.Version = journalVersion
	f, err := os.OpenFile(w.state(".new"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(json.NewEncoder(f).Encode(j), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := os.Rename(f.Name(), w.state(".journal")); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(f.Name()))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// rollBack takes back what a journal's write has done. Lines that the user has
// edited since are theirs, and stay.
func (w *Workspace) rollBack(j journal) error {
	project := source.Open(w.Root)
	for _, c := range j.Changes {
		now := project.Read(c.File)
		back, ok := c.Revert(now)
		if torn(c, now) {
			back.New, ok = c.Old, true
		}
		if ok && (now != nil || c.New == nil) && !source.Same(now, back.New) {
			if err := w.put(c.File, back.New); err != nil {
				return err
			}
		}
	}
	return os.Remove(w.state(".journal"))
}

// torn reports whether a file is the start of its new content over the rest of the old.
func torn(c patch.Change, now []byte) bool {
	written := 0
	for written < min(len(now), len(c.New)) && now[written] == c.New[written] {
		written++
	}
	return bytes.Equal(now[written:], c.Old[min(written, len(c.Old)):])
}
