package search

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/trial"
)

// A Change is one whose tests are measured. The site's project has it, and its command passes.
type Change struct {
	lang.Site
	Packs  lang.Packs
	Before *source.Project
	// Run runs the command on a version of the project.
	Run    func(ctx context.Context, project *source.Project) (*diag.Report, error)
	Notify func(message string)
}

// Strength is what the tests made of the faults in a change.
type Strength struct {
	// Caught counts the faults for which a test failed or hung.
	Caught int
	// Survivors holds those with which the command has passed, and Unrun the lines that no test runs. Both are in the order of the source.
	Survivors []Survivor
	Unrun     []Unrun
	// Untried counts the faults that got no verdict. Of those, Doubtful had passed their fast trials.
	Untried, Doubtful int
	FirstUntried      locate.Line
	// Obstacle is the run that failed with no fault in it, if it did. Nothing has been tried then.
	Obstacle *diag.Report
}

// A Survivor is a fault that no test notices. Search holds the lines that it changes, and Why completes "No test fails if …".
type Survivor struct {
	locate.Line
	Search, Replace, Why string
}

// Unrun is a stretch of changed lines that no test runs, and the number of faults that could be planted there.
type Unrun struct {
	locate.Line
	Last, Faults int
}

// A fault is an edit on its way to a fate.
type fault struct {
	*edit
	in   *target
	line int
	// turn is its place among those of its line. Each line has its first fault tried before any has its second.
	turn   int
	fate   fate
	judged bool
	// quiet is true once whole fast trials have found nothing against it.
	quiet bool
}

// inTurn orders faults by their turns, and within one by their costs, which are random.
func inTurn(a, b *fault) int { return cmp.Or(a.turn-b.turn, cmp.Compare(a.cost, b.cost)) }

// A target is a changed file.
type target struct {
	*mutator
	tests lang.TestRun
	// statements holds the innermost one of each changed line.
	statements map[int]*tree.Node
	waiting    []*fault // for a fast trial
	// unrun holds the lines that the fast trials have not reached, and trap fails in each of them.
	unrun map[int]bool
	trap  *fault
}

// A measurement is the work on one change.
type measurement struct {
	Change
	control *diag.Report
	targets []*target
	faults  []*fault
	// bare is true once a linter has refused a fault. From then on only the command's tests are run.
	bare bool
}

// Measure plants faults in the lines that a change has written, other than tests, and finds those that no test notices.
// It stops when ctx ends, and has then spread its time over all those lines.
func Measure(ctx context.Context, c Change) Strength {
	m := &measurement{Change: c}
	if m.plan(); len(m.targets) == 0 {
		return Strength{}
	}
	// Faults run in isolation, and a test that needs the network would seem to catch them all.
	c.Notify(fmt.Sprintf("Planting %d faults in the changed lines", len(m.faults)))
	var err error
	if m.control, err = c.Run(ctx, c.Project.With(nil)); err != nil {
		return m.sum()
	}
	if !m.control.Passed {
		s := m.sum()
		s.Obstacle = m.control
		return s
	}
	for more := true; more && ctx.Err() == nil; {
		var round []*fault
		more = false
		for i, t := range m.targets {
			round, more = append(round, m.screen(ctx, t, len(m.targets)-i)...), more || len(t.waiting) > 0
		}
		// What has passed its fast trials is the likeliest to survive, and can share runs.
		slices.SortStableFunc(round, inTurn)
		m.settle(ctx, slices.DeleteFunc(slices.Clone(round), func(f *fault) bool { return !f.quiet }))
		m.settle(ctx, round)
	}
	return m.sum()
}

