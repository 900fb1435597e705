package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/repair/engine"
)

// conclude writes a run's patch if it may, and leaves a review if a person is needed.
func (r *run) conclude(ctx context.Context, result *Result, o *engine.Outcome) error {
	if o == nil || result.Status == "noop" {
		return nil
	}
	// If darn is killed after the write or the review, endDeadRuns finds the result here.
	if err := r.history.store.SaveRun(ctx, r.id, result.Command, record.Running, r.began, result); err != nil {
		return err
	}
	// The first version may differ from the disk too, by what a cycle has delivered. That is no patch of this run's.
	var changes []patch.Change
	if o.Last.Previous != nil {
		changes = o.Last.Project.Changes()
	}
	sure := len(changes) > 0 && slices.Index(confidences, *result.Confidence) >= slices.Index(confidences, r.MinConfidence)
	if sure && !r.DryRun && r.PullRequest && result.Success {
		r.history.release()
		r.Progress(Event{Step: "write", Message: "Opening a pull request"})
		if err := r.history.offer(ctx, result, changes, ""); err != nil {
			result.Next = "There is no pull request: " + err.Error() + "."
			r.redact(result)
			return r.history.leaveReview(ctx, result, changes)
		}
	} else if sure && !r.DryRun && !r.PullRequest && (result.Success || o.Guarded) {
		if err := r.write(ctx, result, changes); err != nil || !result.Applied {
			return err
		}
	}
	if sure && result.Success {
		return nil
	}
	if r.Partial && !sure && !result.Success && len(changes) > 0 {
		result.Remarks = append(result.Remarks, "The progress is not written, since it is rated below --min-confidence.")
	}
	if result.Success {
		result.Next = fmt.Sprintf("The patch is rated %s, below --min-confidence %s.", *result.Confidence, r.MinConfidence)
	}
	if result.Draft != "" && !result.Applied {
		changes = r.drafted.Changes()
	}
	return r.history.leaveReview(ctx, result, changes)
}

func (r *run) write(ctx context.Context, result *Result, changes []patch.Change) error {
	r.Progress(Event{Step: "write", Message: "Writing the patch"})
	var backups map[string]string
	err := r.history.locked(ctx, func() (err error) {
		backups, err = r.history.apply(ctx, r.id, changes)
		return err
	})
	if changed, ok := errors.AsType[*workspace.Changed](err); ok {
		result.keptChanging(changed.File)
		return nil
	}
	if err != nil {
		return err
	}
	result.Applied = true
	for _, fix := range result.Fixes {
		for i := range fix.Edits {
			fix.Edits[i].Backup = backups[fix.Edits[i].File]
		}
	}
	return nil
}
