// Package engine drives each bug of a failing check through the automaton. It
// works on versions of the project in memory, and writes nothing.
package engine

import (
	"context"
	"errors"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/correction"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// A Job is a check that fails, and the means to repair it.
type Job struct {
	lang.Site
	Red   *diag.Report // the check's run on the site's project
	Judge gate.Judge
	Packs lang.Packs
	Work  *delta.Work
	// Restyle puts the lines that differ between two versions into the project's style. It may be nil.
	Restyle    func(ctx context.Context, before, after *source.Project) *source.Project
	Strategies []strategy.Strategy // the cheapest first
	// Model, if set, gets an attempt in each round in which the strategies have no patch.
	Model func(context.Context, *strategy.Problem, strategy.Attempt) strategy.Answer
	// Pin, if set, measures whether the tests pin a model's patch that works, and adds that to its evidence.
	Pin func(context.Context, *strategy.Problem, strategy.Candidate) strategy.Candidate
	// Triage, if set, rates the failures of bugs that wait. It returns nothing for those that it cannot rate.
	Triage func(context.Context, []diag.Diagnostic) map[int]strategy.Rating
	// Refused, if set, reports whether the user has undone or rejected one of these edits of the project before.
	Refused func([]patch.Change) bool
	// Corrections bind every strategy, and the model.
	Corrections correction.List
	Agents      int
	Attempts    int
	MaxBugs     int
	EditTests   bool
	// NoIsolation is true if invented code runs as the user's own does.
	NoIsolation bool
	// Partial is true if progress that is short of green may be written. It must then pass the guards.
	Partial bool
	// NoTests is true if the command is no run of tests, and so cannot be asked for coverage.
	NoTests bool
	// Notify is told of each step: "bug", "trial" or "verdict".
	Notify func(step, bug, message string)
	// Checkpoint is told in each tick, once the bugs have their new states, how far the work has come.
	Checkpoint func(*Outcome)
}

// An Outcome is how far the engine got.
type Outcome struct {
	// Last is the best version that was proven. Its check may still fail.
	Last   *Version
	Bugs   []*Bug
	Rounds []*Round
	// Trials counts the candidates that took a run of the check, and Screened those that took a fast trial.
	Trials, Screened int
	Remarks          []string // what strategies want the user to know
	Proof            []string // if the check passes
	Stop             string   // why the model is asked no more, if it is not
	Ticks            int
	Broken           string // the invariant that halted the run, if one did
	Guarded          bool   // the check still fails, and the guards pass
	Flaky            string // the test that flipped, if one did
}

type engine struct {
	Job
	Outcome
	err     error            // once it is set, no more work is begun
	board   []*Bug           // those that have not ended
	pending []*Bug           // those whose patches wait for a verdict, in their order
	tip     *Version         // Last with those patches
	plan    map[string]offer // the candidates that are known to work together, by their failures
	rated   bool
	runs    map[runKey]*diag.Report
	seen    map[string]bool // the versions that have been chosen, each bug's candidates, and the keys of Problem.Once
	longest time.Duration   // of the runs that ended
	trace   locate.Trace
}

var errFlaky = errors.New("a test is flaky")

// Run works bugs side by side until the check passes or no bug is left. The
// outcome holds even if the context ends or a view fails.
func Run(ctx context.Context, job Job) (*Outcome, error) {
	job.Packs = job.Packs.Until(ctx)
	e := &engine{Job: job, runs: map[runKey]*diag.Report{keyOf(job.Project): job.Red}}
	e.plan = map[string]offer{}
	e.seen = map[string]bool{job.Project.Key(): true}
	if !job.Red.TimedOut {
		e.longest = job.Red.Duration
	}
	e.Last = &Version{Project: job.Project, Report: job.Red}
	for goesOn := true; goesOn; {
		goesOn = e.tick(ctx)
	}
	for _, bug := range e.Bugs {
		bug.queue.close()
	}
	if e.err == nil && e.Last.Previous != nil {
		e.err = e.complete(ctx, e.Last)
	}
	e.stepBack()
	if errors.Is(e.err, errFlaky) {
		e.Last, e.err = e.Last.First(), nil
	}
	e.err = errors.Join(e.err, e.guardProgress(ctx))
	return &e.Outcome, e.err
}