// plan finds the targets and their faults.
func (m *measurement) plan() {
	changes, random := m.Project.Since(m.Before), rand.New(rand.NewPCG(1, 2))
	runs := map[*lang.Pack]lang.TestRun{}
	for _, change := range changes {
		f := m.Packs.Parse(m.Project, change.File)
		if f == nil || f.Pack.IsTest(f.Path) || source.Protected(f.Path) {
			continue
		}
		if _, known := runs[f.Pack]; !known {
			runs[f.Pack], _ = locate.AllTests(m.Site, m.Packs, nil, f.Pack) // with no file of tests, the command may still check
		}
		t := &target{
			mutator: &mutator{File: f, Search: f.Pack.Search, kinds: f.Pack.Kinds}, tests: runs[f.Pack], statements: map[int]*tree.Node{},
		}
		lines, isCode := t.changedLines(formerly(change, changes)), locate.Code(t.tests)
		maps.DeleteFunc(lines, func(line int, _ bool) bool { return !isCode(locate.Line{File: f.Path, Line: line}) })
		byLine := t.faults(lines)
		for _, line := range slices.Sorted(maps.Keys(lines)) {
			if n := trial.Statement(f, line); n != nil {
				t.statements[line] = n
			}
			for turn, i := range random.Perm(len(byLine[line])) {
				byLine[line][i].cost = random.Float64()
				t.waiting = append(t.waiting, &fault{edit: byLine[line][i], in: t, line: line, turn: turn})
			}
		}
		slices.SortStableFunc(t.waiting, inTurn)
		if len(t.waiting)+len(t.statements) > 0 {
			m.targets, m.faults = append(m.targets, t), append(m.faults, t.waiting...)
		}
	}
}

// formerly returns a file's old text. A new file may be one that was moved.
func formerly(c patch.Change, all []patch.Change) []byte {
	for _, other := range all {
		if c.Old == nil && other.New == nil && (path.Base(other.File) == path.Base(c.File) || source.Same(other.Old, c.New)) {
			return other.Old
		}
	}
	return c.Old
}

// screen gives the next of a target's faults their fast trials, and returns those that are still open.
// So many files are left to share the time.
func (m *measurement) screen(ctx context.Context, t *target, files int) (open []*fault) {
	b := trial.Batch{TestRun: t.tests, File: t.File, Patience: 3}
	b.Report = m.control
	for size := 0; len(t.waiting) > 0 && len(open) < maxMutants && size < t.Trials.MaxSize; t.waiting = t.waiting[1:] {
		open, b.Candidates = append(open, t.waiting[0]), append(b.Candidates, t.waiting[0].patch)
		size += trial.Size(t.File, t.waiting[0].patch)
	}
	if t.unrun == nil {
		t.unrun = map[int]bool{}
		b.Marks = slices.Compact(slices.SortedFunc(maps.Values(t.statements), func(a, b *tree.Node) int { return a.Start - b.Start }))
	}
	if deadline, ok := ctx.Deadline(); ok {
		// The rest is for the plain runs.
		left := time.Until(deadline)
		b.Until = time.Now().Add(min(max(left/2/time.Duration(files), 6*m.control.Duration+10*time.Second), left*2/3))
	}
	if len(open)+len(b.Marks) == 0 || ctx.Err() != nil {
		return open
	}
	m.Notify(fmt.Sprintf("Screening %d faults in %s", len(open), t.Path))
	found := trial.Screen(ctx, b)
	for i, f := range open {
		f.result = found.Results[i]
		switch switched := trial.Size(t.File, f.patch) > 0; {
		case f.result.Broke:
			f.fate, f.judged = killed, true
		case f.result.Status == trial.Invalid:
			f.fate, f.judged = invalid, true
		default:
			f.quiet = switched && found.Whole && (f.result.Status != trial.Untried || !f.result.Ran)
		}
	}
	var traps patch.Patch
	for i, n := range b.Marks {
		if found.Whole && !found.Results[len(b.Candidates)+i].Ran {
			trap := t.guard(n, always, fmt.Sprintf(t.Pack.Flow.Trap, 0)) + "\n" + source.Indent(t.Src, n.Start)
			traps = append(traps, patch.Insert(t.Path, n.Start, trap))
			for line, statement := range t.statements {
				if statement == n {
					t.unrun[line] = true
				}
			}
		}
	}
	if traps != nil {
		t.trap = &fault{edit: &edit{file: t.File, patch: traps}, in: t, turn: -1, quiet: true}
		open = append(open, t.trap)
	}
	return open
}

// trapped reports whether a fault lies in a line that is not run, as far as is known.
func (f *fault) trapped() bool {
	return f.in.unrun[f.line] && (!f.in.trap.judged || f.in.trap.fate == survived)
}

