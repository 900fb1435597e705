package locate

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/repair/trial"
)

const (
	// maxFailed is how many failing cases are weighed.
	maxFailed = 200
	// earlier is how much it counts that a failing test ran a line before the case that failed.
	earlier = 0.6
	// decided is how much of a branch's score goes to the condition that chose it.
	decided = 0.9
	// elsewhere is what is left of the score of a line that only other failures than the one at hand have run.
	elsewhere = 0.5
	// parting is what a statement gains if the failing case first leaves the path of the nearest passing one there.
	parting = 1.15
)

// A count says how many failing and passing cases have something in common.
type count struct{ failed, passed float64 }

// A fork is a branch that a statement may take.
type fork struct {
	statement, first int // marks
	line             Line
}

// scores returns Ochiai's measure for each line that a failing case ran. The failure at hand is at a line of a test.
func (s spectrum) scores(at Line) map[Line]float64 {
	if len(s.failed) == 0 {
		return nil
	}
	own := s.statement(at)
	mine := slices.DeleteFunc(slices.Clone(s.failed), func(c run) bool { return c.at != own })
	if len(mine) == 0 {
		mine = s.failed
	}
	var failed []run
	for i := 0; i < len(s.failed); i += 1 + len(s.failed)/maxFailed {
		failed = append(failed, s.failed[i])
	}
	forks := s.forks()
	ran, skipped := s.tally(failed, forks)
	ochiai := func(c count) float64 {
		// One fault is run by all the cases that it fails.
		share := c.failed / float64(len(failed))
		return share * c.failed / math.Sqrt(float64(len(failed))*(c.failed+c.passed+1e-9))
	}
	factors := make([]float64, len(s.all))
	for n := range factors {
		factors[n] = elsewhere
	}
	for _, c := range mine[:min(len(mine), maxFailed)] {
		for _, n := range slices.Concat(c.path, c.before) {
			factors[n] = 1
		}
	}
	for _, n := range s.parting(mine[0]) {
		factors[n] *= parting
	}
	scores := map[Line]float64{}
	for n, m := range s.all {
		if ran[n].failed > 0 {
			for _, line := range s.lines(m) {
				scores[line] = max(scores[line], factors[n]*ochiai(ran[n]))
			}
		}
	}
	for i, f := range forks {
		taken := ran[f.first]
		// A later condition of a chain does not run whenever its statement does.
		if f.line.Line > s.all[f.statement].node.Line() {
			scores[f.line] = factors[f.statement] * ochiai(count{taken.failed + skipped[i].failed, taken.passed + skipped[i].passed})
		}
		scores[f.line] = max(scores[f.line], decided*factors[f.statement]*max(ochiai(taken), ochiai(skipped[i])))
	}
	maps.DeleteFunc(scores, func(_ Line, score float64) bool { return score == 0 })
	return scores
}

// tally counts the cases that ran each mark, and those that came to each fork and did not take it.
func (s spectrum) tally(failed []run, forks []fork) (ran, skipped []count) {
	ran, skipped = make([]count, len(s.all)), make([]count, len(forks))
	byStatement := map[int][]int{}
	for i, f := range forks {
		byStatement[f.statement] = append(byStatement[f.statement], i)
	}
	weights := make([]float64, len(s.all))
	for i, c := range slices.Concat(failed, s.passed) {
		add := func(to *count, weight float64) {
			if i < len(failed) {
				to.failed += weight
			} else {
				to.passed += weight
			}
		}
		met := slices.Clone(c.path)
		for _, n := range c.path {
			weights[n] = 1
		}
		for _, n := range c.before {
			if weights[n] == 0 {
				weights[n], met = earlier, append(met, n)
			}
		}
		for _, n := range met {
			add(&ran[n], weights[n])
			for _, j := range byStatement[n] {
				if weights[forks[j].first] >= weights[n] {
					break
				}
				add(&skipped[j], weights[n])
			}
		}
		for _, n := range met {
			weights[n] = 0
		}
	}
	return ran, skipped
}

// forks returns the first statement of each block that a condition or a loop decides on.
func (s spectrum) forks() (forks []fork) {
	for n, m := range s.all {
		if n%2 == 1 || m.node == nil || m.node != m.node.Parent.Part(0) {
			continue
		}
		owner := m.node.Parent.Up()
		if condition, _, _ := m.file.Branches(owner); condition == nil || m.node.Parent.Field == "alternative" {
			continue
		}
		if outer, ok := s.numbers[trial.Statement(m.file, owner.Line())]; ok && outer != n {
			forks = append(forks, fork{outer, n, Line{m.file.Path, owner.Line()}})
		}
	}
	return forks
}

// parting returns the last mark that a failing case shares with the passing one that goes furthest along its path, and its next.
func (s spectrum) parting(c run) []int {
	shared := 0
	for _, other := range s.passed {
		n := 0
		for n < min(len(c.path), len(other.path)) && c.path[n] == other.path[n] {
			n++
		}
		shared = max(shared, n)
	}
	if shared == 0 || shared == len(c.path) {
		return nil
	}
	return c.path[shared-1 : shared+1]
}

// lines returns those of a mark's statement that no mark within it stands for.
func (s spectrum) lines(m mark) (lines []Line) {
	first := m.node.Line()
	for line := first; line <= first+strings.Count(m.node.Text(), "\n"); line++ {
		if inner := trial.Statement(m.file, line); line == first || inner == m.node || inner == nil || inner.Contains(m.node) {
			lines = append(lines, Line{m.file.Path, line})
		}
	}
	return lines
}
