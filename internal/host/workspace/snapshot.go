package workspace

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
)

var quoteForGit = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace

// Snapshot keeps the files as they are before the changes, and returns the
// snapshot's name: a commit under refs/darn/, or for a plain folder a path.
func (w *Workspace) Snapshot(ctx context.Context, run string, changes []patch.Change) (string, error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c patch.Change) bool { return c.Old == nil })
	if w.GitDir == "" {
		dir := filepath.Join(w.RunDir(run), "snapshot")
		var err error
		for _, c := range changes {
			path := filepath.Join(dir, c.File)
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, c.Old, 0o600))
		}
		return dir, err
	}
	// fast-import needs no index, runs no filter and signs nothing.
	message := "Files before darn's run " + run
	stream := fmt.Appendf(nil, "commit refs/darn/%s\nmark :1\ncommitter darn <darn@localhost> now\ndata %d\n%s\n", run, len(message), message)
	for _, c := range changes {
		mode := "100644"
		if info, err := os.Stat(filepath.Join(w.Root, c.File)); err == nil && info.Mode()&0o100 != 0 {
			mode = "100755"
		}
		stream = fmt.Appendf(stream, "M %s inline \"%s\"\ndata %d\n%s\n", mode, quoteForGit(c.File), len(c.Old), c.Old)
	}
	commit, err := w.git(ctx, append(stream, "\nget-mark :1\n"...), "fast-import", "--quiet", "--force", "--date-format=now")
	return string(bytes.TrimSpace(commit)), err
}

// Forget removes a run's folder and its snapshot.
func (w *Workspace) Forget(ctx context.Context, run string) error {
	var err error
	if w.GitDir != "" {
		_, err = w.git(ctx, nil, "update-ref", "-d", "refs/darn/"+run)
	}
	return errors.Join(err, os.RemoveAll(w.RunDir(run)))
}
