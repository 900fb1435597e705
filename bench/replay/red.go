package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/darn/darn/internal/app"
)

// replayRed gives darn the parent of each commit on the standard input.
func (c clone) replayRed(command, fixCommand string) {
	commits := bufio.NewScanner(os.Stdin)
	commits.Split(bufio.ScanWords)
	for commits.Scan() {
		c.replayRedCommit(commits.Text(), command, fixCommand)
	}
	check(commits.Err())
}

func (c clone) replayRedCommit(commit, command, fixCommand string) {
	if !c.setUp(commit+"^", commit) || c.passes(command) {
		report(commit, "invalid", "the setup fails, or the parent is green")
		return
	}
	start := time.Now()
	out, _ := c.fix(command, "--budget=1m")
	seconds := time.Since(start).Seconds()
	var result app.Result
	_ = json.Unmarshal(out, &result) // an empty one is reported as left
	save(commit, "json", out)
	save(commit, "darn.diff", []byte(result.Diff))
	save(commit, "author.diff", c.git("show", "--format=%s", commit))
	outcome, detail := c.judge(commit, command, result)

	tools := "none"
	if fixCommand != "" {
		tools = "red"
		if c.toolsFix(commit, command, fixCommand) {
			tools = "green"
		}
	}
	report(commit, outcome, fmt.Sprintf("%.1fs\ttools=%s\t%s", seconds, tools, detail))
}

// judge compares the work tree that darn left with the author's commit.
func (c clone) judge(commit, command string, result app.Result) (outcome, detail string) {
	switch {
	case result.Status == "noop":
		return "invalid", "the parent is green for darn"
	case result.Success && !result.Applied:
		return "offered", ""
	case !result.Applied:
		named := namesFile(result.Cause, c.changedBy(commit))
		return "left", fmt.Sprintf("named=%t %s: %q", named, cmp.Or(result.StopReason, "no result"), result.Cause)
	case !c.passes(command):
		return "broken", "written, and the command still fails"
	}
	c.git("add", "--all") // so that new files are listed
	for _, file := range lines(c.git("diff", "--cached", "--name-only", "--no-renames")) {
		before, after, committed := c.at(commit+"^", file), c.disk().Read(file), c.at(commit, file)
		if bytes.Equal(after, committed) {
			continue // differs can take a reformatted hunk for a difference
		}
		if other := differs(before, after, committed); other != "" {
			return "differs", file + ": " + other
		}
		// differs looks only at what darn wrote, so it misses a deletion.
		if gone := deletedWord(before, after, committed); gone != "" {
			return "differs", file + ": darn deleted " + gone
		}
	}
	return "same", ""
}

// deletedWord returns a word of which darn removed more than the author did, or "".
func deletedWord(before, after, committed []byte) string {
	was, ours, theirs := countWords(before), countWords(after), countWords(committed)
	for _, w := range word.FindAllString(string(before), -1) {
		if ours[w] < min(was[w], theirs[w]) {
			return w
		}
	}
	return ""
}

func countWords(text []byte) map[string]int {
	counts := map[string]int{}
	for _, w := range word.FindAllString(string(text), -1) {
		counts[w]++
	}
	return counts
}

var fileName = regexp.MustCompile(`[\w./@-]+\.\w+`)

// namesFile reports whether a sentence has the whole path of one of the files.
func namesFile(sentence string, files []string) bool {
	return slices.ContainsFunc(fileName.FindAllString(sentence, -1), func(name string) bool {
		return slices.Contains(files, path.Clean(name))
	})
}

// toolsFix reports whether the tools' own fixes make the parent green.
func (c clone) toolsFix(commit, command, fixCommand string) bool {
	if !c.setUp(commit+"^", commit) {
		return false
	}
	c.passes(fixCommand) // a fixer fails if anything is left, which the command decides
	save(commit, "tools.diff", c.git("diff"))
	return c.passes(command)
}

// save writes a file about a case to the folder $OUT, if that is set.
func save(commit, suffix string, content []byte) {
	if folder := os.Getenv("OUT"); folder != "" {
		check(os.MkdirAll(folder, 0o755))
		check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%.10s.%s", commit, suffix)), content, 0o644))
	}
}
