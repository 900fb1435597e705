package workspace

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
)

// Limits on the history that is read.
const (
	MaxCommits = 2000
	maxHistory = 512 << 20 // bytes of files
)

// A Commit is what one commit changed against its first parent.
type Commit struct {
	Hash, Subject string
	Changes       []patch.Change
}

// Commits returns up to most of the commits that lead to HEAD along first parents, the oldest first. It stops
// before a revision, if one is given, and before the root. Links, submodules and files over source.MaxFileSize are left out.
func (w *Workspace) Commits(ctx context.Context, since string, most int) ([]Commit, error) {
	args := []string{
		"rev-list", "--first-parent", "--min-parents=1", "--reverse", "--no-commit-header", "--format=%H %P%x00%s",
		"--max-count=" + strconv.Itoa(most), "--end-of-options", "HEAD",
	}
	if since != "" {
		args = append(args, "^"+since)
	}
	out, err := w.git(ctx, nil, append(args, "--")...)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	var commits []Commit
	var pairs []byte
	for line := range strings.Lines(string(out)) {
		hashes, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
		both := strings.Fields(hashes)[:2]
		commits, pairs = append(commits, Commit{Hash: both[0], Subject: subject}), fmt.Appendln(pairs, both[0], both[1])
	}
	// Each commit's hash is followed by ":old-mode new-mode old-hash new-hash status" and a path, for each file.
	if out, err = w.git(ctx, pairs, "diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames"); err != nil {
		return nil, err
	}
	type entry struct {
		commit         int
		file, old, new string
	}
	var entries []entry
	var hashes []string
	for fields, at := strings.Split(string(out), "\x00"), -1; len(fields) > 1; fields = fields[1:] {
		words := strings.Fields(fields[0])
		if !strings.HasPrefix(fields[0], ":") {
			at++
			continue
		}
		if fields = fields[1:]; !strings.HasPrefix(words[0], ":1") || strings.HasPrefix(words[0], ":10") {
			if words[1] < "12" && w.ordinary(fields[0]) && !source.Protected(fields[0]) {
				entries, hashes = append(entries, entry{at, fields[0], words[2], words[3]}), append(hashes, words[2], words[3])
			}
		}
	}
	blobs, err := w.blobs(ctx, hashes)
	for _, e := range entries {
		old, hasOld := blobs[e.old]
		if now, hasNew := blobs[e.new]; hasOld && hasNew && !source.Same(old, now) {
			commits[e.commit].Changes = append(commits[e.commit].Changes, patch.Change{File: e.file, Old: old, New: now})
		}
	}
	return commits, err
}

// blobs returns the content of objects that are not too large. The hash of zeros has nil.
func (w *Workspace) blobs(ctx context.Context, hashes []string) (map[string][]byte, error) {
	slices.Sort(hashes)
	out, err := w.git(ctx, []byte(strings.Join(slices.Compact(hashes), "\n")), "cat-file", "--batch-check=%(objectname) %(objectsize)")
	if err != nil {
		return nil, err
	}
	blobs, sizes, total := map[string][]byte{}, map[string]int{}, 0
	var wanted []string
	for line := range strings.Lines(string(out)) {
		hash, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		if n, err := strconv.Atoi(size); err == nil && n <= source.MaxFileSize {
			wanted, sizes[hash], total = append(wanted, hash), n, total+n
		} else if strings.Trim(hash, "0") == "" {
			blobs[hash] = nil
		}
	}
	if total > maxHistory {
		return nil, fmt.Errorf("these commits change more than %d MiB", maxHistory>>20)
	}
	if out, err = w.git(ctx, []byte(strings.Join(wanted, "\n")), "cat-file", "--batch=%(objectname)"); err != nil {
		return nil, err
	}
	for _, hash := range wanted {
		_, out, _ = bytes.Cut(out, []byte("\n"))
		blobs[hash], out = out[:sizes[hash]:sizes[hash]], out[sizes[hash]+1:]
	}
	return blobs, nil
}

// maxLookBack is how many of a file's commits are searched for a change.
const maxLookBack = 100

// Committed returns the commit that brought a change into HEAD after it was made, or "". One that only mends
// uncommitted work gives a text that an older commit has too.
func (w *Workspace) Committed(ctx context.Context, c patch.Change, made time.Time) (commit string) {
	if w.GitDir == "" {
		return ""
	}
	for line := range strings.Lines(w.word(ctx, "--literal-pathspecs", "rev-list", "--timestamp", "--max-count="+
		strconv.Itoa(maxLookBack), "HEAD", "--", c.File)) {
		stamp, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		content, _ := w.git(ctx, nil, "cat-file", "--filters", hash+":"+c.File) // it may not be there
		if back, ok := c.Revert(content); !ok || source.Same(back.New, content) || content == nil && c.New != nil {
			break
		}
		if seconds, _ := strconv.ParseInt(stamp, 10, 64); seconds < made.Unix() {
			return ""
		}
		commit = hash
	}
	return commit
}
