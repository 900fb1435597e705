package fleet

import (
	"context"
	"errors"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/server/ops"
)

// Work takes the jobs that need no other toolchains than these, until ctx ends. What is under way then goes to another worker.
func (f *Fleet) Work(ctx context.Context, service *ops.Service, toolchains []string) error {
	a, fatal := activities{service}, make(chan error, 1)
	for _, some := range subsets(toolchains) {
		queue := queueFor(some)
		w := worker.New(f.client, queue, worker.Options{
			MaxConcurrentActivityExecutionSize: service.Parallel, MaxConcurrentActivityTaskPollers: 1,
			DisableWorkflowWorker: queue != anyWorker, DisableEagerActivities: true, StickyScheduleToStartTimeout: time.Second,
			// The heartbeat is also how a cancellation arrives.
			MaxHeartbeatThrottleInterval: 5 * time.Second, WorkerStopTimeout: 30 * time.Second,
			OnFatalError: func(err error) {
				select {
				case fatal <- err:
				default:
				}
			},
		})
		if queue == anyWorker {
			w.RegisterWorkflowWithOptions(job, workflow.RegisterOptions{Name: workflowName})
			w.RegisterActivityWithOptions(a.giveUp, activity.RegisterOptions{Name: giveUpName})
		}
		w.RegisterActivityWithOptions(a.repair, activity.RegisterOptions{Name: repairName})
		if err := w.Start(); err != nil {
			return err
		}
		defer w.Stop()
	}
	service.Log.Info("working", "toolchains", toolchains, "parallel", service.Parallel)
	select {
	case <-ctx.Done():
		return nil
	case err := <-fatal:
		return err
	}
}

func subsets(names []string) [][]string {
	all := [][]string{nil}
	for _, name := range names {
		for _, without := range all {
			all = append(all, append([]string{name}, without...))
		}
	}
	return all
}

type activities struct{ *ops.Service }

// repair runs the same code as a server without a fleet does.
func (a activities) repair(ctx context.Context, task string) error {
	ctx, cancel := a.UntilStop(ctx)
	defer cancel()
	go func() {
		for tick := time.Tick(250 * time.Millisecond); ; { // the SDK sends only as many as are needed
			select {
			case <-tick:
				activity.RecordHeartbeat(ctx)
			case <-ctx.Done():
				return
			}
		}
	}()
	// Each queue has slots of its own, and the machine has only these. Whose job comes next is Temporal's choice.
	release, err := a.Turn(ctx, "")
	if err == nil {
		defer release()
		err = a.Work(ctx, task)
	}
	if err == nil || ctx.Err() != nil && a.Life().Err() == nil {
		return err
	}
	a.Log.Warn("a try has failed", "id", task, "error", err.Error())
	return errors.New("the try has failed; the worker's log has the cause")
}

func (a activities) giveUp(ctx context.Context, task string, cancelled bool) error {
	if cancelled {
		return a.End(ctx, task, record.Cancelled, context.Canceled)
	}
	return a.End(ctx, task, record.Failed, app.Refuse("gave_up", "The workers' logs have the causes.",
		"No worker has finished the job in %d tries.", maxTries))
}
