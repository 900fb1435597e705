package locate

import (
	"context"
	"math"
	"regexp"
	"strings"

	"github.com/darn/darn/internal/diag"
	"github.com/darn/darn/internal/lang"
)

// maxSpan is the greatest number of lines in one entry of coverage.
const maxSpan = 1000

var entry = regexp.MustCompile(`^(.+):(\d+)-(\d+) (\d+)`)

// coverage asks the language's own tool, and returns Ochiai's measure for each line that a failing test ran.
func coverage(ctx context.Context, t lang.TestRun) map[Line]float64 {
	if t.Pack.Search.Cover == nil {
		return nil
	}
	rig := t.Pack.Search.Cover(t)
	if rig.Line == "" {
		return nil
	}
	answer, _ := t.Rigged(ctx, rig) // no answer, no coverage
	known := map[string]string{}
	return ochiai(string(answer.Stdout), t.Report.Count(diag.Passed), func(printed string) string {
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
		if (strings.HasSuffix(printed, "/"+file) && printed[0] != '/' || strings.HasSuffix(file, "/"+printed)) && len(file) > len(best) {
			best = file
		}
	}
	return best
}

// ochiai reads coverage in the format of lang.Search.Cover. Where the passing
// tests are counted together, the share of a line's runs that were theirs stands
// for the share of them that ran it.
func ochiai(text string, passing int, resolve func(printed string) string) map[Line]float64 {
	runs := map[string]map[Line]float64{"fail": {}, "pass": {}, "all": {}, "failing runs": {}}
	section, failing := "", 0
	var seen map[Line]bool
	for line := range strings.Lines(text) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "@@ "); ok && runs[name] != nil {
			section, seen = name, map[Line]bool{}
		}
		m := entry.FindStringSubmatch(line)
		if m == nil || section == "" || resolve(m[1]) == "" {
			continue
		}
		if section == "fail" && len(seen) == 0 {
			failing++
		}
		for i := range min(max(lang.Number(m[3])-lang.Number(m[2])+1, 0), maxSpan) {
			at, count := Line{resolve(m[1]), lang.Number(m[2]) + i}, float64(lang.Number(m[4]))
			switch section {
			case "all":
				runs["all"][at] += count
			case "fail":
				runs["failing runs"][at] += count
				fallthrough
			default:
				if !seen[at] {
					runs[section][at]++
				}
			}
			seen[at] = true
		}
	}
	scores := map[Line]float64{}
	for at, failed := range runs["fail"] {
		passed := runs["pass"][at]
		if all := runs["all"][at]; all > 0 {
			passed = min(max(all/max(runs["failing runs"][at], 1)-1, 0), float64(passing))
		}
		scores[at] = failed / math.Sqrt(float64(failing)*(failed+passed))
	}
	return scores
}
