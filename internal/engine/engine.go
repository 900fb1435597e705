// Package engine drives each bug of a failing check through the automaton. It
// works on versions of the project in memory, and writes nothing.
package engine

import (
	"context"
	"errors"
	"time"

	"github.com/darn/darn/internal/automaton"
	"github.com/darn/darn/internal/delta"
	"github.com/darn/darn/internal/diag"
	"github.com/darn/darn/internal/gate"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/source"
	"github.com/darn/darn/internal/strategy"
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
	Model     func(context.Context, *strategy.Problem, strategy.Attempt) strategy.Answer
	Attempts  int
	MaxBugs   int
	EditTests bool
	// Notify is told of each step: "bug", "trial" or "verdict".
	Notify func(step, bug, message string)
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
	Flaky            string   // the test that flipped, if one did
}

type engine struct {
	Job
	Outcome
	runs    map[string]*diag.Report // by the key of the version
	seen    map[string]bool         // the versions that have been candidates, and the keys of Problem.Once
	longest time.Duration           // of the runs that ended
}

var errFlaky = errors.New("a test is flaky")

// Run works one bug at a time until the check passes or no bug is left. The
// outcome holds even if the context ends or a view fails.
func Run(ctx context.Context, job Job) (*Outcome, error) {
	e := &engine{Job: job, runs: map[string]*diag.Report{job.Project.Key(): job.Red}, seen: map[string]bool{job.Project.Key(): true}}
	if !job.Red.TimedOut {
		e.longest = job.Red.Duration
	}
	e.Last = &Version{Project: job.Project, Report: job.Red}
	var err error
	for err == nil && !e.Last.Report.Passed && len(e.Bugs) < e.MaxBugs {
		bug := e.observe()
		if bug == nil {
			break
		}
		if len(e.Strategies) == 0 && e.Model == nil && e.Last.Report.Environment == nil {
			e.suspects(ctx, bug)
		}
		err = e.work(ctx, bug)
	}
	for _, bug := range e.Bugs {
		bug.queue.close()
	}
	if e.Last.Report.Environment == nil {
		e.Last = e.Last.sound()
	}
	if errors.Is(err, errFlaky) {
		e.Last, err = e.Last.first(), nil
	}
	return &e.Outcome, err
}

// work carries out the automaton's effects for one bug. Once there is an
// error, each effect fails at once, so that the bug still ends.
func (e *engine) work(ctx context.Context, bug *Bug) (err error) {
	var round *Round
	for event := automaton.Tick; !bug.State.Ended(); {
		var effect automaton.Effect
		bug.State, effect = automaton.Step(bug.State, event)
		passed := false
		switch {
		case err != nil:
		case effect == automaton.Reproduce:
			passed = e.Last.shows(bug)
		case effect == automaton.Propose:
			round, err = e.analyse(ctx, bug)
			passed = err == nil && round.Version != nil
		case effect == automaton.Judge:
			passed, err = e.verify(ctx, round)
		}
		if event = automaton.Fail; passed {
			event = automaton.Pass
		}
	}
	return err
}
