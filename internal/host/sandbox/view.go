package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

// A View is the project with some files replaced, and a place to run commands.
type View struct {
	sandbox *Sandbox
	dir     string
	opened  time.Time
	files   map[string][]byte // those that were replaced
}

func (s *Sandbox) newView() *View {
	s.views++
	return &View{sandbox: s, dir: filepath.Join(s.scratch.dir, strconv.Itoa(s.views)), opened: time.Now()}
}

// View returns a fresh view in which files, by their paths in the project, have
// the given content. Nil content deletes a file. The caller must close it.
func (s *Sandbox) View(ctx context.Context, files map[string][]byte) (*View, error) {
	v := s.newView()
	v.files = files
	err := v.makeFolders()
	if err == nil && s.Kind != Overlay {
		err = s.mirror(ctx)
	}
	for file, content := range files {
		err = errors.Join(err, v.put(file, content))
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

// Root returns the path at which commands see the project.
func (v *View) Root() string {
	if v.sandbox.Kind == Copy {
		return v.sandbox.copyDir()
	}
	return v.sandbox.Project
}

// Close throws away what was written in the view.
func (v *View) Close() { Remove(v.dir) }

// Written returns the content of each file of the project that a command wrote
// in the view and whose name matches a pattern.
func (v *View) Written(pattern string) [][]byte {
	var contents [][]byte
	_ = filepath.WalkDir(v.top(), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() == "node_modules" {
			return fs.SkipDir
		}
		if match, _ := filepath.Match(pattern, entry.Name()); !match || !entry.Type().IsRegular() {
			return nil
		}
		if info, err := entry.Info(); err == nil && info.ModTime().After(v.opened) && info.Size() < 16<<20 {
			content, _ := os.ReadFile(path)
			contents = append(contents, content)
		}
		return nil
	})
	return contents
}

// top returns the folder that receives what is written to the project.
func (v *View) top() string {
	if v.sandbox.Kind == Overlay {
		return v.layer(len(v.sandbox.layers)-1, "upper")
	}
	return v.sandbox.copyDir()
}

func (v *View) temp() string { return filepath.Join(v.dir, "tmp") }

func (v *View) layer(i int, part string) string { return filepath.Join(v.dir, strconv.Itoa(i), part) }

func (v *View) makeFolders() error {
	err := os.MkdirAll(v.temp(), 0o700)
	if v.sandbox.Kind != Overlay {
		return errors.Join(err, os.MkdirAll(v.top(), 0o700), os.MkdirAll(ownCache(v.sandbox), 0o700))
	}
	for i, dir := range v.sandbox.layers {
		err = errors.Join(err, os.MkdirAll(v.layer(i, "work"), 0o700), os.Mkdir(v.layer(i, "merged"), 0o700), mkdirLike(v.layer(i, "upper"), dir))
	}
	return err
}

// mkdirLike makes a folder with the mode of another, since the upper of two
// layered folders gives its mode to both.
func mkdirLike(dir, model string) error {
	mode := fs.FileMode(0o755)
	if info, err := os.Stat(model); err == nil {
		mode = info.Mode() | 0o700
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return os.Chmod(dir, mode)
}

func (v *View) mkdirs(dir string) error {
	if dir == "." {
		return nil
	}
	return errors.Join(v.mkdirs(filepath.Dir(dir)), mkdirLike(filepath.Join(v.top(), dir), filepath.Join(v.sandbox.Project, dir)))
}

// put writes one file into the view, with a time that no cache has seen.
func (v *View) put(file string, content []byte) error {
	path, mode, had := filepath.Join(v.top(), file), ModeFor(content), time.Time{}
	if info, err := os.Stat(filepath.Join(v.sandbox.Project, file)); err == nil {
		mode, had = info.Mode(), info.ModTime()
	}
	if err := errors.Join(v.mkdirs(filepath.Dir(file)), os.RemoveAll(path)); err != nil {
		return err
	}
	switch {
	case content != nil:
		return errors.Join(os.WriteFile(path, content, mode), os.Chtimes(path, time.Time{}, Later(had)))
	case v.sandbox.Kind == Overlay:
		// An overlay hides a name whose upper entry is the device 0:0.
		return syscall.Mknod(path, syscall.S_IFCHR, 0)
	}
	return nil
}

// ModeFor returns the mode of a new file: a script may be run.
func ModeFor(content []byte) fs.FileMode {
	if bytes.HasPrefix(content, []byte("#!")) {
		return 0o755
	}
	return 0o644
}

// Later returns the time for a file that is written now and had that time
// before. It lies in a later whole second, since some caches see no finer.
func Later(had time.Time) time.Time {
	next, now := had.Truncate(time.Second).Add(time.Second), time.Now()
	if next.After(now) {
		return next
	}
	return now
}
