package check

import (
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var stepMark = regexp.MustCompile(`\[darn: step (\d+)\]$`)

// markSteps returns a line that does the same, less some steps, and prints a mark before each step but the first.
func markSteps(line string, leftOut []int) string {
	steps := shell.Steps(line)
	for _, i := range leftOut {
		steps[i] = " true "
	}
	for i := 1; i < len(steps); i++ {
		steps[i] = fmt.Sprintf(" echo '[darn: step %d]' >&2 &&%s", i, steps[i])
	}
	return strings.Join(steps, "&&")
}

// readSteps returns the output without those marks, and how many steps have passed.
func readSteps(marked []string) (lines []string, passed int) {
	for _, line := range marked {
		if strings.Contains(line, "[darn: step ") {
			if m := stepMark.FindStringSubmatch(line); m != nil {
				passed = max(passed, lang.Number(m[1]))
				if line = strings.TrimSuffix(line, m[0]); line == "" {
					continue
				}
			}
		}
		lines = append(lines, line)
	}
	return lines, passed
}

// stepName names the step at which a run ended, for a person.
func stepName(line string, passed int) string {
	if steps := shell.Steps(line); len(steps) > 1 && passed < len(steps) {
		return "`" + strings.TrimSpace(steps[passed]) + "`"
	}
	return "the command"
}
