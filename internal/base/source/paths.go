package source

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// foreign names the folders that hold other people's code or a tool's state.
var foreign = []string{
	".git", ".hg", ".svn", ".jj",
	"node_modules", "bower_components", ".yarn", ".pnpm-store",
	"site-packages", "dist-packages", ".venv", ".tox", ".nox", "__pycache__",
	"vendor", ".gradle", ".m2", "_deps", "vcpkg_installed",
}

// Protected reports whether a path leaves the project or lies in a dependency
// or in version control's own files. No patch may touch it.
func Protected(file string) bool {
	if !filepath.IsLocal(file) {
		return true
	}
	for part := range strings.SplitSeq(file, "/") {
		// A file system may ignore case.
		if slices.Contains(foreign, strings.ToLower(part)) {
			return true
		}
	}
	return false
}

// Editable reports whether a patch may write the path: it is not protected, and
// it is the file's real name, reached through no link.
func (p *Project) Editable(file string) bool {
	if Protected(file) || path.Clean(file) != file {
		return false
	}
	// A new file is judged by the nearest folder above it that exists.
	for name := filepath.Join(p.Root(), file); ; name = filepath.Dir(name) {
		if resolved, err := filepath.EvalSymlinks(name); !errors.Is(err, fs.ErrNotExist) {
			return resolved == name
		}
	}
}

// Vacant reports whether nothing stands at a path: not even a folder, a link or
// a file too large to read.
func (p *Project) Vacant(file string) bool {
	if content, ok := p.over[file]; ok {
		return content == nil
	}
	_, err := os.Lstat(filepath.Join(p.Root(), file))
	return errors.Is(err, fs.ErrNotExist)
}

// Resolve returns the real name of the project's file that a tool printed,
// absolutely or relative to the project's folder dir. The file may be
// protected. Resolve reports false if there is no such file in the project.
func (p *Project) Resolve(dir, printed string) (string, bool) {
	name := printed
	if !filepath.IsAbs(name) {
		name = filepath.Join(p.Root(), dir, name)
	}
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	file, err := filepath.Rel(p.Root(), name)
	if file = filepath.ToSlash(file); err != nil || p.Read(file) == nil {
		return "", false
	}
	return file, true
}

// Above returns the nearest folder at or above a file's own that holds a file
// of that name: "." for the root, and "" if there is none.
func (p *Project) Above(file, name string) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if p.Read(path.Join(dir, name)) != nil {
			return dir
		}
		if dir == "." || dir == "/" {
			return ""
		}
	}
}