// settle gives faults their plain runs, in order. A fast trial is no verdict, since it sees only a part of the command.
func (m *measurement) settle(ctx context.Context, faults []*fault) {
	for i, first := range faults {
		if first.judged || first.trapped() || ctx.Err() != nil {
			continue
		}
		group := []*fault{first}
		for _, f := range faults[i+1:] {
			if !f.judged && !f.trapped() && !slices.ContainsFunc(group, f.meets) {
				group = append(group, f)
			}
		}
		m.confirm(ctx, group)
	}
}

// meets reports whether one fault could hide what another does. Two that no test reaches both of can share a run.
func (f *fault) meets(other *fault) bool {
	if !f.quiet || !other.quiet || f.result.Stray || other.result.Stray {
		return true
	}
	for _, a := range f.patch {
		if slices.ContainsFunc(other.patch, func(b patch.Edit) bool { return a.File == b.File && a.Start <= b.End && b.Start <= a.End }) {
			return true
		}
	}
	return slices.ContainsFunc(f.result.Tests, func(test string) bool { return slices.Contains(other.result.Tests, test) })
}

// confirm runs the command with some faults at once. If it fails, each half gets a run.
func (m *measurement) confirm(ctx context.Context, group []*fault) {
	var all patch.Patch
	for _, f := range group {
		all = append(all, f.patch...)
	}
	m.Notify(fmt.Sprintf("Running the command with %d of them", len(group)))
	result, err := m.fate(ctx, all)
	switch {
	case err != nil:
	case result == survived || len(group) == 1:
		for _, f := range group {
			f.fate, f.judged = result, true
		}
	default:
		m.confirm(ctx, group[:len(group)/2])
		m.confirm(ctx, group[len(group)/2:])
	}
}

func (m *measurement) fate(ctx context.Context, faults patch.Patch) (fate, error) {
	project, err := m.Project.Apply(faults)
	if err != nil {
		return invalid, err
	}
	var report *diag.Report
	if m.bare {
		report, err = m.Runner.Try(ctx, project, lang.Task{Dir: ".", Line: m.TestsAlone(m.Packs)})
	} else {
		report, err = m.Run(ctx, project)
	}
	switch {
	case err != nil:
		return invalid, err
	case report.Passed:
		return survived, nil
	case !m.bare && m.TestsAlone(m.Packs) != "" && !slices.ContainsFunc(report.Diagnostics, isNoLint):
		m.bare = true
		return m.fate(ctx, faults)
	}
	return fateOf(&diag.Report{}, report, true), nil
}

func isNoLint(d diag.Diagnostic) bool { return d.Kind != diag.Lint && d.Kind != diag.Unused }

func (m *measurement) sum() (s Strength) {
	slices.SortStableFunc(m.faults, func(a, b *fault) int {
		return cmp.Or(cmp.Compare(a.file.Path, b.file.Path), a.patch[0].Start-b.patch[0].Start, cmp.Compare(a.why, b.why))
	})
	unreached := map[locate.Line]int{}
	for _, f := range m.faults {
		switch at := (locate.Line{File: f.file.Path, Line: f.line}); {
		case f.judged && f.fate == invalid:
		case f.trapped() && f.in.trap.judged:
			unreached[at]++
		case !f.judged:
			if s.Untried, s.FirstUntried = s.Untried+1, cmp.Or(s.FirstUntried, at); f.quiet {
				s.Doubtful++
			}
		case f.fate == killed:
			s.Caught++
		default:
			s.Survivors = append(s.Survivors, f.survivor())
		}
	}
	for _, t := range m.targets {
		for _, line := range slices.Sorted(maps.Keys(t.unrun)) {
			if !t.trap.judged || t.trap.fate != survived {
				break
			}
			at := locate.Line{File: t.Path, Line: line}
			if !t.unrun[line-1] {
				s.Unrun = append(s.Unrun, Unrun{Line: at})
			}
			last := &s.Unrun[len(s.Unrun)-1]
			last.Last, last.Faults = line, last.Faults+unreached[at]
		}
	}
	return s
}

func (f *fault) survivor() Survivor {
	e, src := f.patch[0], f.file.Src
	start, _ := source.LineAt(src, e.Start)
	_, end := source.LineAt(src, e.End-1)
	return Survivor{
		Line: locate.Line{File: f.file.Path, Line: f.line}, Why: f.why,
		Search:  strings.TrimSpace(string(src[start:end])),
		Replace: strings.TrimSpace(string(src[start:e.Start]) + e.Text + string(src[e.End:end])),
	}
}
