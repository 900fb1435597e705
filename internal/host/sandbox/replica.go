package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// A Replica is a copy of a project with all that is installed in it. Other packages can be installed there, and it can have
// views of its own.
type Replica struct {
	Root    string
	scratch *scratch
}

// Replicate copies the sandbox's project. The caller must close the replica.
func (s *Sandbox) Replicate(ctx context.Context) (*Replica, error) {
	scratch, err := newScratch(append(shielded(s.Options), s.Project))
	if err != nil {
		return nil, err
	}
	// Tools name a project after its folder.
	r := &Replica{Root: filepath.Join(scratch.dir, "replica", filepath.Base(s.Project)), scratch: scratch}
	if err := r.fill(ctx, s); err != nil {
		r.Close()
		return nil, fmt.Errorf("the project could not be copied: %w", err)
	}
	return r, nil
}

func (r *Replica) fill(ctx context.Context, s *Sandbox) error {
	entries, err := os.ReadDir(s.Project)
	if err = errors.Join(err, os.MkdirAll(r.Root, 0o700)); err != nil {
		return err
	}
	args := []string{"-a", "--"}
	for _, entry := range entries {
		if entry.Name() == ".git" && entry.IsDir() {
			err = os.WriteFile(filepath.Join(r.Root, ".git"), []byte("gitdir: "+filepath.Join(s.Project, ".git")+"\n"), 0o600)
		} else {
			args = append(args, filepath.Join(s.Project, entry.Name()))
		}
	}
	if out, failed := exec.CommandContext(ctx, "cp", append(args, r.Root)...).CombinedOutput(); failed != nil || err != nil {
		return fmt.Errorf("%w: %.300s", errors.Join(failed, err), out)
	}
	for _, pattern := range s.caches(func(c lang.Caches) []string { return c.Absolute }) {
		for _, above := range []string{"", "*", "*/*"} {
			files, _ := filepath.Glob(filepath.Join(r.Root, above, pattern)) // the patterns are sound
			for _, file := range files {
				err = errors.Join(err, relocateIn(file, s.Project, r.Root))
			}
		}
	}
	return err
}

// relocateIn makes a small text file name the copy where it named the project.
func relocateIn(file, from, to string) error {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return err
	}
	text, err := os.ReadFile(file)
	if err != nil || bytes.IndexByte(text, 0) >= 0 || !bytes.Contains(text, []byte(from)) {
		return err
	}
	return os.WriteFile(file, bytes.ReplaceAll(text, []byte(from), []byte(to)), info.Mode())
}

// Write changes the replica's files. Nil content deletes one.
func (r *Replica) Write(files map[string][]byte) error {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for file, content := range files {
		if content == nil {
			err = errors.Join(err, root.RemoveAll(file))
		} else {
			err = errors.Join(err, root.MkdirAll(filepath.Dir(file), 0o755), root.WriteFile(file, content, source.ModeFor(content)))
		}
	}
	return err
}

// Installer returns the options of a sandbox in which a package manager really writes the replica, and the folders into
// which toolchains download. It gets none of the user's secrets, since it runs the scripts of packages.
func (r *Replica) Installer(o Options) Options {
	o.Project, o.Writable, o.Guest = r.Root, []string{r.Root}, cmp.Or(o.Guest, &Guest{})
	for _, pack := range o.Packs {
		if pack.Ecosystem.Caches.Downloads == nil {
			continue
		}
		for _, dir := range pack.Ecosystem.Caches.Downloads(source.Open(r.Root)) {
			if os.MkdirAll(dir, 0o755) == nil {
				o.Writable = append(o.Writable, realPath(dir))
			}
		}
	}
	return o
}

// Close removes the replica.
func (r *Replica) Close() { r.scratch.close() }
