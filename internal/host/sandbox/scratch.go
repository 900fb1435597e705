package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/darn/darn/internal/lang"
)

// A scratch folder holds one sandbox's layers and copies. Its lock tells it
// from the folder of a run that was killed.
type scratch struct {
	dir  string
	lock *flock.Flock
}

// newScratch makes the folder, if it can, outside all that gets a layer.
func newScratch(avoid []string) (*scratch, error) {
	prefix := fmt.Sprintf("darn-%d-", os.Getuid())
	var failures []error
	for _, place := range []string{"/var/tmp", "/dev/shm", os.TempDir()} {
		place, err := filepath.EvalSymlinks(place)
		if err != nil || within(place, avoid[len(avoid)-1]) {
			continue
		}
		if place != realPath(os.TempDir()) && slices.ContainsFunc(avoid, func(dir string) bool { return within(place, dir) }) {
			continue
		}
		sweep(filepath.Join(place, prefix+"*", "lock"))
		dir, err := os.MkdirTemp(place, prefix)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		s := &scratch{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
		return s, s.lock.Lock()
	}
	return nil, errors.Join(append(failures, errors.New("no folder outside the project can hold a scratch view"))...)
}

// sweep removes the folders that killed runs left.
func sweep(pattern string) {
	locks, _ := filepath.Glob(pattern)
	for _, path := range locks {
		// A new folder may not have been locked yet.
		if info, err := os.Stat(path); err != nil || time.Since(info.ModTime()) < time.Minute {
			continue
		}
		lock := flock.New(path)
		if free, _ := lock.TryLock(); free {
			(&scratch{dir: filepath.Dir(path), lock: lock}).close()
		}
	}
}

func (s *scratch) close() {
	Remove(s.dir)
	s.lock.Close()
}

// Remove deletes a tree even if it has folders that may not be written, as Go's
// module cache and an overlay's work folder do. What stays is swept later.
func Remove(dir string) {
	if os.RemoveAll(dir) == nil {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(dir)
}

var within = lang.Within

// realPath returns a path without links, or "" if there is nothing there.
func realPath(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || !filepath.IsAbs(resolved) {
		return ""
	}
	return resolved
}
