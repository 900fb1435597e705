// Package trial screens many candidates in one run of the tests. It builds them
// all into the file that they edit, behind a switch. The first time that the
// program reaches the switch, it tries each: it runs itself again, forks, or
// calls the test anew. What it finds only ranks candidates, and is no verdict.
//
// Each switch knows the numbers of its candidates: the first, and the one after the last.
// The program always tries 0, the code as it is, for $DARN_FIRST milliseconds, and then
// those of $DARN_PICKS whose switch that has met. They get $DARN_LEAST, and $DARN_TIMES
// what 0 took. One that has broken a test is dropped. So may be one that has left two
// failing, or has spent $DARN_WORTH on tests that pass. The program appends to files $DARN_RIG/results.*:
//
//	@@ candidate pass|fail|slow test    a try, followed by what it printed
//	darn@ first end                     in a try of 0, a switch that it has met
//	darn! first end                     a switch that was met outside any test
package trial

import (
	"context"
	_ "embed"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

//go:embed drive.sh
var driveScript []byte

const (
	// maxBuilds is how often one batch is built before what is left of it is given up.
	maxBuilds = 10
	// least is the time that a candidate gets however quick the test is.
	least = 40 * time.Millisecond
)

// A Batch is candidates that edit one file.
type Batch struct {
	lang.TestRun
	File       *lang.File
	Candidates []patch.Patch
	// Alone is true to run only the test at hand.
	Alone bool
	// Patience multiplies the time limits.
	Patience int
	// Probes holds insertions into the tests, which print values.
	Probes patch.Patch
	// Marks holds statements, in their order, of which it is only asked whether they run. See CanMark.
	Marks []*tree.Node
	// Until, if set, is when the tries are broken off.
	Until time.Time
}

// An Outcome is what a batch has shown.
type Outcome struct {
	// Original is how the code as it is did.
	Original Result
	// Results holds that of each candidate, and then of each mark. Where the project's set-up defeats fast trials, they are Untried.
	Results []Result
	// Whole is true if the tests ran to their end and passed, so that code which was not reached is never run.
	Whole bool
}

// A screening is a batch on its way.
type screening struct {
	Batch
	Outcome
	lone bool // the last build blamed just one candidate
}

// Screen tries the candidates of a batch.
func Screen(ctx context.Context, b Batch) Outcome {
	s := &screening{Batch: b, Outcome: Outcome{Results: make([]Result, len(b.Candidates)+len(b.Marks))}}
	var all []int
	for i, c := range b.Candidates {
		if Size(b.File, c) > 0 {
			all = append(all, i)
		}
	}
	if len(all) == 0 && len(b.Marks) > 0 {
		s.build(ctx, nil)
	}
	for pending, builds := [][]int{all}, 0; len(pending) > 0 && builds < maxBuilds && ctx.Err() == nil && !b.late(); {
		set := pending[0]
		if pending = pending[1:]; len(set) > 0 {
			pending, builds = append(s.build(ctx, set), pending...), builds+1
		}
	}
	return s.Outcome
}

func (b Batch) late() bool { return !b.Until.IsZero() && time.Now().After(b.Until) }

// build runs some candidates, and returns the sets that must be built again.
func (s *screening) build(ctx context.Context, set []int) [][]int {
	src, order := s.render(set)
	answer, built := s.run(ctx, src, order)
	found := readResults(string(answer.Stdout), len(order)+len(s.Marks), s.Files, s.Pack.Search.Trials)
	whole := answer.Exit == 0 && built != nil
	if found[0].Status == Untried && !whole {
		return s.prune(order, string(answer.Stderr), built)
	}
	s.Original, s.Whole = found[0], whole
	copy(s.Results[len(s.Candidates):], found[1+len(order):])
	var left []int
	for id, i := range order {
		if s.Results[i] = found[id+1]; s.Results[i].Status == Untried {
			left = append(left, i)
		}
	}
	if whole || len(left) == 0 || s.late() {
		return nil
	}
	// The first that was not tried has ended the whole program.
	slices.Sort(left)
	s.Results[left[0]].Status = Slow
	return [][]int{left[1:]}
}

// worth returns how long each of so many candidates may spend on tests that pass.
func (b Batch) worth(candidates int) time.Duration {
	each := max(b.Report.Duration/4, 5*least)
	if !b.Alone || !b.RunsAlone() {
		return each
	}
	// The test at hand may have hundreds of rows, and whatever passes it meets those again among the other tests.
	return min(each, (b.Report.Duration+2*time.Second)/time.Duration(max(candidates, 1)))
}

// run returns the records of the tries as its output and what the tests printed as its errors, and the file as it was built.
// Candidates are tried in the order of the batch.
func (b Batch) run(ctx context.Context, src []byte, order []int) (answer lang.ToolOutput, built []byte) {
	t := b.TestRun
	if probed, err := t.Project.Apply(b.Probes); err == nil {
		t.Project = probed
	}
	t.Project = t.Project.With(map[string][]byte{b.File.Path: src, lang.RigDir + "/drive.sh": driveScript})
	rig := t.Pack.Search.Trials.Equip(t, t.Pack.Parse(b.File.Path, src))
	var picks []string
	for _, i := range slices.Sorted(slices.Values(order)) {
		picks = append(picks, strconv.Itoa(1+slices.Index(order, i)))
	}
	first, patience := 2*time.Second+t.Report.Duration, max(b.Patience, 1)
	if t.Report.TimedOut {
		first = 10 * least
	}
	rig.Env = append(rig.Env, "DARN_PICKS="+strings.Join(picks, " "), fmt.Sprint("DARN_WORKERS=", runtime.NumCPU()),
		fmt.Sprint("DARN_FIRST=", first.Milliseconds()), fmt.Sprint("DARN_LEAST=", int(least.Milliseconds())*patience),
		fmt.Sprint("DARN_TIMES=", 3*patience), fmt.Sprint("DARN_WORTH=", b.worth(len(order)).Milliseconds()))
	line := t.Line(b.Alone, t.Rigging()...)
	if !b.Until.IsZero() {
		rig.Limit = max(time.Until(b.Until), time.Second) + 5*time.Second
		line = fmt.Sprintf("timeout -s KILL %.1f %s", max(time.Until(b.Until), time.Second).Seconds(), shell.Join(shell.Argv(line)...))
	}
	rig.Line = line + ` >&2; status=$?; cat "$DARN_RIG"/results.* 2>/dev/null; exit $status`
	answer, err := t.Rigged(ctx, rig)
	if err != nil || answer.TimedOut {
		return lang.ToolOutput{}, nil
	}
	return answer, t.Project.With(rig.Files).Read(b.File.Path)
}
