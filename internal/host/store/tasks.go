package store

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/darn/darn/internal/base/record"
)

// Limits on what is kept of a task's progress: how many events, and the characters of each.
const (
	MaxEvents  = 5000
	maxMessage = 1000
)

const (
	laterColumns = `starts, created, updated, app, command, subject,
		coalesce((SELECT message FROM events WHERE task = tasks.id ORDER BY number DESC LIMIT 1), '')`
	taskColumns = `id, owner, operation, run, status, input, result, ` + laterColumns
	// briefColumns leaves out the input, which may be large.
	briefColumns = `id, owner, operation, run, status, '', result, ` + laterColumns
	unended      = `status IN ('queued', 'running')`
)

func taskFields(t *record.Task) []any {
	return []any{
		&t.ID, &t.Owner, &t.Operation, &t.Run, &t.Status, &t.Input, &t.Result, &t.Starts, &t.Created, &t.Updated,
		&t.App, &t.Command, &t.Subject, &t.Progress,
	}
}

// AddTask queues a task. It fails with ErrNotFound if the owner has so many that have not ended.
func (s *Store) AddTask(ctx context.Context, t record.Task, most int) (record.Task, error) {
	return first(rows(ctx, s, taskFields, `INSERT INTO tasks
		(id, owner, operation, run, status, input, result, starts, created, updated, app, command, subject)
		SELECT $1, $2, $3, $4, 'queued', $5, '', 0, $6, $6, $8, $9, $10
		WHERE (SELECT count(*) FROM tasks WHERE `+unended+` AND owner = $2) < $7 RETURNING `+taskColumns,
		t.ID, t.Owner, t.Operation, t.Run, t.Input, stamp(time.Now()), most, t.App, t.Command, t.Subject))
}

// Task returns one without its input, by its own id or its run's.
func (s *Store) Task(ctx context.Context, id string) (record.Task, error) {
	return first(rows(ctx, s, taskFields, `SELECT `+briefColumns+` FROM tasks WHERE id = $1 OR run = $1`, id))
}

// LatestTask returns the newest that has a subject.
func (s *Store) LatestTask(ctx context.Context, subject string) (record.Task, error) {
	return first(rows(ctx, s, taskFields, `SELECT `+briefColumns+` FROM tasks WHERE subject = $1 ORDER BY created DESC LIMIT 1`, subject))
}

// TaskLike returns one that has not ended, with the owner, the operation and the input of another.
func (s *Store) TaskLike(ctx context.Context, t record.Task) (record.Task, error) {
	return first(rows(ctx, s, taskFields, `SELECT `+briefColumns+` FROM tasks WHERE `+unended+
		` AND owner = $1 AND operation = $2 AND input = $3 LIMIT 1`, t.Owner, t.Operation, t.Input))
}

// UnendedTasks returns those of all owners, the oldest first.
func (s *Store) UnendedTasks(ctx context.Context) ([]record.Task, error) {
	return rows(ctx, s, taskFields, `SELECT `+taskColumns+` FROM tasks WHERE `+unended+` ORDER BY created`)
}

// CountTasks returns how many tasks have a status.
func (s *Store) CountTasks(ctx context.Context, status string) (int, error) {
	return first(rows(ctx, s, one[int], `SELECT count(*) FROM tasks WHERE status = $1`, status))
}

// StartTask marks a task as running. It fails with ErrNotFound if it has ended.
func (s *Store) StartTask(ctx context.Context, id string) (record.Task, error) {
	return first(rows(ctx, s, taskFields, `UPDATE tasks SET status = 'running', starts = starts + 1, updated = $2 `+
		`WHERE id = $1 AND `+unended+` RETURNING `+taskColumns, id, stamp(time.Now())))
}

// RequeueTask takes back the start of a task that was stopped through no fault of its own.
func (s *Store) RequeueTask(ctx context.Context, t record.Task) error {
	return s.exec(ctx, `UPDATE tasks SET status = 'queued', starts = starts - 1, updated = $2 WHERE id = $1 AND `+
		`status = 'running' AND starts = $3`, t.ID, stamp(time.Now()), t.Starts)
}

// EndTask gives a task its last status. Only the first call counts.
func (s *Store) EndTask(ctx context.Context, id, status string, result any) error {
	text, err := json.Marshal(result)
	if err != nil {
		return err
	}
	return s.exec(ctx, `UPDATE tasks SET status = $2, result = $3, updated = $4 WHERE id = $1 AND `+
		unended, id, status, string(text), stamp(time.Now()))
}

// PruneTasks deletes the tasks that ended over KeepDays ago. The run of one that is a job goes
// with it, since it has no project to be pruned in, unless it waits for review.
func (s *Store) PruneTasks(ctx context.Context, now time.Time) error {
	const old = `FROM tasks WHERE updated < $1 AND NOT ` + unended + ` AND run NOT IN (SELECT run FROM reviews WHERE status = 'pending')`
	before := stamp(now.AddDate(0, 0, -KeepDays))
	return errors.Join(s.exec(ctx, `DELETE FROM runs WHERE id IN (SELECT run `+old+` AND operation = $2)`,
		before, record.Job), s.exec(ctx, `DELETE `+old, before))
}

// AddEvent appends an event, unless the task has MaxEvents.
func (s *Store) AddEvent(ctx context.Context, task string, e record.Event) error {
	return s.exec(ctx, `INSERT INTO events (task, number, step, bug, message)
		SELECT $1, latest + 1, $2, $3, substr($4, 1, $5)
		FROM (SELECT coalesce(max(number), 0) AS latest FROM events WHERE task = $1) AS so_far
		WHERE latest < $6 ON CONFLICT DO NOTHING`, task, e.Step, e.Bug, e.Message, maxMessage, MaxEvents)
}

// Events returns those that come after a number.
func (s *Store) Events(ctx context.Context, task string, after int) ([]record.Event, error) {
	return rows(ctx, s, func(e *record.Event) []any { return []any{&e.Number, &e.Step, &e.Bug, &e.Message} },
		`SELECT number, step, bug, message FROM events WHERE task = $1 AND number > $2 ORDER BY number`, task, min(after, MaxEvents))
}
