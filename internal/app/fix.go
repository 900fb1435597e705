// Package app holds the use cases: fixing, verifying, the history of runs, and registered apps.
package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/strategy/change"
	"github.com/darn/darn/internal/repair/strategy/search"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// maxStarts is how often a run begins again because the user saved a file.
const maxStarts = 3

// Fix runs the command in a scratch view and repairs the project until it
// passes. A command that cannot be repaired is no error: the Result says why.
// If ctx ends the run, Fix returns a Result whose StopReason is "interrupted".
func Fix(ctx context.Context, o Options) (*Result, error) {
	a, err := Open(context.WithoutCancel(ctx), o.Home, "")
	if err != nil {
		return nil, err
	}
	defer a.Close()
	return a.Fix(ctx, o)
}

// Fix is the function Fix, with a store that is open.
func (a *API) Fix(ctx context.Context, o Options) (*Result, error) {
	r, ctx, err := a.openRun(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.end()
	if o.Run != "" {
		if ended, err := r.rejoin(context.WithoutCancel(ctx)); ended != nil || err != nil {
			return ended, err
		}
	}
	return r.fix(ctx)
}

func (r *run) fix(ctx context.Context) (*Result, error) {
	// Writing is brief, and is not left half done.
	steady := context.WithoutCancel(ctx)
	// A bad --since is refused before anything is on record.
	if err := r.openRevisions(steady, source.Open(r.place.Root)); err != nil {
		return nil, err
	}
	if err := r.begin(steady); err != nil {
		return nil, err
	}
	within, cancel := context.WithTimeout(ctx, r.Budget)
	defer cancel()
	if r.Upgrade != nil {
		return r.upgradeAndDeliver(ctx, within)
	}
	outcome, saved, err := r.repairSettled(within)
	if err != nil && within.Err() == nil {
		return nil, err
	}
	result := r.describe(outcome)
	if r.web != nil {
		result.NeedsPerson = append(result.NeedsPerson, r.web.notes()...)
	} else {
		r.markInherited(within, result, outcome)
		r.describeUpgrade(within, result, outcome)
	}
	switch {
	case r.isCutOff(ctx, result):
		return result, r.record(steady, result)
	case err != nil:
		r.ranOut(result)
	case saved != "":
		result.keptChanging(saved)
		outcome = nil
	}
	if outcome != nil && !result.Success {
		r.explainMiss(result, outcome)
	}
	r.redact(result)
	return r.finish(steady, result, errors.Join(r.conclude(steady, result, outcome), r.learn(steady, result, outcome)))
}

// isCutOff reports whether the user has ended the run, and says so in the result.
func (r *run) isCutOff(ctx context.Context, result *Result) bool {
	if ctx.Err() == nil && !r.place.Halted(r.id) {
		return false
	}
	if result.StopReason, result.Next = "interrupted", "Nothing was written. To go on: darn resume "+r.id; r.place.Halted(r.id) {
		result.StopReason = "corrected"
	}
	return true
}

func (r *run) ranOut(result *Result) {
	result.StopReason, result.Next = "budget", "The budget of "+r.Budget.String()+" ran out. Raise --budget, or name a quicker command."
}

// finish puts a result on record. After a write, an error is only a warning.
func (r *run) finish(ctx context.Context, result *Result, err error) (*Result, error) {
	err = errors.Join(err, r.record(ctx, result))
	if result.Applied || result.PullRequest != "" {
		result.Warning, err = r.redactor.Text(Warning(err)), nil
	}
	return result, err
}

// repairSettled repairs the project, and begins again if its files were saved
// meanwhile: a view may then have shown a mix of old and new. It returns the
// file that kept changing, if one did.
func (r *run) repairSettled(ctx context.Context) (outcome *engine.Outcome, saved string, err error) {
	for start := range maxStarts {
		project, since := source.Open(r.place.Root), time.Now()
		if outcome, err = r.repair(ctx, project); err != nil || outcome.Last.Previous == nil {
			return outcome, "", err
		}
		// From here to the write no other darn may write, or the proof would be of other files.
		if outcome.Last.Report.Passed {
			if err := r.history.hold(ctx); err != nil {
				return outcome, "", err
			}
		}
		// A log in the project may never stop changing.
		files := slices.DeleteFunc(project.Saved(since), func(file string) bool { return start > 0 && all.Packs.For(file) == nil })
		if len(files) == 0 {
			return outcome, "", nil
		}
		r.history.release()
		saved = files[0]
		r.Progress(Event{Step: "run", Message: saved + " was saved meanwhile"})
	}
	return outcome, saved, nil
}

// repair returns a nil outcome only if the first run was not finished.
func (r *run) repair(ctx context.Context, project *source.Project) (*engine.Outcome, error) {
	if r.web != nil {
		return r.repairFindings(ctx, project)
	}
	return r.repairCheck(ctx, project)
}

func (r *run) repairCheck(ctx context.Context, project *source.Project) (*engine.Outcome, error) {
	job, err := r.job(ctx, project)
	if err != nil {
		return nil, err
	}
	outcome, err := engine.Run(ctx, job)
	return outcome, errors.Join(err, r.save(context.WithoutCancel(ctx), outcome))
}

// job makes the first run of the check, and gathers the means to repair it.
func (r *run) job(ctx context.Context, project *source.Project) (engine.Job, error) {
	if err := r.openRevisions(ctx, project); err != nil {
		return engine.Job{}, err
	}
	judge, red, err := r.firstRun(ctx, project)
	if err != nil {
		return engine.Job{}, err
	}
	site := lang.Site{Project: project, Command: r.Command, Dir: r.place.Dir, Runner: r.command}
	if stale := change.Stale(ctx, site, all.Packs, red); stale != nil && !r.passedBefore(ctx, project) {
		red.Environment = stale
		job := r.jobFor(ctx, site, judge, red)
		job.Strategies = nil
		return job, nil
	}
	r.upgrade = r.noticeUpgrade(ctx, site, red)
	return r.jobFor(ctx, site, judge, red), nil
}

// passedBefore reports whether the command passes without the user's change of the source, with the packages that are installed now.
func (r *run) passedBefore(ctx context.Context, project *source.Project) bool {
	for earlier := range r.work.Earlier(nil) {
		if len(upgrade.Manifests(all.Packs, earlier, project)) > 0 {
			break
		}
		if earlier.Key() != project.Key() {
			report, err := r.command.Run(ctx, earlier)
			return err == nil && report.Passed
		}
	}
	return false
}

func (r *run) jobFor(ctx context.Context, site lang.Site, judge gate.Judge, red *diag.Report) engine.Job {
	job := engine.Job{
		Site: site, Red: red, Judge: judge, NoTests: r.web != nil, Packs: all.Packs, Strategies: r.strategies(ctx),
		Work: r.work, Corrections: r.earlier.Corrections,
		Restyle: func(ctx context.Context, before, after *source.Project) *source.Project {
			return change.Restyle(ctx, site, all.Packs.Until(ctx), before, after)
		},
		Agents: r.Agents, Attempts: r.Attempts, MaxBugs: r.MaxBugs, EditTests: r.EditTests, NoIsolation: r.NoIsolation,
		Partial: r.Partial, Refused: r.refused(ctx),
		Notify: func(step, bug, message string) { r.Progress(Event{Step: step, Bug: bug, Message: message}) },
		// A checkpoint that is lost only makes a resumption slower.
		Checkpoint: func(o *engine.Outcome) { _ = r.save(context.WithoutCancel(ctx), o) },
	}
	if m := r.model(ctx); m != nil {
		job.Model, job.Triage, job.Pin = m.Attempt, m.Triage, search.Pin
	}
	r.heed(ctx, &job)
	return job
}

func (r *run) firstRun(ctx context.Context, project *source.Project) (judge gate.Judge, red *diag.Report, err error) {
	if r.web != nil {
		r.Progress(Event{Step: "run", Message: "Replaying the findings"})
		judge = r.judge()
		judge.Check, judge.Guards = r.web.check, append(judge.Guards, r.ownChecks(project)...)
		red, err = judge.Check.Run(ctx, project)
		return judge, red, err
	}
	if red, err = r.fromLog(ctx, project); red != nil || err != nil {
		return r.judge(), red, err
	}
	if red, err = r.baseline(ctx, project); err == nil && r.OnlyNew {
		red, err = r.onlyNew().Sift(ctx, project, red)
	}
	return r.judge(), red, err
}
