// Package workspace is the project as it really is on disk. No other package
// writes it.
package workspace

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Workspace is a project, and the folder where darn keeps its state.
type Workspace struct {
	Root   string // absolute, without links
	Dir    string // the folder in which darn was started, relative to Root
	GitDir string // git's common folder, or "" for a plain folder
	Home   string
	// Identity tells the root folder from every other, its copies too, and outlasts a rename. It is "" where the system has none.
	Identity string
	// Foreign is true if there is a repository, and git refuses it as another user's. The project is then a plain folder.
	Foreign bool
}

// Home returns darn's own folder: the one that is named, $DARN_HOME, or "darn" in the user's state folder.
func Home(named string) (string, error) {
	if named = cmp.Or(named, os.Getenv("DARN_HOME")); named != "" {
		return filepath.Abs(named)
	}
	if state := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(state) {
		return filepath.Join(state, "darn"), nil
	}
	user, err := os.UserHomeDir()
	return filepath.Join(user, ".local", "state", "darn"), err
}

// Find returns the git work tree around a folder, or else the folder itself.
func Find(ctx context.Context, dir, home string) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: dir, Dir: ".", Home: home}
	out, err := w.git(ctx, nil, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir")
	if paths := strings.Split(string(out), "\n"); err == nil && len(paths) == 3 {
		w.Root, w.GitDir = paths[0], paths[1]
	}
	// The name of the setting is in the message in every language.
	w.Foreign = err != nil && strings.Contains(err.Error(), "safe.directory")
	w.Identity = identity(w.Root)
	w.Dir, err = filepath.Rel(w.Root, dir)
	return w, errors.Join(err, ctx.Err())
}

// ErrForeign says what Foreign means, and its cure.
var ErrForeign = errors.New("git refuses the repository, since another user owns it: run darn as its owner, " +
	"or trust it with git config --global --add safe.directory FOLDER")

func (w *Workspace) git(ctx context.Context, input []byte, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	// Without the variable, even a diff would refresh the user's index.
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.Env = w.Root, bytes.NewReader(input), &stderr, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(stderr.Bytes()))
	}
	return out, nil
}

// RunDir returns the folder of a run's own files.
func (w *Workspace) RunDir(run string) string { return filepath.Join(w.Home, "runs", run) }

// state returns the path of one of this project's files in darn's own folder.
func (w *Workspace) state(extension string) string {
	return filepath.Join(w.Home, "projects", fmt.Sprintf("%.8x%s", sha256.Sum256([]byte(w.Root)), extension))
}
