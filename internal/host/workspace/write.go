package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
)

// A Changed error names a file that someone has edited in the meantime.
// Nothing has been written.
type Changed struct{ File string }

func (c *Changed) Error() string { return c.File + " has been edited since" }

// Write makes the changes, all or none. Once the files are written it calls
// record, which must store the name, so that Recover can tell a write that was
// finished from one that was not. The caller must hold the lock.
func (w *Workspace) Write(name string, changes []patch.Change, record func() error) error {
	if err := w.compare(changes, func(c patch.Change) []byte { return c.Old }); err != nil {
		return err
	}
	j := journal{Name: name, Changes: changes}
	if err := w.keep(j); err != nil {
		return err
	}
	var err error
	for _, c := range changes {
		if err == nil {
			err = w.put(c.File, c.New)
		}
	}
	if err == nil {
		err = w.compare(changes, func(c patch.Change) []byte { return c.New })
	}
	if err == nil {
		err = record()
	}
	if err == nil {
		_ = os.Remove(w.state(".journal")) // the write is on record, so one that stays is removed at the next start
		return nil
	}
	if stuck := w.rollBack(j); stuck != nil {
		return fmt.Errorf("%v; part of the patch may be in %s until darn's next start in this project takes it back: %w",
			err, strings.Join(patch.From(changes).Files(), ", "), stuck) //nolint:errorlint // a Changed would say that nothing was written
	}
	return err
}

// Reverse returns the changes that take earlier ones back out of the files as
// they are now.
func (w *Workspace) Reverse(changes []patch.Change) ([]patch.Change, error) {
	project := source.Open(w.Root)
	var back []patch.Change
	for _, c := range changes {
		reverse, ok := c.Revert(project.Read(c.File))
		if !ok {
			return nil, &Changed{c.File}
		}
		back = append(back, reverse)
	}
	return back, nil
}

func (w *Workspace) compare(changes []patch.Change, want func(patch.Change) []byte) error {
	project := source.Open(w.Root)
	for _, c := range changes {
		if now := project.Read(c.File); !source.Same(now, want(c)) || now == nil && !project.Vacant(c.File) {
			return &Changed{c.File}
		}
		if !project.Editable(c.File) {
			return fmt.Errorf("%s may not be edited", c.File)
		}
	}
	return nil
}

// put writes a file in place, which keeps its mode, owner and hard links.
// Nil content deletes it.
func (w *Workspace) put(file string, content []byte) error {
	path := filepath.Join(w.Root, file)
	info, err := os.Stat(path)
	switch {
	case content == nil:
		return w.delete(file)
	case errors.Is(err, fs.ErrNotExist):
		return create(path, content)
	case err != nil:
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, err = f.Write(content); err == nil {
		err = errors.Join(f.Truncate(int64(len(content))), f.Sync())
	}
	// Only its owner may set a file's time; the write has set a recent one.
	_ = os.Chtimes(path, time.Time{}, source.Later(info.ModTime()))
	return errors.Join(err, f.Close())
}

func create(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, source.ModeFor(content))
	if err != nil {
		return err
	}
	_, err = f.Write(content)
	return errors.Join(err, f.Sync(), f.Close())
}

// delete removes a file, and the folders that this leaves empty.
func (w *Workspace) delete(file string) error {
	err := os.Remove(filepath.Join(w.Root, file))
	for dir := filepath.Dir(file); err == nil && dir != "." && dir != w.Dir && os.Remove(filepath.Join(w.Root, dir)) == nil; {
		dir = filepath.Dir(dir)
	}
	return err
}

// Touch gives files a new time, so that builds do not trust what they made of them.
func (w *Workspace) Touch(files []string) {
	for _, file := range files {
		if info, err := os.Stat(filepath.Join(w.Root, file)); err == nil {
			_ = os.Chtimes(filepath.Join(w.Root, file), time.Time{}, source.Later(info.ModTime())) // as in put
		}
	}
}
