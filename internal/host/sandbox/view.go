package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/darn/darn/internal/base/source"
)

// A View is the project with some files replaced, and a place to run commands.
type View struct {
	// Isolated keeps its commands from the network, and from every socket but their own.
	Isolated bool

	sandbox  *Sandbox
	dir      string
	opened   time.Time
	files    map[string][]byte
	replaced map[string]time.Time // the files that darn has written or deleted, and the time that it gave each
	builder  *View                // the kept view whose products lie under this one, or nil
}

func (s *Sandbox) newView() *View {
	dir := filepath.Join(s.scratch.dir, strconv.FormatInt(s.views.Add(1), 10))
	return &View{sandbox: s, dir: dir, opened: time.Now(), replaced: map[string]time.Time{}}
}

// View returns a fresh view in which files, by their paths in the project, have
// the given content. Nil content deletes a file. Under a writable path the real files show.
// The caller must close the view.
func (s *Sandbox) View(ctx context.Context, files map[string][]byte) (*View, error) {
	return s.viewOn(ctx, nil, files)
}

func (s *Sandbox) viewOn(ctx context.Context, builder *View, files map[string][]byte) (*View, error) {
	v := s.newView()
	v.files, v.builder = files, builder
	err := v.makeFolders()
	if err == nil && s.Kind != Overlay {
		err = s.mirror(ctx)
	}
	// A file that gives way to a folder of its name is deleted first.
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if err == nil {
			err = v.put(file, files[file])
		}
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
		err = errors.Join(err, os.MkdirAll(v.layer(i, "work"), 0o700), os.Mkdir(v.layer(i, "merged"), 0o700))
		err = errors.Join(err, mkdirLike(v.layer(i, "upper"), dir))
	}
	return err
}

// mkdirLike makes a folder with the mode of another, since the upper of two layered folders gives its mode to both.
// It replaces whatever else has the name, so that a path made by it has no link.
func mkdirLike(dir, model string) error {
	mode := fs.FileMode(0o755)
	if info, err := os.Lstat(model); err == nil && info.IsDir() {
		mode = info.Mode() | 0o700
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
		if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
			return err
		}
	}
	return os.Chmod(dir, mode)
}

func (v *View) mkdirs(dir string) error {
	if dir == "." {
		return nil
	}
	if err := v.mkdirs(filepath.Dir(dir)); err != nil {
		return err
	}
	return mkdirLike(filepath.Join(v.top(), dir), filepath.Join(v.sandbox.Project, dir))
}

// put writes one file into the view, with a time that no cache but the builder's has seen. It follows no link.
func (v *View) put(file string, content []byte) error {
	original := filepath.Join(v.sandbox.Project, file)
	if !filepath.IsLocal(file) || original == v.sandbox.Project {
		return fmt.Errorf("%q is not a file in the project", file)
	}
	file = filepath.Clean(file)
	if v.sandbox.writable(original) || content == nil && v.underFile(file) {
		return nil
	}
	mode, had := source.ModeFor(content), time.Time{}
	if info, err := os.Stat(original); err == nil && info.Mode().IsRegular() {
		mode, had = info.Mode().Perm(), info.ModTime()
	}
	root, err := os.OpenRoot(v.top())
	if err != nil {
		return err
	}
	defer root.Close()
	if err := errors.Join(v.mkdirs(filepath.Dir(file)), root.RemoveAll(file)); err != nil {
		return err
	}
	if v.replaced[file] = source.Later(had); v.builder != nil {
		v.replaced[file] = v.builder.replaced[file]
	}
	switch {
	case content != nil:
		return errors.Join(root.WriteFile(file, content, mode), root.Chtimes(file, time.Time{}, v.replaced[file]))
	case v.sandbox.Kind == Overlay:
		// An overlay hides a name whose upper entry is the device 0:0.
		return syscall.Mknod(filepath.Join(v.top(), file), syscall.S_IFCHR, 0)
	}
	return nil
}

// underFile reports whether one of a file's folders has been replaced, so that the file is gone already.
func (v *View) underFile(file string) bool {
	dir := filepath.Dir(file)
	return dir != "." && (!v.replaced[dir].IsZero() || v.underFile(dir))
}
