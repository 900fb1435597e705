// Package trial screens many candidates in one run of the tests. It builds them
// all into the file that they edit, behind a switch. The first time that the
// program reaches the switch, it tries each: it runs itself again, forks, or
// calls the test anew. What it finds only ranks candidates, and is no verdict.
//
// The program is told the candidates in $DARN_PICKS, and always tries 0, the code
// as it is, for $DARN_FIRST milliseconds. The others get $DARN_LEAST, and
// $DARN_TIMES what that one took. It appends to files $DARN_RIG/results.*: a line
// "@@ candidate pass|fail|slow test" for each try, and then what that printed.
package trial

import (
	"context"
	_ "embed"
	"fmt"
	"path"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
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
}

// A screening is a batch on its way.
type screening struct {
	Batch
	original Result
	results  []Result
	lone     bool // the last build blamed just one candidate
}

// Screen returns how the code as it is did, and then how each candidate did.
// Where the project's set-up defeats this, their status is Untried.
func Screen(ctx context.Context, b Batch) (original Result, results []Result) {
	s := &screening{Batch: b, results: make([]Result, len(b.Candidates))}
	var all []int
	for i, c := range b.Candidates {
		if Size(b.File, c) > 0 {
			all = append(all, i)
		}
	}
	for pending, builds := [][]int{all}, 0; len(pending) > 0 && builds < maxBuilds && ctx.Err() == nil; {
		set := pending[0]
		if pending = pending[1:]; len(set) > 0 {
			pending, builds = append(s.build(ctx, set), pending...), builds+1
		}
	}
	return s.original, s.results
}

// build runs some candidates, and returns the sets that must be built again.
func (s *screening) build(ctx context.Context, set []int) [][]int {
	src, order := s.render(set)
	log, records, built := s.run(ctx, src, len(order))
	found := readResults(records, s.Files, s.Pack.Search.Trials.Aborted)
	if len(found) == 0 {
		return s.prune(order, log, built)
	}
	s.original = found[0]
	var left []int
	for id, i := range order {
		if s.results[i] = found[id+1]; s.results[i].Status == Untried {
			left = append(left, i)
		}
	}
	// The first that was not tried has ended the whole program.
	if len(left) > 0 {
		s.results[left[0]].Status, left = Slow, left[1:]
	}
	return [][]int{left}
}

// prune drops the candidates that a failed build blames. If it blames none, they are halved.
func (s *screening) prune(order []int, log string, built []byte) [][]int {
	blamed, failed := blame(log, path.Base(s.File.Path), built)
	var left []int
	var last patch.Edit
	delete(blamed, 0)
	// A compiler that names one error at a time would take a build for each edit of that place.
	spread := s.lone && len(blamed) == 1
	s.lone = len(blamed) == 1
	for id, i := range order {
		switch e := s.Candidates[i][0]; {
		case blamed[id+1] || failed && len(order) == 1 || spread && e.Start == last.Start && e.End == last.End:
			s.results[i].Status, last = Invalid, e
		default:
			left = append(left, i)
		}
	}
	switch {
	case len(left) < len(order):
		return [][]int{left}
	case failed:
		return [][]int{left[:len(left)/2], left[len(left)/2:]}
	}
	return nil
}

// run returns what the tests printed, the records of the tries, and the file as it was built.
func (b Batch) run(ctx context.Context, src []byte, count int) (log, records string, built []byte) {
	t := b.TestRun
	if probed, err := t.Project.Apply(b.Probes); err == nil {
		t.Project = probed
	}
	t.Project = t.Project.With(map[string][]byte{b.File.Path: src, lang.RigDir + "/drive.sh": driveScript})
	rig := t.Pack.Search.Trials.Equip(t, t.Pack.Parse(b.File.Path, src))
	picks := make([]string, count)
	for i := range picks {
		picks[i] = strconv.Itoa(i + 1)
	}
	first, patience := 2*time.Second+t.Report.Duration, max(b.Patience, 1)
	if t.Report.TimedOut {
		first = 10 * least
	}
	rig.Env = append(rig.Env, "DARN_PICKS="+strings.Join(picks, " "), fmt.Sprint("DARN_WORKERS=", runtime.NumCPU()),
		fmt.Sprint("DARN_FIRST=", first.Milliseconds()), fmt.Sprint("DARN_LEAST=", int(least.Milliseconds())*patience),
		fmt.Sprint("DARN_TIMES=", 3*patience))
	rig.Line = t.Line(b.Alone) + ` >&2; cat "$DARN_RIG"/results.* 2>/dev/null`
	answer, err := t.Rigged(ctx, rig)
	if err != nil {
		return "", "", nil
	}
	return string(answer.Stderr), string(answer.Stdout), t.Project.With(rig.Files).Read(b.File.Path)
}
