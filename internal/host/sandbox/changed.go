package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/base/source"
)

// Changed returns the content of each file that a command may have written in
// the view, and nil for each of the known files that it deleted. It does not
// look into the folders that are to be skipped.
func (v *View) Changed(known []string, skip func(file string) bool) map[string][]byte {
	files := map[string][]byte{}
	// A folder that cannot be read has no files to offer: the walk goes on.
	_ = fs.WalkDir(os.DirFS(v.top()), ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || file == ".":
		case skip(file) && entry.IsDir():
			return fs.SkipDir
		case entry.Type().IsRegular() && !skip(file) && !v.copied(file, entry):
			if info, err := entry.Info(); err == nil && info.Size() <= source.MaxFileSize {
				files[file], _ = os.ReadFile(filepath.Join(v.top(), file))
			}
		}
		return nil
	})
	for _, file := range known {
		if v.deleted(file) && !slices.Contains(daemonFiles, filepath.Base(file)) {
			files[file] = nil
		}
	}
	return files
}

// copied reports whether a file is still the copy that was made of the project's.
func (v *View) copied(file string, entry fs.DirEntry) bool {
	original, err := os.Lstat(filepath.Join(v.sandbox.Project, file))
	now, _ := entry.Info()
	return err == nil && now != nil && v.replaced[file].IsZero() && v.sandbox.Kind != Overlay && original.ModTime().Equal(now.ModTime())
}

// deleted reports whether the view lacks a file. A layer hides it with a device
// in its place or in that of a folder above it, or with an opaque folder.
func (v *View) deleted(file string) bool {
	for name := file; name != "."; name = filepath.Dir(name) {
		path := filepath.Join(v.top(), name)
		switch info, err := os.Lstat(path); {
		case err != nil && v.sandbox.Kind != Overlay:
			return true
		case err != nil:
		case info.Mode()&fs.ModeCharDevice != 0 || name != file && opaque(path):
			return true
		case name == file:
			return false
		}
	}
	return false
}
