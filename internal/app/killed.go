package app

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/repair/automaton"
)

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
	if r.Status != record.Running || h.place.IsLive(r.ID) {
		return r
	}
	// It may have ended since it was read.
	if now, err := h.store.Run(ctx, r.ID); err == nil && now.Status == record.Running {
		r, _ = h.settle(ctx, now) // it is ended for this caller, whether or not that could be stored
	} else if err == nil {
		r = now
	}
	return r
}

// endIfKilled is settled for a run of any project. One that another machine may be at work on is left.
func (rs records) endIfKilled(ctx context.Context, r store.Run) store.Run {
	h := rs.at(&workspace.Workspace{Root: r.Project, Dir: ".", Home: rs.home}, "")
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
	if result.Status == record.Running || !r.Applied() && result.Review == nil {
		result.Success, result.Status, result.StopReason, result.Next = false, "failed", "interrupted",
			"Nothing was written. To go on: darn resume "+r.ID
		for i := range result.Bugs {
			result.Bugs[i].State = automaton.Escalate.String()
		}
	}
	text, err := json.Marshal(result)
	r.Status, r.Result = result.Status, string(text)
	return r, errors.Join(err, h.store.SetRun(ctx, r.ID, result.Status, result))
}
