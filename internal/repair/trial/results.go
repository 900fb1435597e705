package trial

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

// A Status is how a candidate's trial ended.
type Status int

// The statuses.
const (
	Untried Status = iota
	Invalid        // it does not build
	Slow           // it was cut off
	Failed
	Passed
)

// A Result is how a candidate did.
type Result struct {
	Status Status
	// Broke is true if it fails a test that passes without it.
	Broke bool
	// Failures counts the tests that fail, or their assertions where they go on after one.
	// Reached is the line of the first.
	Failures, Reached int
	// Values holds what the probes printed, by their numbers.
	Values map[int]string
}

// lost is the count of failures for a test that ends without saying where.
const lost = 1000

// Compare orders results by how far they got, the furthest first.
func Compare(a, b Result) int {
	return cmp.Or(cmp.Compare(b.Status, a.Status), cmp.Compare(a.Failures, b.Failures), cmp.Compare(b.Reached, a.Reached))
}

var (
	recordHead = regexp.MustCompile(`(?m)^@@ (\d+) (pass|fail|slow) (.*)\n?`)
	position   = regexp.MustCompile(`([\w.-]+\.\w+):(\d+)`)
	probeLine  = regexp.MustCompile(`darn\? (\d+) (.*)`)
	statuses   = map[string]Status{"pass": Passed, "fail": Failed, "slow": Slow}
)

// readResults sums up the records of each candidate. Lines count in the given files of tests.
func readResults(records string, tests []string, aborted string) map[int]Result {
	results, passing := map[int]Result{}, map[string]bool{}
	heads := recordHead.FindAllStringSubmatch(records, -1)
	for _, m := range heads {
		passing[m[3]] = passing[m[3]] || m[1] == "0" && m[2] == "pass"
	}
	for i, text := range recordHead.Split(records, -1)[min(1, len(heads)):][:len(heads)] {
		id, status := lang.Number(heads[i][1]), statuses[heads[i][2]]
		r, seen := results[id]
		if !seen {
			r = Result{Status: Passed, Values: map[int]string{}}
		}
		for _, m := range probeLine.FindAllStringSubmatch(text, -1) {
			r.Values[lang.Number(m[1])] = cmp.Or(r.Values[lang.Number(m[1])], m[2])
		}
		if r.Status = min(r.Status, status); status != Passed {
			lines := failingLines(text, tests)
			r.Broke, r.Failures = r.Broke || passing[heads[i][3]], r.Failures+len(lines)
			if len(lines) == 0 || aborted != "" && strings.Contains(text, aborted) {
				r.Failures += lost
			} else {
				r.Reached += lines[0]
			}
		}
		results[id] = r
	}
	return results
}

func failingLines(text string, tests []string) (lines []int) {
	for _, m := range position.FindAllStringSubmatch(text, -1) {
		inTests := slices.ContainsFunc(tests, func(test string) bool { return path.Base(test) == m[1] })
		if inTests && !slices.Contains(lines, lang.Number(m[2])) {
			lines = append(lines, lang.Number(m[2]))
		}
	}
	return lines
}

var (
	severity = regexp.MustCompile(`(?i)(?:^|: |\[)(warning|error)\b`)
	excerpt  = regexp.MustCompile(`^ *(\d+) \|`)
	marker   = regexp.MustCompile(`darn:(\d+)\r?\n?$`)
)

// blame returns the candidates on whose lines a build has found errors, and
// whether it has found any in the file.
func blame(log, name string, built []byte) (blamed map[int]bool, failed bool) {
	owners := []int{0}
	for line := range strings.Lines(string(built)) {
		owner := owners[len(owners)-1]
		if m := marker.FindStringSubmatch(line); m != nil {
			owner = lang.Number(m[1])
		}
		owners = append(owners, owner)
	}
	at := regexp.MustCompile(`(?:^|[\s/"])` + regexp.QuoteMeta(name) + `(?::\[?|", line )(\d+)`)
	blamed, warning, within := map[int]bool{}, false, false
	for line := range strings.Lines(log) {
		if m := severity.FindStringSubmatch(line); m != nil {
			warning, within = strings.EqualFold(m[1], "warning"), false
		}
		m := at.FindStringSubmatch(line)
		if m != nil {
			within = strings.Contains(line, "--> ") // rustc goes on to quote the other lines concerned
		} else if within {
			m = excerpt.FindStringSubmatch(line)
		}
		counts := (!warning || strings.Contains(line, "required from")) && !strings.Contains(line, ": note:")
		if m != nil && counts && lang.Number(m[1]) < len(owners) {
			blamed[owners[lang.Number(m[1])]], failed = true, true
		}
	}
	return blamed, failed
}
