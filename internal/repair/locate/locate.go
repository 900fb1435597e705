// Package locate ranks the lines at which the cause of a failing test may lie.
package locate

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// A Line is one of the project's, counted from 1.
type Line struct {
	File string
	Line int
}

// A Suspect is a line, and how much speaks against it: more than 0, and 1 for what the failing tests alone run.
type Suspect struct {
	Line
	Score float64
}

// Bounds on the work.
const (
	maxSuspects = 3000
	maxFiles    = 3000
	// few is the number of lines below which a trace is not worth a run, unless some test passes.
	few = 200
)

var speaksOfTests = regexp.MustCompile(`(?i)test|spec|check`)

// RunsTests reports whether a command calls a runner, or speaks of tests.
func RunsTests(site lang.Site, packs lang.Packs) bool {
	return speaksOfTests.MatchString(site.Command) ||
		slices.ContainsFunc(packs.Runners(), func(r *lang.TestRunner) bool { return site.Runs(r.Call) })
}

// Tests returns the failure as a run of tests, or false if no test has failed or hung.
func Tests(site lang.Site, packs lang.Packs, report *diag.Report, d diag.Diagnostic) (lang.TestRun, bool) {
	if d.Kind != diag.Assertion && d.Kind != diag.Crash && d.Kind != diag.Unknown && (d.Test == "" || !d.AtRunTime) || report.Idle {
		return lang.TestRun{}, false
	}
	t := packs.TestOf(site, d)
	t.Report = report
	if t.Pack != nil || d.Test == "" && !RunsTests(site, packs) {
		return t, t.Pack != nil
	}
	// The failure does not say which test it is, so it may be any. A runner's own language goes before that of scripts which it starts.
	only := packs.For(d.File)
	if only == nil {
		only = packOfRunner(site, packs)
	}
	t, ok := AllTests(site, packs, report, only)
	t.Failure = d
	return t, ok
}

// packOfRunner returns the first pack that has one of the command's runners, or nil.
func packOfRunner(site lang.Site, packs lang.Packs) *lang.Pack {
	calls := site.Calls()
	for _, pack := range packs {
		if slices.ContainsFunc(calls, func(call script.Call) bool { return lang.Packs{pack}.RunnerOf(call.Args) != nil }) {
			return pack
		}
	}
	return nil
}

// AllTests returns a run of the project's tests in one language, or if that is nil, in the first that has any.
func AllTests(site lang.Site, packs lang.Packs, report *diag.Report, only *lang.Pack) (lang.TestRun, bool) {
	t := lang.TestRun{Site: site, Report: report, Pack: only}
	for _, file := range site.Project.Files() {
		pack := packs.For(file)
		if pack == nil || t.Pack != nil && pack != t.Pack || len(t.Files) == few {
			continue
		}
		if pack.HasTests(site.Project, file) {
			t.Pack, t.Files = pack, append(t.Files, file)
		}
	}
	return t, len(t.Files) > 0
}

// Suspects ranks lines by what the failing cases run against the passing
// ones, by the values in the failure, by the stack, by what the tests name, and by what has changed lately.
func Suspects(ctx context.Context, t lang.TestRun, work *delta.Work, last *Trace) []Suspect {
	code := &index{TestRun: t, files: map[string]*lang.File{}}
	near := code.reach(ctx)
	var covered map[Line]float64
	if len(near) > few || len(near) == 0 || t.Report.Count(diag.Passed) > 0 {
		covered = code.trace(ctx, last).scores(code.failingLine(t.Failure))
		code.throughOrigins(covered)
	}
	scores := map[Line]float64{}
	for at, nearness := range near {
		// What a test stops short of may be wrong too.
		if scores[at] = nearness; len(covered) > 0 {
			scores[at] = nearness / 10
		}
	}
	for at, ochiai := range covered {
		scores[at] = ochiai + near[at]/10
	}
	depth := 0.0
	for _, frame := range append([]diag.Frame{{Place: t.Failure.Place}}, t.Failure.Stack...) {
		if at := (Line{frame.File, frame.Line}); code.isCode(at) && depth < 4 {
			depth++
			scores[at] = max(scores[at], 0.2) * (1 + 0.5/depth)
			// What crashes has often been let through by its guard.
			if guard, ok := code.guard(at); ok && depth == 1 {
				scores[guard] = max(scores[guard], decided*scores[at])
			}
		}
	}
	for at, lately := range changed(t.Project, work) {
		scores[at] *= 1 + lately
	}
	var ranked []Suspect
	for at, score := range scores {
		ranked = append(ranked, Suspect{at, score})
	}
	slices.SortFunc(ranked, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.File, b.File), a.Line.Line-b.Line.Line)
	})
	var suspects []Suspect
	spoken := code.spoken()
	for _, s := range ranked {
		if s.Score > 0 && len(suspects) < maxSuspects && ctx.Err() == nil && code.isCode(s.Line) {
			if s.Score *= code.weight(s.Line); spoken(s.Line) {
				s.Score *= named
			}
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return suspects
}

// changed weighs the lines that are not committed, those of the branch and those of the last commits.
func changed(project *source.Project, work *delta.Work) map[Line]float64 {
	weights := map[Line]float64{}
	weigh := func(changes []patch.Change, weight float64) {
		for _, c := range changes {
			now := project.Read(c.File)
			for _, e := range (patch.Change{Old: now, New: c.Old}).Edits() {
				first, _ := source.Position(now, e.Start)
				last, _ := source.Position(now, max(e.End-1, e.Start))
				// A long stretch says less of each of its lines.
				for line := first; line <= last; line++ {
					weights[Line{c.File, line}] = max(weights[Line{c.File, line}], weight/math.Sqrt(float64(last-first+1)))
				}
			}
		}
	}
	weight := 2.0
	for d := range work.All {
		weigh(d.Changes, weight)
		weight /= 2
	}
	if work != nil && work.Lately() != nil {
		weigh(project.Since(work.Lately()), 0.5)
	}
	return weights
}
