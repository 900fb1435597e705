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

// Snapshot keeps the files as they are before the changes, and returns the name of each one's snapshot: a commit under
// refs/darn/ for a file that git keeps as it is, and for any other a folder of darn's own.
func (w *Workspace) Snapshot(ctx context.Context, run string, changes []patch.Change) (names map[string]string, err error) {
	dir, tracked := filepath.Join(w.RunDir(run), "snapshot"), w.tracked(ctx, changes)
	var inGit []patch.Change
	names = map[string]string{}
	for _, c := range changes {
		path := filepath.Join(dir, c.File)
		switch names[c.File] = dir; {
		case c.Old == nil:
		case tracked[c.File]:
			inGit = append(inGit, c)
		default:
			err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, c.Old, 0o600))
		}
	}
	if err != nil || len(inGit) == 0 {
		return names, err
	}
	commit, err := w.commit(ctx, run, inGit)
	for _, c := range inGit {
		names[c.File] = commit
	}
	return names, err
}

// tracked returns the files whose content "git commit -a" would store as it is. Nothing else may enter git's objects, from where
// a mirror sends it on: not what is untracked or ignored, has local edits that git is told to skip, or is encrypted by a filter.
func (w *Workspace) tracked(ctx context.Context, changes []patch.Change) map[string]bool {
	if w.GitDir == "" {
		return nil
	}
	paths := []string{"--"}
	for _, c := range changes {
		paths = append(paths, ":(literal,attr:!filter)"+c.File)
	}
	listed, err := w.git(ctx, nil, slices.Concat([]string{"ls-files", "-z", "-v"}, paths)...)
	ignored, again := w.git(ctx, nil, slices.Concat([]string{"ls-files", "-z", "--cached", "--ignored", "--exclude-standard"}, paths)...)
	if err != nil || again != nil {
		return nil
	}
	files := map[string]bool{}
	for entry := range strings.SplitSeq(string(listed), "\x00") {
		tag, file, _ := strings.Cut(entry, " ")
		files[file] = tag == "H" || tag == "M"
	}
	for file := range strings.SplitSeq(string(ignored), "\x00") {
		delete(files, file)
	}
	return files
}

func (w *Workspace) commit(ctx context.Context, run string, changes []patch.Change) (string, error) {
	// fast-import needs no index, runs no filter and signs nothing.
	message := "Files before darn's run " + run
	stream := fmt.Appendf(nil, "commit refs/darn/%s\nmark :1\ncommitter darn <darn@localhost> now\ndata %d\n%s\n",
		run, len(message), message)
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
