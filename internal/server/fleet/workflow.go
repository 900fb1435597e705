package fleet

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

// Workflows that are under way know these names, so they never change.
const workflowName, repairName, giveUpName = "darn.job", "darn.repair", "darn.give-up"

const (
	// maxTries is how often a job is handed to a worker.
	maxTries = 10
	// maxTry is far more than a fetch, a set-up and a run may take. The heartbeat finds a dead worker long before.
	maxTry = 12 * time.Hour
)

// An order is all that Temporal knows of a job.
type order struct {
	Task, Queue string
	Silence     time.Duration
}

// job is one activity. Only if every try of that has failed does another say so in the store.
func job(ctx workflow.Context, o order) error {
	err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		TaskQueue: o.Queue, StartToCloseTimeout: maxTry, HeartbeatTimeout: o.Silence,
		RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: maxTries, MaximumInterval: time.Minute},
	}), repairName, o.Task).Get(ctx, nil)
	if err == nil {
		return nil
	}
	// The workflow may have been cancelled in Temporal itself.
	after, _ := workflow.NewDisconnectedContext(ctx)
	after = workflow.WithActivityOptions(after, workflow.ActivityOptions{TaskQueue: anyWorker, StartToCloseTimeout: time.Minute})
	if err := workflow.ExecuteActivity(after, giveUpName, o.Task, temporal.IsCanceledError(err)).Get(after, nil); err != nil {
		return err
	}
	return err
}
