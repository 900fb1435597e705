package main

import (
	"fmt"
	"log"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
)

// The rule for upgrades, fixed before any run. They are the newest commits, merges aside,
//   - whose manifests raise the least version of exactly one direct dependency (a new major path in Go counts),
//   - whose subject speaks of an upgrade or names that library,
//   - that change 1 to maxUpgradeFiles source files, by at most maxUpgradeLines lines added and removed,
//   - whose parent passes the command, fails it with the commit's manifests and lock files, and
//     passes again with the commit's source files too.
//
// At most maxPerLibrary are taken of one library.
const (
	maxUpgradeFiles = 10
	maxUpgradeLines = 100
	maxPerLibrary   = 3
)

var (
	upgradeSubject = regexp.MustCompile(`(?i)\b(upgrad|updat|bump|migrat)`)
	codeFile       = regexp.MustCompile(`\.(go|rs|py|[cm]?[jt]sx?)$`)
	bundledFile    = regexp.MustCompile(`(^|/)(dist|vendor|node_modules)/`)
)

// An upgrade is a commit that raises a library from one version to another.
type upgrade struct{ commit, library, from, to string }

func (u upgrade) String() string {
	return fmt.Sprintf("%.10s\t%s\t%s\t%s", u.commit, u.library, u.from, u.to)
}

// mineUpgrades prints the cases. With a count of 0 it runs nothing, and prints all that git alone cannot rule out.
func (c clone) mineUpgrades(count int, setup, command string) {
	taken := map[string]int{}
	history := c.git("log", "--no-merges", "--no-renames", "--name-only", "--format=%x00%H %s", "origin/HEAD")
	for entry := range strings.SplitSeq(string(history), "\x00") {
		rows := lines([]byte(entry))
		commit, title, _ := strings.Cut(rows[0], " ")
		u, ok := c.candidate(commit, title, rows[1:])
		if !ok || taken[u.library] == maxPerLibrary {
			continue
		}
		if count == 0 {
			fmt.Println(u)
			continue
		}
		if reason := c.whyNoCase(u, setup, command); reason != "" {
			log.Printf("%s\t%s", u, reason)
			continue
		}
		fmt.Println(u)
		taken[u.library]++
		if count--; count == 0 {
			return
		}
	}
}

// candidate applies the part of the rule that needs only git.
func (c clone) candidate(commit, title string, files []string) (upgrade, bool) {
	sources := filter(files, isSource)
	if len(sources) == 0 || len(sources) > maxUpgradeFiles {
		return upgrade{}, false
	}
	raised := map[string]upgrade{}
	for _, file := range filter(files, manifestFile.MatchString) {
		before := dependencies(file, c.at(commit+"^", file))
		for library, to := range dependencies(file, c.at(commit, file)) {
			if from := before[library]; from != "" && slices.Compare(numbers(from), numbers(to)) < 0 {
				raised[library] = upgrade{commit, library, from, to}
			}
		}
	}
	if len(raised) != 1 {
		return upgrade{}, false
	}
	u := slices.Collect(maps.Values(raised))[0]
	announced := upgradeSubject.MatchString(title) || strings.Contains(strings.ToLower(title), path.Base(u.library))
	return u, announced && c.changedLines(commit, sources) <= maxUpgradeLines
}

func (c clone) changedLines(commit string, files []string) (total int) {
	for _, row := range lines(c.git(append([]string{"diff", "--numstat", commit + "^", commit, "--"}, files...)...)) {
		var added, removed int
		_, _ = fmt.Sscan(row, &added, &removed) // a binary file has no counts
		total += added + removed
	}
	return total
}

// whyNoCase applies the rest of the rule, the likeliest reason first. It returns "" for a case.
func (c clone) whyNoCase(u upgrade, setup, command string) string {
	if reason := c.breakWith(u, setup, command); reason != "" {
		return reason
	}
	c.layOver(u.commit, isSource)
	if !c.passes(command) {
		return "the commit's source does not pass"
	}
	c.checkOut(u.commit + "^")
	if !c.install(u, u.from, setup) || !c.passes(command) {
		return "the parent does not pass"
	}
	return ""
}

// breakWith leaves the parent with the commit's packages installed. It returns "" if the command then fails.
func (c clone) breakWith(u upgrade, setup, command string) string {
	c.checkOut(u.commit + "^")
	c.layOver(u.commit, namesPackages)
	if !c.install(u, u.to, setup) {
		return "the setup fails"
	}
	if c.passes(command) {
		return "the new version breaks nothing"
	}
	return ""
}

// install runs the setup. A project with no lock file needs $LIBRARY, $VERSION and $COMMIT_DATE to get the packages of the day.
func (c clone) install(u upgrade, version, setup string) bool {
	date := lines(c.git("show", "--no-patch", "--format=%cI", u.commit))[0]
	_, ok := c.run(5*time.Minute, "env", "LIBRARY="+u.library, "VERSION="+version, "COMMIT_DATE="+date, "bash", "-c", setup)
	return ok
}

// layOver writes some of the files that a commit changes.
func (c clone) layOver(commit string, wanted func(string) bool) {
	files := map[string][]byte{}
	for _, file := range filter(c.changedBy(commit), wanted) {
		files[file] = c.at(commit, file)
	}
	c.write(files)
}

func namesPackages(file string) bool {
	return manifestFile.MatchString(file) || lockFile.MatchString(file)
}

func isSource(file string) bool {
	return codeFile.MatchString(file) && !bundledFile.MatchString(file) && !namesPackages(file)
}

func filter(files []string, wanted func(string) bool) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !wanted(file) })
}
