package app

import (
	"context"
	"errors"
	"iter"
	"path/filepath"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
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
		err = Refuse("conflict", `Wait for it, or halt it with darn correct "…".`, "The run %s is still under way.", run)
	}
	if err == nil && saved.Walk {
		err = Refuse("usage", "To go on: darn walk NAME --fix --resume "+run, "The run %s was for the findings of a walk.", run)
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
	stored, missing := h.store.Run(ctx, r.id)
	if err != nil || errors.Is(missing, store.ErrNotFound) {
		return nil, err
	}
	if err = missing; err == nil && stored.Status == record.Running {
		stored, err = h.settle(ctx, stored)
	}
	if err != nil {
		return nil, err
	}
	result, err := resultOf(stored)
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

// save records how far the work has come. A new bug or patch is always saved, if it took a run. All else
// is too, as long as that takes under a tenth of a second and a fiftieth of the time.
func (r *run) save(ctx context.Context, o *engine.Outcome) error {
	cheap := o != nil && (len(o.Bugs) == r.saved.bugs && o.Last == r.saved.last || o.Last.Previous != nil && o.Last.Report.Partial)
	if cheap && r.saved.spent > 100*time.Millisecond+time.Since(r.began)/50 {
		return nil
	}
	defer func(began time.Time) { r.saved.spent += time.Since(began) }(time.Now())
	saved := checkpoint{
		Options: r.Options, Dir: r.place.Dir, Walk: r.web != nil, Corrections: r.earlier.Corrections,
		Failures: map[string]string{},
	}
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
		if !slices.ContainsFunc(saved.Steps, func(own step) bool { return own.Failure == s.Failure }) &&
			(o == nil || !o.Last.Report.Passed) {
			saved.Steps = append(saved.Steps, s)
		}
	}
	r.redact(result)
	result.Status = record.Running
	return errors.Join(r.history.store.SaveRun(ctx, r.id, result.Command, result.Status, r.began, result),
		r.history.store.SaveCheckpoint(ctx, r.id, saved.redacted(r.redactor)))
}

func (r *run) stepOf(round *engine.Round) step {
	if s, ok := r.saved.steps[round.Version]; ok {
		return s
	}
	changes := round.Version.Changes()
	s := step{
		Bug: round.Bug.ID, Failure: correction.Key(round.Bug.Diagnostics[0]), Strategy: round.Strategy,
		Why: round.Why, Evidence: round.Evidence,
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
