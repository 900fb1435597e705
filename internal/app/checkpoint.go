package app

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/correction"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxLiveRounds is how many of its latest attempts a run shows before it has ended.
const maxLiveRounds = 12

// A checkpoint is what it takes to correct a run, or to go on with it.
type checkpoint struct {
	Options     Options         `json:"options" redact:"-"`
	Corrections correction.List `json:"corrections"`
	// Dir is the command's folder, from the project's root. It outlasts a move, which Options.Dir does not.
	Dir string `json:"dir,omitempty"`
	// Failures holds the key of each bug's failure, by the bug's id.
	Failures map[string]string `json:"failures"`
	// Variables names the secret variables whose values belong in the options.
	Variables []string `json:"variables,omitempty"`
	// Walk is true if the run was for the findings of one.
	Walk  bool   `json:"walk,omitempty"`
	Steps []step `json:"steps"`
}

// A step is a patch that has cured a bug.
type step struct {
	Bug      string            `json:"bug"`
	Failure  string            `json:"failure"`
	Strategy string            `json:"strategy"`
	Rule     string            `json:"rule,omitempty"`
	Why      string            `json:"why"`
	Evidence evidence.Evidence `json:"evidence"`
	Patch    patch.Patch       `json:"patch" redact:"-"`
	// Hashes holds those of the files that the patch was made to.
	Hashes map[string]string `json:"hashes" redact:"-"`
	Mark   string            `json:"mark"`
}

// Resumption returns the options with which Fix goes on with a run, or with ""
// the latest: the run's own. An Adapter is not kept, and must be set again.
func (h *History) Resumption(ctx context.Context, run string) (Options, error) {
	run, saved, err := h.checkpoint(ctx, run)
	if err == nil && h.place.IsLive(run) {
		err = refuse("conflict", `Wait for it, or halt it with darn correct "…".`, "The run %s is still under way.", run)
	}
	if err == nil && saved.Walk {
		err = refuse("usage", "To go on: darn walk NAME --fix --resume "+run, "The run %s was for the findings of a walk.", run)
	}
	if inside, _ := filepath.Rel(h.place.Root, saved.Options.Dir); saved.Dir != "" || !filepath.IsLocal(inside) {
		saved.Options.Dir = filepath.Join(h.place.Root, saved.Dir)
	}
	saved.Options.Resume, saved.Options.Home = run, h.place.Home
	if err != nil {
		return saved.Options, err
	}
	return saved.options()
}

func (h *History) checkpoint(ctx context.Context, run string) (string, checkpoint, error) {
	var saved checkpoint
	found, err := h.store.Checkpoint(ctx, run, &saved)
	return found, saved, notFound(err, "run "+run+" to go on from", "darn log")
}

// rejoin returns the result of the run that has this one's id, if it has ended. If it was cut off, this one resumes it.
func (r *run) rejoin(ctx context.Context) (*Result, error) {
	h := r.history
	err := h.store.MoveRun(ctx, r.id)
	record, missing := h.store.Run(ctx, r.id)
	if err != nil || errors.Is(missing, store.ErrNotFound) {
		return nil, err
	}
	if err = missing; err == nil && record.Status == store.Running {
		_, err = h.settle(ctx, record)
	}
	if err != nil {
		return nil, err
	}
	result, err := h.Result(ctx, r.id)
	if err != nil || result.StopReason != "interrupted" {
		return result, err
	}
	if _, _, err := h.checkpoint(ctx, r.id); err == nil {
		r.Resume = r.id
	}
	return nil, nil
}

// begin puts the run on record, with what an earlier one has left it.
func (r *run) begin(ctx context.Context) (err error) {
	if r.Resume != "" {
		if _, r.earlier, err = r.history.checkpoint(ctx, r.Resume); err != nil {
			return err
		}
	}
	return r.save(ctx, nil)
}

