package sandbox

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// copyDir returns the folder of the copy. It is the same for each view, which
// keeps the caches warm that are keyed by path.
// A project that may really be written is not copied.
func (s *Sandbox) copyDir() string {
	if slices.Contains(s.Writable, s.Project) {
		return s.Project
	}
	return filepath.Join(s.scratch.dir, "copy", filepath.Base(s.Project))
}

// mirror makes the copy equal to the project again, whatever the last view did.
func (s *Sandbox) mirror(ctx context.Context) error {
	if s.copyDir() == s.Project {
		return nil
	}
	return s.mirrorDir(ctx, s.Project, s.copyDir())
}

func (s *Sandbox) mirrorDir(ctx context.Context, from, to string) error {
	if err := errors.Join(ctx.Err(), mkdirLike(to, from)); err != nil {
		return err
	}
	// A folder that the user cannot read is as empty to the command.
	entries, _ := os.ReadDir(from)
	stale, _ := os.ReadDir(to)
	for _, old := range stale {
		i, found := slices.BinarySearchFunc(entries, old, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
		if !found || !alike(entries[i], old) {
			Remove(filepath.Join(to, old.Name()))
		}
	}
	for _, entry := range entries {
		source, target := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())
		var err error
		switch {
		case s.Kind == Copy && slices.Contains(s.Writable, source):
			Remove(target)
			err = os.Symlink(source, target)
		case entry.IsDir():
			err = s.mirrorDir(ctx, source, target)
		case exists(target):
		case entry.Type().IsRegular():
			err = s.copyFile(source, target)
		case entry.Type() == fs.ModeSymlink:
			err = os.Symlink(s.linkTarget(source), target)
		case entry.Type() == fs.ModeSocket && s.Kind == Copy:
			err = os.Symlink(source, target)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// alike reports whether an entry of the copy can stay.
func alike(original, copied fs.DirEntry) bool {
	if original.IsDir() || copied.IsDir() {
		return original.IsDir() && copied.IsDir()
	}
	a, errA := original.Info()
	b, errB := copied.Info()
	return errA == nil && errB == nil && a.Mode().IsRegular() && a.Mode() == b.Mode() && a.Size() == b.Size() &&
		a.ModTime().Equal(b.ModTime())
}

// linkTarget returns where a link's copy must point: at the copy of what is in
// the project, and at the real thing outside it.
func (s *Sandbox) linkTarget(link string) string {
	target, _ := os.Readlink(link)
	if s.Kind != Copy {
		return target
	}
	if filepath.IsAbs(target) {
		return s.relocate(target)
	}
	if full := filepath.Join(filepath.Dir(link), target); !within(full, s.Project) {
		return full
	}
	return target
}

// anchored matches the files in which tools record the project's own path:
// editable installs, a virtual environment's scripts, and CMake's build files.
var anchored = regexp.MustCompile(`(\.pth|\.egg-link|/__editable__[^/]*\.py|/CMakeCache\.txt|/CTestTestfile\.cmake|/build\.ninja|` +
	`/CMakeFiles/.*\.(make|cmake|txt|d)|/Makefile2?|venv/bin/[^/.]*)$`)

func (s *Sandbox) copyFile(from, to string) error {
	in, err := os.Open(from)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	var content io.Reader = in
	if s.Kind == Copy && info.Size() < 1<<20 && anchored.MatchString(from) {
		text, err := io.ReadAll(in)
		if err != nil {
			return err
		}
		content = bytes.NewReader([]byte(s.relocate(string(text))))
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	return errors.Join(err, out.Chmod(info.Mode()), out.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// relocate points each mention of the project's path in a text at the copy.
func (s *Sandbox) relocate(text string) string {
	if s.Origin != "" && strings.Contains(text, s.Origin) {
		text = mention(s.Origin).ReplaceAllString(text, "${1}"+strings.ReplaceAll(s.Project, "$", "$$")+"${2}")
	}
	if s.Kind != Copy || !strings.Contains(text, s.Project) {
		return text
	}
	return mention(s.Project).ReplaceAllString(text, "${1}"+strings.ReplaceAll(s.copyDir(), "$", "$$")+"${2}")
}

// mention matches a path as a whole, and not as a part of a longer name.
func mention(path string) *regexp.Regexp {
	return regexp.MustCompile(`(^|[^\w.-]|-[IL])` + regexp.QuoteMeta(path) + `($|[^\w.-])`)
}

// Strayed reports whether output names the project's real folder while the
// view is a copy elsewhere. The copy is then not what ran.
func (v *View) Strayed(output string) bool {
	return v.sandbox.Kind == Copy && mention(v.sandbox.Project).MatchString(output)
}
