package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/source"
)

// maxMarked is the most bytes of uncommitted files that a mark holds.
const maxMarked = 32 << 20

// A Mark is the work tree as it was at some time. What is not committed is in the mark itself, and never in git's objects.
type Mark struct {
	Root string    `json:"root"`
	Time time.Time `json:"time"`
	// Revision is HEAD's commit, or the empty tree where there was none.
	Revision string `json:"revision"`
	// Files holds each file that differed from the revision: nil for one that was deleted.
	Files map[string][]byte `json:"files"`
	// Unread lists the largest of those, if they did not all fit. They count as unchanged.
	Unread []string `json:"unread,omitempty"`
}

// Head returns HEAD's commit, or "" if there is none yet.
func (w *Workspace) Head(ctx context.Context) string {
	return w.word(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
}

func (w *Workspace) emptyTree(ctx context.Context) string {
	return w.word(ctx, "hash-object", "-t", "tree", "--stdin")
}

// Mark returns the work tree as it is now.
func (w *Workspace) Mark(ctx context.Context) (Mark, error) {
	m := Mark{Root: w.Root, Time: time.Now(), Revision: cmp.Or(w.Head(ctx), w.emptyTree(ctx)), Files: map[string][]byte{}}
	committed, err := w.At(ctx, m.Revision)
	sizes := map[string]int64{}
	for file := range committed {
		if info, err := os.Stat(filepath.Join(w.Root, file)); err == nil {
			sizes[file] = info.Size()
		}
	}
	disk, total := source.Open(w.Root), int64(0)
	bySize := func(a, b string) int { return cmp.Or(cmp.Compare(sizes[a], sizes[b]), cmp.Compare(a, b)) }
	for _, file := range slices.SortedFunc(maps.Keys(committed), bySize) {
		if total+sizes[file] > maxMarked {
			m.Unread = append(m.Unread, file)
		} else if content := disk.Read(file); !source.Same(content, committed[file]) {
			m.Files[file], total = content, total+sizes[file]
		}
	}
	return m, err
}

// Since returns what each file that may have changed since a mark was then, as At does, and the revision that this rests on.
//
// Commits that are older than the mark are no work of whoever came after it. Where a pull, a merge or a
// switch of branch has brought some, the newest of them takes the place of the mark's revision.
func (w *Workspace) Since(ctx context.Context, m Mark) (revision string, files map[string][]byte, err error) {
	older := []string{"rev-list", "--max-count=1", fmt.Sprintf("--min-age=%d", m.Time.Unix()-1), "HEAD"}
	if m.Root != w.Root {
		m.Files, m.Unread = nil, nil
	} else if !w.switchedFrom(ctx, m.Revision) {
		older = append(older, "^"+m.Revision)
	}
	revision = cmp.Or(w.word(ctx, append(older, "--")...), m.Revision)
	if files, err = w.At(ctx, revision); err != nil {
		return "", nil, err
	}
	maps.Copy(files, m.Files)
	for _, file := range m.Unread {
		delete(files, file)
	}
	return revision, files, nil
}

// switchedFrom reports whether HEAD has left a commit that a branch still has. After an amend or a reset, none has.
func (w *Workspace) switchedFrom(ctx context.Context, commit string) bool {
	return w.word(ctx, "merge-base", "HEAD", commit) != commit && w.word(ctx, "for-each-ref", "--contains", commit, "refs/heads") != ""
}

// Staged returns the tree that git would commit now.
func (w *Workspace) Staged(ctx context.Context) (string, error) {
	out, err := w.git(ctx, nil, "write-tree")
	return strings.TrimSpace(string(out)), err
}

// HeadTree returns the tree of HEAD's commit, or "" if there is none yet.
func (w *Workspace) HeadTree(ctx context.Context) string {
	return w.word(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{tree}")
}

// Merging reports whether the next commit concludes a merge.
func (w *Workspace) Merging(ctx context.Context) bool {
	return w.word(ctx, "rev-parse", "--verify", "--quiet", "MERGE_HEAD") != ""
}
