package app

import (
	"context"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// ErrNoTask is how Tasks says that there is no such task, or no room for one.
var ErrNoTask = store.ErrNotFound

// Tasks is the server's durable queue. The methods of the store say what each does.
type Tasks interface {
	AddTask(ctx context.Context, t record.Task, most int) (record.Task, error)
	Task(ctx context.Context, id string) (record.Task, error)
	TaskLike(ctx context.Context, t record.Task) (record.Task, error)
	UnendedTasks(ctx context.Context) ([]record.Task, error)
	CountTasks(ctx context.Context, status string) (int, error)
	StartTask(ctx context.Context, id string) (record.Task, error)
	RequeueTask(ctx context.Context, t record.Task) error
	EndTask(ctx context.Context, id, status string, result any) error
	PruneTasks(ctx context.Context, now time.Time) error
	AddEvent(ctx context.Context, task string, e record.Event) error
	Events(ctx context.Context, task string, after int) ([]record.Event, error)
}

// Tasks returns the queue.
func (a *API) Tasks() Tasks { return a.store }

// FailSetUp ends a job's run before it has begun, and leaves a review with the output of its set-up command.
func (a *API) FailSetUp(ctx context.Context, o Options, output string) (*Result, error) {
	result := &Result{
		Run: o.Run, Command: o.Command, Status: "failed", StopReason: "environment", Review: new(id.New("rv")), FinalOutput: output,
		Fixes: []Attempt{}, Bugs: []Bug{},
		Cause: "The set-up command failed.", Next: "Its output is in finalOutput. Correct it, and submit the job again.",
	}
	s := a.store.For(a.user, o.Dir)
	if err := s.SaveRun(ctx, o.Run, o.Command, result.Status, time.Now(), result); err != nil {
		return nil, err
	}
	return result, s.SaveReview(ctx, store.Review{ID: *result.Review, Run: o.Run, Status: "pending", SHA256: hash([]byte(output))})
}
