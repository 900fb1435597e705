package locate

import (
	"bytes"
	"context"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"time"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/tree"
)

// A run is one case of a test: what the source did up to an assertion, or for one row of a table.
type run struct {
	// path holds the marks of the source in the order in which they were first met, and before those that the test met earlier.
	path, before []int
	// at is the statement at which it failed, if that is known.
	at *tree.Node
}

// A spectrum holds the cases that failed, and each different one that passed.
type spectrum struct {
	*marks
	failed, passed []run
}

// A Trace keeps the last run of all the tests with marks in them, which the other failures of that version share.
// The zero value holds none.
type Trace struct {
	key string
	spectrum
}

// trace runs the tests with marks in them. Where the marks cannot tell which case failed, the failing test is run alone.
func (x *index) trace(ctx context.Context, last *Trace) spectrum {
	files := x.markable()
	key := fmt.Sprint(x.Project.Key(), slices.Sorted(slices.Values(files)))
	if key != last.key || last.parsed[x.Files[0]] == nil {
		m := x.mark(files)
		met, log := x.follow(ctx, m, false)
		if len(bytes.TrimSpace(met)) == 0 && m.unmark(log) {
			met, _ = x.follow(ctx, m, false)
		}
		*last = Trace{key, m.read(met)}
	}
	s, m := last.spectrum, last.marks
	if len(s.failed) > 0 || len(s.passed) == 0 {
		return s
	}
	alone := s
	if x.RunsAlone() {
		met, _ := x.follow(ctx, m, true)
		alone = m.read(met)
	}
	if cases := slices.Concat(alone.failed, alone.passed); len(cases) > 0 {
		// A program stops at its failure.
		last := run{path: cases[len(cases)-1].path}
		for _, c := range cases {
			last.before = append(last.before, c.path...)
		}
		s.failed = []run{last}
	}
	return s
}

// follow returns the numbers of the marks that the tests have met, one to a line, and what they have printed. An empty line
// stands between two processes.
func (x *index) follow(ctx context.Context, m *marks, alone bool) (met, log []byte) {
	t, line := x.TestRun, x.Line(alone, x.Rigging()...)
	t.Project = t.Project.With(m.files)
	rig := t.Pack.Search.Tracer.Equip(t, m.files)
	if t.Report.TimedOut {
		line = fmt.Sprintf("timeout -s KILL %.0f %s", min(t.Report.Duration, 10*time.Second).Seconds(), shell.Join(shell.Argv(line)...))
	}
	rig.Line = line + ` >&2; for trace in "$DARN_RIG"/trace.*; do cat "$trace"; echo; done | head -c 15000000`
	answer, _ := t.Rigged(ctx, rig) // no answer, no cases
	return answer.Stdout, answer.Stderr
}

// A reader cuts a trace into cases.
type reader struct {
	spectrum
	now     run
	met     []int // by mark, the number of the last case that met it
	cases   int
	failing bool
	checks  bool // the test at hand has an assertion, and so is no hook
	// earlier holds the cases of the test at hand, and setUp what went before it.
	earlier []run
	setUp   []int
	// assertion is the last one begun, and open the statement that has failed in some case and not yet ended in this one.
	assertion, open *tree.Node
	seen            map[uint64]bool
	seed            maphash.Seed
}

func (m *marks) read(trace []byte) spectrum {
	r := &reader{spectrum: spectrum{marks: m}, met: make([]int, len(m.all)), cases: 1, seen: map[uint64]bool{}, seed: maphash.MakeSeed()}
	for line := range bytes.Lines(trace) {
		switch n, err := strconv.Atoi(string(bytes.TrimSpace(line))); {
		case err != nil || n < 0 || n >= len(m.all) || m.all[n].node == nil:
			r.endTest()
		case n%2 == 1:
			r.step(m.all[n])
		case r.met[n] != r.cases:
			r.met[n], r.now.path = r.cases, append(r.now.path, n)
		}
	}
	r.endTest()
	return r.spectrum
}

// step takes in a statement of a test.
func (r *reader) step(m mark) {
	within := func(n *tree.Node) bool { return n != m.node && n.Contains(m.node) && r.fileOf(n) == m.file.Path }
	switch {
	case m.after:
		r.open = nil
		return
	case m.fails:
		r.failing, r.now.at = true, m.node
		return
	case m.enters:
		r.endTest()
	case r.open == m.node || r.open != nil && m.repeats && m.node.Parent.Contains(r.open) && r.fileOf(r.open) == m.file.Path:
		r.endCase()
	case r.open == nil && (m.repeats || r.assertion != nil && !within(r.assertion)):
		r.endCase()
	}
	if m.asserts {
		r.assertion, r.checks = m.node, true
	}
	if m.watched {
		r.open = m.node
	}
}

func (r *reader) fileOf(n *tree.Node) string { return r.all[r.numbers[n]].file.Path }

// maxEarlier is how many cases before a failing one count as its set-up.
const maxEarlier = 20

func (r *reader) endCase() {
	if r.open != nil {
		r.failing, r.now.at = true, r.open
	}
	switch last := len(r.earlier) - 1; {
	case r.failing:
		// One that only checks has failed for what went before it.
		if len(r.now.path) == 0 && last >= 0 {
			r.now.path, r.earlier = r.earlier[last].path, r.earlier[:last]
		}
		r.now.before = slices.Clone(r.setUp)
		for _, c := range r.earlier[max(len(r.earlier)-maxEarlier, 0):] {
			r.now.before = append(r.now.before, c.path...)
		}
		if len(r.now.path) > 0 {
			r.failed = append(r.failed, r.now)
		}
	case len(r.now.path) > 0:
		r.earlier = append(r.earlier, r.now)
	}
	r.now, r.failing, r.assertion, r.open = run{}, false, nil, nil
	r.cases++
}

func (r *reader) endTest() {
	r.endCase()
	r.setUp = nil
	for _, c := range r.earlier {
		var h maphash.Hash
		h.SetSeed(r.seed)
		for _, n := range c.path {
			maphash.WriteComparable(&h, n)
		}
		if !r.checks {
			r.setUp = c.path
		}
		if !r.seen[h.Sum64()] {
			r.seen[h.Sum64()], r.passed = true, append(r.passed, c)
		}
	}
	r.earlier, r.checks = nil, false
}
