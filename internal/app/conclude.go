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

// conclude delivers the patch that the engine has made.
func (r *run) conclude(ctx context.Context, result *Result, o *engine.Outcome) error {
	if o == nil {
		return nil
	}
	// The first version may differ from the disk too, by what a cycle has delivered. That is no patch of this run's.
	var changes []patch.Change
	if o.Last.Previous != nil {
		changes = o.Last.Project.Changes()
	}
	return r.deliver(ctx, result, changes, o.Guarded)
}

func (r *run) isSure(grade Confidence) bool {
	return slices.Index(confidences, grade) >= slices.Index(confidences, r.MinConfidence)
}

// deliver writes a patch if it may, and leaves a review if a person is needed. One that is short of green must be guarded.
func (r *run) deliver(ctx context.Context, result *Result, changes []patch.Change, guarded bool) error {
	if result.Status == "noop" {
		return nil
	}
	// If darn is killed after the write or the review, endDeadRuns finds the result here.
	if err := r.history.store.SaveRun(ctx, r.id, result.Command, record.Running, r.began, result); err != nil {
		return err
	}
	sure := len(changes) > 0 && r.isSure(*result.Confidence)
	if sure && !r.DryRun && r.PullRequest && result.Success {
		r.history.release()
		r.Progress(Event{Step: "write", Message: "Opening a pull request"})
		if err := r.history.offer(ctx, result, changes, ""); err != nil {
			result.Next = "There is no pull request: " + err.Error() + "."
			r.redact(result)
			return r.history.leaveReview(ctx, result, changes)
		}
	} else if sure && !r.DryRun && !r.PullRequest && (result.Success || guarded) {
		if err := r.write(ctx, result, changes); err != nil || !result.Applied {
			return err
		}
	}
	if result.Applied && result.Success {
		r.history.closeSettled(ctx, result.Command)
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
