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

	// Ran is true if the run has reached its code.
	Ran bool
	// Tests names those that reach it, and whose tries may have missed something: a try begins in the middle of a run,
	// and sees neither what went before nor the hooks that follow.
	Tests []string
	// Stray is true if its code has also run where no test could be told.
	Stray bool
}

// lost is the count of failures for a test that ends without saying where.
const lost = 1000

// Compare orders results by how far they got, the furthest first.
func Compare(a, b Result) int {
	return cmp.Or(cmp.Compare(b.Status, a.Status), cmp.Compare(a.Failures, b.Failures), cmp.Compare(b.Reached, a.Reached))
}

var (
	recordHead  = regexp.MustCompile(`(?m)^@@ (\d+) (pass|fail|slow) (.*)\n?`)
	position    = regexp.MustCompile(`([\w.-]+\.\w+):(\d+)`)
	probeLine   = regexp.MustCompile(`darn\? (\d+) (.*)`)
	reachedLine = regexp.MustCompile(`(?m)^darn@ (\d+) (\d+)$`)
	strayLine   = regexp.MustCompile(`(?m)^darn! (\d+) (\d+)$`)
	programName = regexp.MustCompile(`^\d+ /`)
	statuses    = map[string]Status{"pass": Passed, "fail": Failed, "slow": Slow}
)

// A try is one run of a test with a candidate.
type try struct {
	status Status
	text   string
}

// A trace is what is known of one test: each candidate's try, and the candidates whose code it reaches.
type trace struct {
	name    string
	tries   map[int]try
	reaches map[int]bool
}

// readTraces returns those of the tests in their order, and the candidates whose code has run outside any.
// Candidates are counted up to count.
func readTraces(records string, count int) (traces []*trace, strays map[int]bool) {
	byName := map[string]*trace{}
	heads := recordHead.FindAllStringSubmatch(records, -1)
	for i, text := range recordHead.Split(records, -1)[min(1, len(heads)):][:len(heads)] {
		id, status, name := lang.Number(heads[i][1]), statuses[heads[i][2]], heads[i][3]
		t := byName[name]
		if t == nil {
			t = &trace{name: name, tries: map[int]try{}, reaches: map[int]bool{}}
			byName[name], traces = t, append(traces, t)
		}
		if earlier, ok := t.tries[id]; ok {
			status, text = min(status, earlier.status), earlier.text+text
		}
		if t.tries[id] = (try{status, text}); id == 0 {
			t.reaches = switches(reachedLine, text, count)
		}
	}
	return traces, switches(strayLine, records, count)
}

func switches(line *regexp.Regexp, text string, count int) map[int]bool {
	ids := map[int]bool{}
	for _, m := range line.FindAllStringSubmatch(text, -1) {
		for id := lang.Number(m[1]); id < min(lang.Number(m[2]), count+1); id++ {
			ids[id] = true
		}
	}
	return ids
}

// readResults sums up the records of the code as it is, and of each of so many candidates. A test that does not reach
// a candidate ends as it does without it. Lines count in the given files of tests.
func readResults(records string, count int, tests []string, trials lang.Trials) []Result {
	traces, strays := readTraces(records, count)
	results := make([]Result, count+1)
	for id := range results {
		r := Result{Status: Passed, Values: map[int]string{}, Ran: strays[id], Stray: strays[id]}
		tried := false
		for _, t := range traces {
			own, ok := t.tries[id]
			passes := t.tries[0].status == Passed
			if t.reaches[id] {
				r.Ran = true
				// A program of tests that is run anew shows all. Any other may be a part of some test.
				switch program := programName.MatchString(t.name); {
				case !program:
					r.Tests = append(r.Tests, t.name)
				case !ok || !passes || trials.Harness == nil || !trials.Harness.MatchString(t.name):
					r.Stray = true
				}
			}
			// One that was dropped has cured nothing more.
			if !ok && (!t.reaches[id] || !passes) {
				own, ok = t.tries[0]
			}
			if !ok {
				continue
			}
			_, itself := t.tries[id]
			tried, r.Broke = tried || itself, r.Broke || passes && own.status != Passed
			r.add(own, tests, trials.Aborted)
		}
		if len(traces) == 0 || r.Ran && !tried && (len(r.Tests) > 0 || !strays[id]) {
			r.Status, r.Failures, r.Reached = Untried, 0, 0
		}
		results[id] = r
	}
	return results
}

func (r *Result) add(t try, tests []string, aborted string) {
	if strings.Contains(t.text, "darn? ") {
		for _, m := range probeLine.FindAllStringSubmatch(t.text, -1) {
			r.Values[lang.Number(m[1])] = cmp.Or(r.Values[lang.Number(m[1])], m[2])
		}
	}
	if r.Status = min(r.Status, t.status); t.status == Passed {
		return
	}
	lines := failingLines(t.text, tests)
	r.Failures += len(lines)
	if len(lines) == 0 || aborted != "" && strings.Contains(t.text, aborted) {
		r.Failures += lost
	} else {
		r.Reached += lines[0]
	}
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
