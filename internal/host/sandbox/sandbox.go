// Package sandbox runs commands in scratch views of a project. Whatever they
// write is thrown away. No other package runs a user's command.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// The kinds of view, the best first.
const (
	// Overlay mounts a copy-on-write layer over the project's own path.
	Overlay = "overlay"
	// Bind mounts a copy over the project's own path.
	Bind = "bind"
	// Copy runs in a copy elsewhere, confined by Landlock where there is one.
	Copy = "copy"
)

// Options says what a sandbox shows and allows.
type Options struct {
	Project  string   // an absolute path without links
	Origin   string   // the folder of which Project is a replica, if it is. Where commands and variables name that, they get Project
	GitDir   string   // git's common folder, if there is one
	Writable []string // absolute paths that the command may really write
	Offline  bool
	// NoIsolation makes an isolated view like any other.
	NoIsolation bool
	Kind        string     // "" for the best that works
	Guest       *Guest     // nil for the user's own command
	Packs       lang.Packs // the languages whose caches it covers
}

// A Sandbox makes views of one project, one at a time unless SideBySide says otherwise.
type Sandbox struct {
	Options
	// Seal, while it is set, holds each command that listens.
	Seal *Seal
	// Obstacle is set if views are copies on Linux, and that was not asked for.
	Obstacle *Obstacle

	scratch *scratch
	views   atomic.Int64

	layers   []string // the folders that get a throw-away layer; the project is last
	premount bool     // bubblewrap cannot mount overlays itself
	frozen   string   // the folder of the baseline's layers, or ""

	mutex sync.Mutex // for kept, while views are side by side
	kept  []*View
}

// ErrUnavailable means that the sandbox that was asked for cannot be had here.
var ErrUnavailable = errors.New("sandbox unavailable")

// Open finds the best kind of view that works, by mounting it.
func Open(ctx context.Context, o Options) (*Sandbox, error) {
	scratch, err := newScratch(append(shielded(o), o.Project))
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Options: o, scratch: scratch}
	if err := s.choose(ctx); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Sandbox) choose(ctx context.Context) error {
	wanted := s.Kind
	_, err := exec.LookPath("bwrap")
	for _, way := range []struct {
		kind     string
		premount bool
	}{{Overlay, false}, {Overlay, true}, {Bind, false}} {
		if errors.Is(err, exec.ErrNotFound) || wanted != "" && wanted != way.kind {
			continue
		}
		s.Kind, s.premount = way.kind, way.premount
		if err = s.probe(ctx); err == nil {
			return nil
		}
	}
	if s.Kind = Copy; wanted == "" {
		s.Obstacle = obstacleOf(err)
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case wanted != "" && wanted != Copy:
		return fmt.Errorf("%w: a view of the kind %q cannot be mounted: %w", ErrUnavailable, wanted, err)
	case s.Offline && s.probe(ctx) != nil:
		return fmt.Errorf("%w: --offline needs bubblewrap, seccomp or sandbox-exec", ErrUnavailable)
	}
	return nil
}

// probe runs a command that does nothing in an empty view of the present kind.
func (s *Sandbox) probe(ctx context.Context) error {
	v := s.newView()
	defer v.Close()
	if s.Kind == Overlay {
		var err error
		if s.layers, err = layered(s.Options, s.scratch.dir); err != nil {
			return err
		}
	}
	if err := v.makeFolders(); err != nil {
		return err
	}
	var out bytes.Buffer
	outcome, err := v.Run(ctx, Command{Argv: []string{"true"}, Stderr: &out, Limit: time.Minute})
	if err == nil && outcome.Exit != 0 {
		err = fmt.Errorf("exit status %d: %s", outcome.Exit, &out)
	}
	return err
}

// Describe says, for a person, how commands are kept from the user's files.
func (s *Sandbox) Describe() string {
	switch {
	case s.Kind == Overlay:
		return "bubblewrap, with a throw-away layer over the project"
	case s.Kind == Bind:
		return "bubblewrap, with a copy mounted over the project"
	case landlockVersion() > 0:
		return "a copy of the project, confined by Landlock"
	}
	return "a copy of the project; writes outside it are not confined"
}

// Confines reports whether a command's writes are kept inside its view.
func (s *Sandbox) Confines() bool { return s.Kind != Copy || landlockVersion() > 0 }

// An overlay cannot rename a folder of a lower layer (EXDEV), nor copy up what
// belongs to an unmapped group (EOVERFLOW).
var overlayFault = regexp.MustCompile(`(?i)EXDEV|cross-device link|EOVERFLOW|too large for defined data type`)

// Degrade switches to copies if the output shows a fault that may be the
// overlay's own, and reports whether it did.
func (s *Sandbox) Degrade(output string) bool {
	if s.Kind != Overlay || !overlayFault.MatchString(output) {
		return false
	}
	s.Kind, s.premount = Bind, false
	s.Thaw()
	return true
}

// SideBySide reports whether isolated views share nothing, so that several may be open at once.
func (s *Sandbox) SideBySide() bool {
	return s.Kind == Overlay && !s.NoIsolation && len(s.Writable) == 0
}

// writable reports whether a path is, or lies under, one that commands really write.
func (s *Sandbox) writable(path string) bool {
	return slices.ContainsFunc(s.Writable, func(dir string) bool { return within(path, dir) })
}

// OwnsGit reports whether all that git writes in a view is thrown away.
func (s *Sandbox) OwnsGit() bool {
	inProject := filepath.Join(s.Project, ".git")
	info, err := os.Lstat(inProject)
	copied := err == nil && info.IsDir()
	return (copied || s.Kind == Overlay) && !s.writable(inProject) && !s.writable(s.GitDir) && !holds(inProject, s.Writable)
}

// Close removes all that the sandbox wrote.
func (s *Sandbox) Close() { s.scratch.close() }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
