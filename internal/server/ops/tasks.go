package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/retry"
)

// maxStarts is how often a task is begun. More, and it may be what kills the server.
const maxStarts = 5

// A Task is long work that outlives its request, and the server.
type Task struct {
	ID        string `json:"task_id"`
	Operation string `json:"operation"`
	Status    string `json:"status" jsonschema:"queued, running, done, failed or cancelled"`
	Run       string `json:"run,omitempty" jsonschema:"the id of the run that it makes"`
	App       string `json:"app_name,omitempty"`
	Command   string `json:"command,omitempty"`
	Progress  string `json:"progress,omitempty" jsonschema:"its latest step"`
	// Result is the operation's reply, and Error why there is none.
	Result  map[string]any `json:"result,omitempty"`
	Error   *app.Error     `json:"error,omitempty"`
	Starts  int            `json:"starts" jsonschema:"how often the work was begun"`
	Created time.Time      `json:"created_at"`
	Updated time.Time      `json:"updated_at"`
}

// An Ending is what is stored of a task's end.
type Ending struct {
	Reply Reply      `json:"reply,omitzero"`
	Error *app.Error `json:"error,omitempty"`
}

// EndingOf reads that of a task. It is empty until the task has ended.
func EndingOf(t record.Task) (e Ending) {
	_ = json.Unmarshal([]byte(t.Result), &e) // End wrote it
	return e
}

// Describe returns a task as a caller sees it.
func Describe(t record.Task) Task {
	var e struct {
		Reply struct{ Fields map[string]any }
		Error *app.Error
	}
	_ = json.Unmarshal([]byte(t.Result), &e) // as above
	return Task{
		ID: t.ID, Operation: t.Operation, Status: t.Status, Run: t.Run, Result: e.Reply.Fields, Error: e.Error,
		App: t.App, Command: t.Command, Progress: t.Progress,
		Starts: t.Starts, Created: record.Time(t.Created), Updated: record.Time(t.Updated),
	}
}

// Submit checks a call as Call does, stores it, and has it carried out in the background.
// With join, if the same call waits or runs already, it returns that one's task.
func (s *Service) Submit(ctx context.Context, op *Op, user string, args map[string]any, join bool) (record.Task, error) {
	c := s.newCall(Caller{User: user}, "")
	input, err := c.admit(ctx, op, args)
	if err != nil {
		return record.Task{}, err
	}
	t := record.Task{ID: id.New("t"), Owner: user, Operation: op.Name, Input: string(input)}
	if op.MakesRun {
		t.Run = id.New("r")
	}
	c.label(ctx, &t)
	if join {
		s.adding.Lock()
		defer s.adding.Unlock()
		if like, err := s.API.Tasks().TaskLike(ctx, t); !errors.Is(err, app.ErrNoTask) {
			return like, err
		}
	}
	if t, err = s.API.Tasks().AddTask(context.WithoutCancel(ctx), t, s.MaxQueue); errors.Is(err, app.ErrNoTask) {
		return t, s.full()
	} else if err == nil {
		s.begin(t)
	}
	return t, err
}

// Recover takes up the tasks that an earlier server has left.
func (s *Service) Recover(ctx context.Context) error {
	tasks, err := s.API.Tasks().UnendedTasks(ctx)
	for _, t := range tasks {
		s.begin(t)
	}
	return err
}

// worked is a task that this process has begun.
type worked struct {
	cancel func()
	ended  chan struct{}
}

func (s *Service) begin(t record.Task) {
	ctx, cancel := context.WithCancel(s.life)
	w := &worked{cancel, make(chan struct{})}
	s.mu.Lock()
	s.local[t.ID] = w
	s.mu.Unlock()
	go func() {
		if err := s.see(ctx, t); err != nil && ctx.Err() == nil && s.life.Err() == nil {
			_ = s.End(ctx, t.ID, record.Failed, err) // if the store is gone too, the next start takes it up
		}
		s.mu.Lock()
		delete(s.local, t.ID)
		s.mu.Unlock()
		cancel()
		close(w.ended)
	}()
}

// see sees a task through, or to the fleet.
func (s *Service) see(ctx context.Context, t record.Task) error {
	if t.Operation == record.Job && s.Fleet != nil {
		return s.handOver(ctx, t)
	}
	if t.Starts >= maxStarts {
		return app.Refuse("conflict", "Look at the server's log.", "The server has died %d times during this work.", t.Starts)
	}
	release, err := s.Turn(ctx, t.Owner)
	if err != nil {
		return err
	}
	defer release()
	return s.Work(ctx, t.ID)
}

// Work carries a task out, unless it has ended. After an error it has not ended, and may be worked on again.
func (s *Service) Work(ctx context.Context, task string) error {
	t, err := s.API.Tasks().StartTask(ctx, task)
	if errors.Is(err, app.ErrNoTask) {
		return nil
	} else if err != nil {
		return err
	}
	steady := context.WithoutCancel(ctx)
	c := s.newCall(Caller{User: t.Owner, Progress: func(e app.Event) {
		if e.Step != "trial" {
			// the work matters more than its account
			_ = s.API.Tasks().AddEvent(steady, t.ID, record.Event{Step: e.Step, Bug: e.Bug, Message: e.Message})
		}
	}}, t.Run)
	reply, err := c.redo(ctx, t)
	switch {
	case err == nil:
		s.Log.Info("task", "id", t.ID, "operation", t.Operation, "user", t.Owner, "status", record.Done)
		return s.succeed(steady, t, Ending{Reply: reply})
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), s.API.Tasks().RequeueTask(steady, t))
	case errors.As(err, new(*app.Error)):
		return s.End(ctx, t.ID, record.Failed, err)
	}
	return err
}

