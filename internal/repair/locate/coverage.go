package locate

import (
	"context"
	_ "embed"
	"fmt"
	"math"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

// maxSpan is the greatest number of lines in one entry of coverage.
const maxSpan = 1000

var (
	//go:embed tally.awk
	tally string
	entry = regexp.MustCompile(`(?m)^(.+):(\d+)-(\d+) ([\d ]+)$`)
)

// coverage asks the language's own tool, and returns Ochiai's measure for each line that a failing test ran.
func coverage(ctx context.Context, t lang.TestRun) map[Line]float64 {
	rig := t.Cover()
	if rig.Line == "" {
		return nil
	}
	rig.Line = "(" + rig.Line + "\n) | awk " + shell.Join(tally)
	answer, _ := t.Rigged(ctx, rig) // no answer, no coverage
	known := map[string]string{}
	return ochiai(string(answer.Stdout), t.Report, func(printed string) string {
		if _, ok := known[printed]; !ok {
			known[printed] = resolve(t, printed)
		}
		return known[printed]
	})
}

// resolve finds a file by its path, or by the longest end of it.
func resolve(t lang.TestRun, printed string) string {
	if file, ok := t.Project.Resolve(t.Dir, printed); ok {
		return file
	}
	best := ""
	for _, file := range t.Project.Files() {
		ends := strings.HasSuffix(printed, "/"+file) && printed[0] != '/' || strings.HasSuffix(file, "/"+printed)
		if ends && len(file) > len(best) {
			best = file
		}
	}
	return best
}

// ochiai reads what tally.awk prints.
func ochiai(text string, report *diag.Report, resolve func(printed string) string) map[Line]float64 {
	scores, ran := map[Line]float64{}, map[Line]float64{}
	failures, tests := float64(max(report.Count(diag.Failed), 1)), float64(report.Count(diag.Failed)+report.Count(diag.Passed))
	for _, m := range entry.FindAllStringSubmatch(text, -1) {
		var failed, passed, runs, allRuns, loading, heard float64
		_, err := fmt.Sscan(m[4], &failed, &passed, &runs, &allRuns, &loading, &heard)
		if err != nil || failed == 0 || failed > heard || resolve(m[1]) == "" {
			continue
		}
		// Where the tests are counted together, each is taken to run a line as often as a failing one does.
		if each := runs/failed - loading; allRuns > 0 {
			failed, heard, passed = failed/heard*failures, failures, tests
			if each > 0 {
				passed = min((allRuns-loading)/each, tests)
			}
			passed = max(passed-failed, 0)
		}
		for i := range min(lang.Number(m[3])-lang.Number(m[2])+1, maxSpan) {
			// A line that two spans share, as a condition and its block do, runs whenever the busier does.
			if at := (Line{resolve(m[1]), lang.Number(m[2]) + i}); failed+passed > ran[at] {
				scores[at], ran[at] = failed/math.Sqrt(heard*(failed+passed)), failed+passed
			}
		}
	}
	return scores
}
