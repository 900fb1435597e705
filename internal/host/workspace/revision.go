package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/source"
)

// maxChanged is the greatest number of tracked files that are read from a revision.
const maxChanged = 5000

// At returns what each file that has changed since a revision was then: nil
// for one that is new, untracked files included. Links, submodules and files
// over source.MaxFileSize are left as they are now.
func (w *Workspace) At(ctx context.Context, revision string) (map[string][]byte, error) {
	if w.Foreign {
		return nil, ErrForeign
	}
	if w.GitDir == "" {
		return nil, errors.New("the project is not in a git repository")
	}
	out, err := w.git(ctx, nil, "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return nil, err
	}
	tree := strings.TrimSpace(string(out))
	untracked, err := w.git(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for file := range strings.SplitSeq(string(untracked), "\x00") {
		if w.ordinary(file) && !source.Protected(file) {
			files[file] = nil
		}
	}
	// Each entry is ":old-mode new-mode old-hash new-hash status", then the path.
	changed, err := w.git(ctx, nil, "diff-index", "-z", "--raw", "--no-renames", "--ignore-submodules", tree)
	entries := strings.Split(string(changed), "\x00")
	if len(entries) > 2*maxChanged {
		return nil, fmt.Errorf("more than %d files have changed since", maxChanged)
	}
	for i := 0; err == nil && i+1 < len(entries); i += 2 {
		switch file := entries[i+1]; {
		case !w.ordinary(file):
		case strings.HasPrefix(entries[i], ":000000"):
			files[file] = nil
		case strings.HasPrefix(entries[i], ":100"):
			out, err = w.git(ctx, nil, "cat-file", "--filters", tree+":"+file)
			files[file] = append([]byte{}, out...)
		}
	}
	return files, err
}

// Fork returns the commit at which the present branch left the main one, or ""
// if that is HEAD or cannot be told.
func (w *Workspace) Fork(ctx context.Context) string {
	head := w.word(ctx, "rev-parse", "HEAD")
	for _, main := range []string{"origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "@{upstream}"} {
		if head == "" {
			break
		}
		if fork := w.word(ctx, "merge-base", "HEAD", main); fork == head {
			break
		} else if fork != "" {
			return fork
		}
	}
	return ""
}

// LastChange returns the latest commit that changed one of some files, or "".
func (w *Workspace) LastChange(ctx context.Context, files []string) string {
	return w.word(ctx, append([]string{"--literal-pathspecs", "rev-list", "--first-parent", "--max-count=1", "HEAD", "--"}, files...)...)
}

// Unmerged returns the files that git holds to be in conflict.
func (w *Workspace) Unmerged(ctx context.Context) []string {
	out, _ := w.git(ctx, nil, "diff", "-z", "--name-only", "--ignore-submodules", "--diff-filter=U") // a plain folder has none
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

// Ancestor returns a file as it was before the two sides of a merge changed
// it, or nil. The merge may be under way, or be the last commit.
func (w *Workspace) Ancestor(ctx context.Context, file string) []byte {
	for _, revision := range []string{":1", w.word(ctx, "merge-base", "HEAD", "MERGE_HEAD"),
		w.word(ctx, "merge-base", "HEAD^1", "HEAD^2")} {
		if out, err := w.git(ctx, nil, "cat-file", "--filters", revision+":"+file); err == nil && revision != "" {
			return out
		}
	}
	return nil
}

// word returns git's answer of one line, or "" if it has none.
func (w *Workspace) word(ctx context.Context, args ...string) string {
	out, _ := w.git(ctx, nil, args...)
	return strings.TrimSpace(string(out))
}

// ordinary reports whether a path is gone, or is a regular file that can be read.
func (w *Workspace) ordinary(file string) bool {
	info, err := os.Lstat(filepath.Join(w.Root, file))
	return err != nil || info.Mode().IsRegular() && info.Size() <= source.MaxFileSize
}
