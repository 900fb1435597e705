package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/app"
)

// replayUpgrades reads the cases that mineUpgrades printed. For each it prints the commit, the outcome,
// the library, both versions, darn's seconds and a detail. The outcomes are:
//
//	same      written, and it agrees with the author
//	differs   written and green, but not what the author wrote
//	broken    written, and the command still fails
//	offered   green, but held for review
//	left      no green patch; "named" if the result names the library and both versions
//	invalid   the case does not go red here, so darn was not run
//
// darn's result and both diffs are saved in $OUT, by default ./upgrades, for a reader to judge.
func (c clone) replayUpgrades(cases io.Reader, setup, command string) {
	scanner := bufio.NewScanner(cases)
	for scanner.Scan() {
		var u upgrade
		_, err := fmt.Sscan(scanner.Text(), &u.commit, &u.library, &u.from, &u.to)
		check(err)
		outcome, detail, took := c.replayUpgrade(u, setup, command)
		detail = strings.Join(strings.Fields(detail), " ")
		report(u.commit, outcome, fmt.Sprintf("%s\t%s\t%s\t%.1f\t%s", u.library, u.from, u.to, took.Seconds(), detail))
	}
	check(scanner.Err())
}

func (c clone) replayUpgrade(u upgrade, setup, command string) (outcome, detail string, took time.Duration) {
	if len(c.git("rev-parse", "--quiet", "--verify", u.commit+"^")) == 0 {
		return "invalid", "no such commit", 0
	}
	if reason := c.breakWith(u, setup, command); reason != "" {
		return "invalid", reason, 0
	}
	before := c.disk()
	for _, file := range before.Files() {
		before.Read(file) // it remembers
	}
	start := time.Now()
	out, _ := c.fix(command, "--since=HEAD")
	took = time.Since(start)
	var result app.Result
	_ = json.Unmarshal(out, &result) // an empty one is reported as left
	c.saveUpgrade(u, out, result.Diff)
	switch {
	case result.Status == "noop":
		return "invalid", "the command passes in darn's sandbox", took
	case !result.Success:
		naming := "unnamed"
		if u.namedIn(strings.Join(append([]string{result.Cause, result.Next}, result.Steps...), "\n")) {
			naming = "named"
		}
		return "left", naming + " | " + result.StopReason + ": " + result.Cause, took
	case !result.Applied:
		return "offered", result.Next, took
	case !c.passes(command):
		return "broken", "", took
	}
	after, theirs := c.disk(), c.changedBy(u.commit)
	for _, file := range after.Files() {
		committed := before.Read(file)
		if slices.Contains(theirs, file) {
			committed = c.at(u.commit, file)
		}
		if bytes.Equal(after.Read(file), committed) {
			continue
		}
		if gone := deletedWord(before.Read(file), after.Read(file), committed); gone != "" {
			return "differs", file + ": darn deleted " + gone, took
		}
		if other := differs(before.Read(file), after.Read(file), committed); other != "" {
			return "differs", file + ": " + other, took
		}
	}
	return "same", "", took
}

func (c clone) saveUpgrade(u upgrade, result []byte, diff string) {
	dir := filepath.Join(cmp.Or(os.Getenv("OUT"), "upgrades"), filepath.Base(string(c))+"-"+u.commit)
	theirs := c.git(append([]string{"diff", u.commit + "^", u.commit, "--"}, filter(c.changedBy(u.commit), isSource)...)...)
	clone(dir).write(map[string][]byte{"result.json": result, "darn.diff": []byte(diff), "author.diff": theirs})
}

// namedIn reports whether a text names the library and both versions. What is installed may be
// newer than the manifest's bound, so a version need only match up to the first number in which the two differ.
func (u upgrade) namedIn(text string) bool {
	from, to := strings.Split(u.from, "."), strings.Split(u.to, ".")
	shared := 0
	for shared < min(len(from), len(to))-1 && from[shared] == to[shared] {
		shared++
	}
	has := func(version []string) bool {
		end := `\b`
		if shared == 0 && len(version) > 1 {
			end = `\.\d` // a lone number may be anything
		}
		return regexp.MustCompile(`(^|[^\d.])` + regexp.QuoteMeta(strings.Join(version[:shared+1], ".")) + end).MatchString(text)
	}
	fold := strings.NewReplacer("_", "-").Replace
	return strings.Contains(fold(strings.ToLower(text)), fold(strings.ToLower(u.library))) && has(from) && has(to)
}
