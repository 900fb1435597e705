package main

import (
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// The rule for red commits, fixed before darn ran on any: the newest that are no merge, whose
// subject matches redSubject, that change at most maxRedFiles files and maxRedLines lines, among
// them a source file and no tool settings or manifest, and that pass the command while their parent fails it.
var (
	redSubject = regexp.MustCompile(`(?i)lint|fmt|clippy|mypy|pyright|flake8|ruff|pep ?8|prettier|type.?check|^(re)?format|` +
		`\b(black|isort|tsc|vet|staticcheck|formatting|typing|unused)\b|` +
		`\b(fix(e[sd]|ing)?|repair|resolve|missing) (\S+ ){0,2}` + redTopic + `|` + redTopic + ` (error|fail|fix|issue)`)
	sourceFile   = regexp.MustCompile(`\.(go|pyi?|[cm]?tsx?|rs)$`)
	settingsFile = regexp.MustCompile(`(^|/)(go\.(mod|sum)|setup\.py|package(-lock)?\.json|pnpm-[\w.]+|tsconfig[\w.-]*|` +
		`[\w-]*requirements[\w./-]*|\.(eslint|prettier|flake8|golangci|pre-commit|editorconfig)[\w.-]*|` +
		`(eslint|prettier)\.config\.\w+|[\w.-]+\.(toml|cfg|ini|lock))$`)
)

const (
	redTopic    = `\b(format|style|types?|typings|ts|builds?|compil\w+|imports?|warnings?|ci)\b`
	maxRedFiles = 10
	maxRedLines = 100 // added and removed
)

// mineRed prints the commits that are cases, and logs why the other candidates are not.
func (c clone) mineRed(count int, command string) {
	for _, line := range lines(c.git("log", "--min-parents=1", "--max-parents=1", "--format=%H %s", "origin/HEAD")) {
		commit, title, _ := strings.Cut(line, " ")
		if !redSubject.MatchString(title) || !c.smallSourceChange(commit) {
			continue
		}
		switch {
		case !c.setUp(commit+"^", commit):
			log.Printf("%.10s: the setup fails at the parent", commit)
		case c.passes(command):
			log.Printf("%.10s: the parent is green", commit)
		case !c.setUp(commit, commit) || !c.passes(command):
			log.Printf("%.10s: the commit is red", commit)
		default:
			fmt.Println(commit)
			if count--; count == 0 {
				return
			}
		}
	}
}

func (c clone) smallSourceChange(commit string) bool {
	files := c.changedBy(commit)
	if !slices.ContainsFunc(files, sourceFile.MatchString) || slices.ContainsFunc(files, settingsFile.MatchString) {
		return false
	}
	total := 0
	for _, line := range lines(c.git("diff", "--numstat", "--no-renames", commit+"^", commit)) {
		for _, field := range strings.Fields(line)[:2] {
			n, _ := strconv.Atoi(field) // a binary file has "-"
			total += n
		}
	}
	return len(files) <= maxRedFiles && total <= maxRedLines
}

func (c clone) changedBy(commit string) []string {
	return lines(c.git("diff", "--name-only", "--no-renames", commit+"^", commit))
}

// setUp checks out a revision, and reports whether $SETUP passes there. It gets
// the case's commit as $CASE, so that it can give the parent the very same tools.
func (c clone) setUp(revision, commit string) bool {
	c.checkOut(revision)
	return c.passes("export CASE=" + commit + "\n" + os.Getenv("SETUP"))
}