// save records how far the work has come. A new bug or patch is always saved. The
// states and attempts of the bugs are too, as long as that takes under a quarter of a second and a fiftieth of the time.
func (r *run) save(ctx context.Context, o *engine.Outcome) error {
	if o != nil && len(o.Bugs) == r.saved.bugs && o.Last == r.saved.last && r.saved.spent > 250*time.Millisecond+time.Since(r.began)/50 {
		return nil
	}
	defer func(began time.Time) { r.saved.spent += time.Since(began) }(time.Now())
	saved := checkpoint{Options: r.Options, Dir: r.place.Dir, Walk: r.web != nil, Corrections: r.earlier.Corrections, Failures: map[string]string{}}
	saved.Options.Dir = filepath.Join(r.place.Root, r.place.Dir)
	result := r.describe(nil)
	if o != nil {
		r.saved.bugs, r.saved.last = len(o.Bugs), o.Last
		for _, bug := range o.Bugs {
			saved.Failures[bug.ID], result.Bugs = correction.Key(bug.Diagnostics[0]), append(result.Bugs, describeBug(bug, false))
		}
		kept := o.Last.Rounds()
		for _, round := range kept {
			saved.Steps = append(saved.Steps, r.stepOf(round))
		}
		for _, round := range o.Rounds[max(len(o.Rounds)-maxLiveRounds, 0):] {
			result.Fixes = append(result.Fixes, describeRound(round, slices.Contains(kept, round)))
		}
		result.Attempts = len(result.Fixes)
	}
	// What the earlier run has proven is not lost if this one is cut short too.
	for _, s := range r.earlier.Steps {
		if !slices.ContainsFunc(saved.Steps, func(own step) bool { return own.Failure == s.Failure }) && (o == nil || !o.Last.Report.Passed) {
			saved.Steps = append(saved.Steps, s)
		}
	}
	r.redact(result)
	result.Status = store.Running
	return errors.Join(r.history.store.SaveRun(ctx, r.id, result.Command, result.Status, r.began, result), r.history.store.SaveCheckpoint(ctx, r.id, saved.redacted(r.redactor)))
}

func (r *run) stepOf(round *engine.Round) step {
	if s, ok := r.saved.steps[round.Version]; ok {
		return s
	}
	changes := round.Version.Changes()
	s := step{
		Bug: round.Bug.ID, Failure: correction.Key(round.Bug.Diagnostics[0]), Strategy: round.Strategy, Why: round.Why, Evidence: round.Evidence,
		Rule: round.Rule, Patch: patch.From(changes), Hashes: map[string]string{}, Mark: correction.Mark(changes),
	}
	for _, c := range changes {
		s.Hashes[c.File] = hash(c.Old)
	}
	r.saved.steps[round.Version] = s
	return s
}

// replay offers the patches of the run that is resumed. They are proven anew.
func (r *run) replay(_ context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(1, func() (candidates []strategy.Candidate) {
		for _, s := range r.earlier.Steps {
			stale := slices.ContainsFunc(s.Patch.Files(), func(file string) bool { return hash(p.Project.Read(file)) != s.Hashes[file] })
			if s.Failure == correction.Key(p.First()) && !stale && (len(r.Strategies) == 0 || slices.Contains(r.Strategies, s.Strategy)) {
				candidates = append(candidates, strategy.Candidate{
					Patch: s.Patch, Why: s.Why, Rule: s.Rule, Evidence: s.Evidence, TryFirst: true, From: s.Strategy,
				})
			}
		}
		return candidates
	})
}

// endDeadRuns ends the runs whose process has died, and each of their bugs. Where the store takes
// nothing more, they stay for the next start: what is on record must still be readable.
func (h *History) endDeadRuns(ctx context.Context) error {
	runs, err := h.store.Unfinished(ctx)
	for _, r := range runs {
		h.settled(ctx, r)
	}
	return err
}

// settled returns a run as it has ended, if its process has died.
func (h *History) settled(ctx context.Context, r store.Run) store.Run {
	if r.Status != store.Running || h.place.IsLive(r.ID) {
		return r
	}
	// It may have ended since it was read.
	if now, err := h.store.Run(ctx, r.ID); err == nil && now.Status == store.Running {
		r, _ = h.settle(ctx, now) // it is ended for this caller, whether or not that could be stored
	} else if err == nil {
		r = now
	}
	return r
}

// Settled returns a run of any project as it has ended, if its process has died.
func (a *Apps) Settled(ctx context.Context, r store.Run) store.Run {
	h := &History{place: &workspace.Workspace{Root: r.Project, Dir: ".", Home: a.home}, store: a.store.For("", r.Project)}
	if !h.place.Died(r.ID) {
		return r
	}
	_ = h.locked(ctx, func() error { return nil }) // this takes back a write that was cut off, if the folder is still there
	return h.settled(ctx, r)
}

// settle ends a run that no process is at work on. If it got as far as its write or its review, its result stands.
func (h *History) settle(ctx context.Context, r store.Run) (store.Run, error) {
	var result Result
	if err := json.Unmarshal([]byte(r.Result), &result); err != nil {
		return r, err
	}
	review, err := h.store.Review(ctx, r.ID)
	if err == nil {
		result.Review = &review.ID
	}
	if result.Status == store.Running || !r.Applied() && result.Review == nil {
		result.Success, result.Status, result.StopReason, result.Next = false, "failed", "interrupted", "Nothing was written. To go on: darn resume "+r.ID
		for i := range result.Bugs {
			result.Bugs[i].State = automaton.Escalate.String()
		}
	}
	text, err := json.Marshal(result)
	r.Status, r.Result = result.Status, string(text)
	return r, errors.Join(err, h.store.SetRun(ctx, r.ID, result.Status, result))
}