// succeed ends a task with its reply. If the task may have written and the store fails, the reply
// is served from memory until the store takes it.
func (s *Service) succeed(ctx context.Context, t record.Task, e Ending) error {
	err := s.API.Tasks().EndTask(ctx, t.ID, record.Done, e)
	if err == nil || Find(t.Operation).Effect != Writes {
		return err
	}
	s.Log.Error("saving a task's reply", "id", t.ID, "error", err.Error())
	text, _ := json.Marshal(e) // it was read from JSON
	t.Status, t.Result = record.Done, string(text)
	s.unsaved.Store(t.ID, t)
	go retry.Do(s.life, func(int) (time.Duration, error) { //nolint:errcheck // if the server stops first, the next one takes the task up
		err := s.API.Tasks().EndTask(s.life, t.ID, record.Done, e)
		if err == nil {
			s.unsaved.Delete(t.ID)
		}
		return time.Second, err
	})
	return nil
}

// task returns a task by its id.
func (s *Service) task(ctx context.Context, id string) (record.Task, error) {
	if t, ok := s.unsaved.Load(id); ok {
		return t.(record.Task), nil
	}
	return s.API.Tasks().Task(ctx, id)
}

// begun returns a task that this process is at work on, or nil.
func (s *Service) begun(task string) *worked {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.local[task]
}

// redo checks a task's call once more, since an app may have passed to someone else while it waited.
func (c *call) redo(ctx context.Context, t record.Task) (Reply, error) {
	var args map[string]any
	op, err := Find(t.Operation), json.Unmarshal([]byte(t.Input), &args)
	if op == nil || err != nil {
		return Reply{}, cmp.Or(err, errors.New("a later darn has stored the operation "+t.Operation))
	}
	input, err := c.admit(ctx, op, args)
	if err != nil {
		return Reply{}, err
	}
	return c.do(ctx, op, input)
}

// End gives a task that has no reply its last status, unless it has ended.
func (s *Service) End(ctx context.Context, task, status string, cause error) error {
	told := s.PublicError(cause)
	s.Log.Info("task", "id", task, "status", status, "code", told.Code)
	return s.API.Tasks().EndTask(context.WithoutCancel(ctx), task, status, Ending{Error: told})
}

// Cancel stops a task, and returns it as it has ended. A write that had begun is finished, and the task is then done.
func (s *Service) Cancel(ctx context.Context, task string) (record.Task, error) {
	if w := s.begun(task); w != nil {
		w.cancel()
		<-w.ended
	}
	t, err := s.task(ctx, task)
	if err != nil || t.Ended() {
		return t, err
	}
	if err := s.End(ctx, task, record.Cancelled, context.Canceled); err != nil {
		return t, err
	}
	// A job that has ended is not begun, so the fleet need not hear of it for it to count.
	if t.Operation == record.Job && s.Fleet != nil {
		if err := s.Fleet.Cancel(ctx, task); err != nil {
			s.Log.Warn("cancelling a job", "id", task, "error", err.Error())
		}
	}
	return s.API.Tasks().Task(ctx, task)
}

// Follow returns a task once it has ended, ctx has, or the server stops. Unless tell is nil, it gets each event after a number.
// It reads the store, so it follows work on any machine.
func (s *Service) Follow(ctx context.Context, task string, after int, tell func([]record.Event)) (record.Task, error) {
	for pause := 5 * time.Millisecond; ; pause = min(pause*5/4, 250*time.Millisecond) {
		working := s.begun(task) != nil
		t, err := s.task(ctx, task)
		if err == nil && tell != nil {
			var events []record.Event
			events, err = s.API.Tasks().Events(ctx, task, after)
			if tell(events); len(events) > 0 {
				after = events[len(events)-1].Number
			}
		}
		// Work here may still end with a write to report, even if the store has gone.
		if t.Ended() {
			return t, nil
		} else if err != nil && !working {
			return t, err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return t, ctx.Err()
		case <-s.life.Done():
			return t, nil
		}
	}
}

type taskArgs struct {
	Task recordID `json:"task_id"`
}

func (c *call) getTask(ctx context.Context, in taskArgs) (Task, error) {
	t, err := c.task(ctx, string(in.Task))
	return Describe(t), err
}

func (c *call) cancelTask(ctx context.Context, in taskArgs) (Task, error) {
	t, err := c.Cancel(context.WithoutCancel(ctx), string(in.Task))
	return Describe(t), err
}

type tasksArgs struct {
	Status taskStatus `json:"status,omitempty" jsonschema:"by default any; unended is queued or running"`
	listArgs
}

type taskList struct {
	Tasks []Task `json:"tasks"`
	more
}

func (c *call) listTasks(ctx context.Context, in tasksArgs) (taskList, error) {
	records, next, err := c.api.TaskPage(ctx, in.page(), c.filter(in.listArgs, string(in.Status)))
	list := taskList{[]Task{}, more{next}}
	for _, t := range records {
		list.Tasks = append(list.Tasks, Describe(t))
	}
	return list, err
}
