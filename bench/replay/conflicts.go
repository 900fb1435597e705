package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/merge"
)

// replayConflicts makes each of the newest merges again, and gives darn the first
// source file that git leaves in conflict. The command only looks for markers.
func (c clone) replayConflicts(count int) {
	for _, commit := range lines(c.git("log", "--merges", "--format=%H", "origin/HEAD")) {
		if _, clean := c.run(time.Minute, "git", "merge-tree", "--write-tree", commit+"^1", commit+"^2"); clean {
			continue
		}
		c.checkOut(commit + "^1")
		c.git("-c", "user.name=darn", "-c", "user.email=darn@example.com", "merge", "--no-commit", commit+"^2")
		files := lines(c.git("diff", "--name-only", "--diff-filter=U"))
		at := slices.IndexFunc(files, func(file string) bool {
			return all.Packs.For(file) != nil && merge.Conflicts(c.disk().Read(file)) != nil
		})
		if at < 0 {
			continue
		}
		file := files[at]
		before := c.disk().Read(file)
		out, _ := c.fix("! grep -q '^<<<<<<<' "+shell.Join(file), "--strategies=change")
		after := c.disk().Read(file)
		switch base := string(bytes.TrimSpace(c.git("merge-base", commit+"^1", commit+"^2"))); {
		case bytes.Equal(before, after):
			var result app.Result
			_ = json.Unmarshal(out, &result) // an empty one gives no reason
			report(commit, "left", fmt.Sprint(file, " | ",
				slices.DeleteFunc(result.NeedsPerson, func(n app.Note) bool { return n.File != file })))
		default:
			lost := slices.Concat(lostWords(c.at(base, file), c.at(commit+"^1", file), after),
				lostWords(c.at(base, file), c.at(commit+"^2", file), after))
			committed := c.at(commit, file)
			same := slices.Equal(slices.Sorted(strings.Lines(tokens(string(after)))),
				slices.Sorted(strings.Lines(tokens(string(committed)))))
			report(commit, "merged", fmt.Sprintf("%s | the tokens of the real merge: %t | lost: %q", file, same, lost))
		}
		if count--; count == 0 {
			return
		}
	}
}

// lostWords returns the words that one side has added and the merge lacks.
func lostWords(base, side, merged []byte) (lost []string) {
	for _, h := range (patch.Change{Old: base, New: side}).Edits() {
		for _, w := range word.FindAllString(h.Text, -1) {
			if !strings.Contains(string(base[h.Start:h.End]), w) && !bytes.Contains(merged, []byte(w)) {
				lost = append(lost, w)
			}
		}
	}
	return lost
}
