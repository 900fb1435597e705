package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// HooksDir returns the folder from which git runs this work tree's hooks.
func (w *Workspace) HooksDir(ctx context.Context) string {
	return w.word(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// Owns reports whether an absolute path, with its links followed, lies in the work tree or in git's folder.
func (w *Workspace) Owns(path string) bool {
	resolved, err := filepath.EvalSymlinks(path)
	if _, missing := os.Lstat(path); err != nil {
		return missing != nil && path != filepath.Dir(path) && w.Owns(filepath.Dir(path))
	}
	inTree, _ := filepath.Rel(w.Root, resolved) // all three are absolute
	inGit, _ := filepath.Rel(w.GitDir, resolved)
	return filepath.IsLocal(inTree) || filepath.IsLocal(inGit)
}

// PutHook writes a file of hooks, by its absolute path. One that is there keeps its mode and links.
// Nil content deletes it, and its folder too if that is at the root and then empty.
func (w *Workspace) PutHook(path string, content []byte) error {
	if content == nil {
		err := os.Remove(path)
		if dir := filepath.Dir(path); filepath.Dir(dir) == w.Root {
			_ = os.Remove(dir) // it may hold more
		}
		return err
	}
	if _, err := os.Lstat(path); err != nil {
		return create(path, content)
	}
	return os.WriteFile(path, content, 0o666)
}

// MoveHook gives a hook another name, which nothing may have yet.
func (w *Workspace) MoveHook(from, to string) error {
	if _, err := os.Lstat(to); err == nil {
		return &fs.PathError{Op: "rename", Path: to, Err: fs.ErrExist}
	}
	return os.Rename(from, to)
}

// A Memo is what the hooks remember of one thing from call to call, in darn's own folder. One process has it at a time.
type Memo struct {
	path string
	lock *flock.Flock
}

// OpenMemo waits for the memo of a kind and a key, and reads it into value. One that is missing or damaged says nothing.
func (w *Workspace) OpenMemo(ctx context.Context, kind, key string, value any) (*Memo, error) {
	dir := filepath.Join(w.Home, "hooks", kind)
	name := filepath.Join(dir, fmt.Sprintf("%.16x", sha256.Sum256([]byte(key))))
	m := &Memo{path: name + ".json", lock: flock.New(name + ".lock")}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	if _, err := m.lock.TryLockContext(ctx, poll); err != nil {
		return nil, err
	}
	if text, err := os.ReadFile(m.path); err == nil {
		_ = json.Unmarshal(text, value)
	}
	return m, nil
}

// Save replaces what the memo says, whole or not at all.
func (m *Memo) Save(value any) error {
	text, err := json.Marshal(value)
	if err = errors.Join(err, os.WriteFile(m.path+".new", text, 0o600)); err != nil {
		return err
	}
	now := time.Now()
	return errors.Join(os.Rename(m.path+".new", m.path), os.Chtimes(m.lock.Path(), now, now))
}

// Close lets the next process have the memo.
func (m *Memo) Close() { m.lock.Close() }

// PruneMemos removes the memos of a kind that have not been saved for some time.
func (w *Workspace) PruneMemos(kind string, age time.Duration) {
	dir := filepath.Join(w.Home, "hooks", kind)
	entries, _ := os.ReadDir(dir) // there may be none
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // the next call tries again
		}
	}
}
