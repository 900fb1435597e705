package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/store"
)

type fixArgs struct {
	Command shellLine `json:"command,omitempty" jsonschema:"the shell line that should pass; by default the project's usual one"`
	inApp
	repairing
	DryRun bool `json:"dry_run,omitempty" jsonschema:"prove the patch, and write nothing"`
}

func (c *call) fix(ctx context.Context, in fixArgs) (*app.Result, error) {
	o, err := c.options(ctx, in.App, in.repairing)
	if err != nil {
		return nil, err
	}
	o.Command, o.DryRun = cmp.Or(string(in.Command), o.Command), o.DryRun || in.DryRun
	return finish(ctx, o.Options)
}

// finish fails if the run is cut off, so that its task stays to be taken up again.
func finish(ctx context.Context, o app.Options) (*app.Result, error) {
	result, err := app.Fix(ctx, o)
	if err == nil && result.StopReason == "interrupted" {
		return nil, cmp.Or(ctx.Err(), context.Canceled)
	}
	return result, err
}

type verifyArgs struct {
	Command shellLine `json:"command,omitempty" jsonschema:"the shell line that should pass; by default the project's usual one"`
	inApp
	Patch   string       `json:"patch,omitempty" jsonschema:"a unified diff that is not yet applied"`
	Since   line         `json:"since,omitempty" jsonschema:"the git revision at which the change began; by default HEAD"`
	OnlyNew bool         `json:"only_new,omitempty" jsonschema:"do not count the failures that this revision has too"`
	Timeout milliseconds `json:"timeout,omitempty" jsonschema:"limit on one run of the command, in milliseconds; at least 10000"`
}

func (c *call) verify(ctx context.Context, in verifyArgs) (*app.Verdict, error) {
	o, err := c.options(ctx, in.App, repairing{Timeout: in.Timeout})
	if err != nil {
		return nil, err
	}
	o.Command, o.Since, o.OnlyNew = cmp.Or(string(in.Command), o.Command), cmp.Or(string(in.Since), o.Since), o.OnlyNew || in.OnlyNew
	if in.Patch != "" {
		return app.VerifyPatch(ctx, []byte(in.Patch), o.Options)
	}
	return app.VerifySince(ctx, o.Since, o.Options)
}

func orMissing(err error, message string) error {
	if errors.Is(err, store.ErrNotFound) {
		return Refuse("not_found", "The lists show what you have.", "%s", message)
	}
	return err
}

// latest returns a run's id. For "" that is the caller's newest in a project, or the last whose patch was written.
func (c *call) latest(ctx context.Context, run, registered recordID, applied bool) (string, error) {
	if run != "" {
		return string(run), nil
	}
	root, err := c.project(ctx, registered)
	if err != nil || root == "" {
		return "", cmp.Or(err, error(Refuse("usage", "Give the run's id, or app_name.", "Which run is meant?")))
	}
	if applied {
		last, err := c.Store.For(c.User, root).LastApplied(ctx, c.User)
		return last.ID, orMissing(err, "You have no run left to undo in this project.")
	}
	runs, _, err := c.records.RunPage(ctx, store.Page{Limit: 1}, root)
	if len(runs) == 0 {
		return "", orMissing(cmp.Or(err, store.ErrNotFound), "You have no run in this project.")
	}
	return runs[0].ID, nil
}

// inHistory calls do with the history of a run's project.
func inHistory[T any](ctx context.Context, c *call, run, registered recordID, applied bool, do func(h *app.History, run string) (T, error)) (none T, err error) {
	id, err := c.latest(ctx, run, registered, applied)
	if err != nil {
		return none, err
	}
	h, err := c.history(ctx, id)
	if err != nil {
		return none, err
	}
	defer h.Close()
	return do(h, id)
}

type undoArgs struct {
	Run recordID `json:"run_id,omitempty" jsonschema:"by default the last run whose patch was written"`
	inApp
}

func (c *call) undo(ctx context.Context, in undoArgs) (*app.Write, error) {
	return inHistory(ctx, c, in.Run, in.App, true, func(h *app.History, run string) (*app.Write, error) { return h.Undo(context.WithoutCancel(ctx), run) })
}

type correctArgs struct {
	Text string   `json:"correction" jsonschema:"what was wrong and what is right, in a sentence or two"`
	Run  recordID `json:"session_id,omitempty" jsonschema:"a run's id; by default the latest"`
	Bug  line     `json:"current_task,omitempty" jsonschema:"the id of the one bug that it is about"`
	inApp
}

func (c *call) correct(ctx context.Context, in correctArgs) (*app.Correction, error) {
	return inHistory(ctx, c, in.Run, in.App, false, func(h *app.History, run string) (*app.Correction, error) {
		return h.Correct(ctx, in.Text, run, string(in.Bug))
	})
}

type resumeArgs struct {
	Run recordID `json:"run_id,omitempty" jsonschema:"by default the latest"`
	inApp
	repairing
}

func (c *call) resume(ctx context.Context, in resumeArgs) (*app.Result, error) {
	o, err := inHistory(ctx, c, in.Run, in.App, false, func(h *app.History, run string) (app.Options, error) { return h.Resumption(ctx, run) })
	if err == nil {
		o.Guest, err = c.guest(ctx)
	}
	if err != nil {
		return nil, err
	}
	c.choose(&o, in.repairing)
	return finish(ctx, o)
}

type runArgs struct {
	Run recordID `json:"run_id"`
}

func (c *call) getRun(ctx context.Context, in runArgs) (*app.Result, error) {
	record, err := c.records.Run(ctx, string(in.Run))
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	record.ID = string(in.Run)
	return c.resultOf(ctx, record)
}

// resultOf reads a run's record, which is empty until it has begun. A run goes on for as long as its task does.
func (c *call) resultOf(ctx context.Context, record store.Run) (*app.Result, error) {
	if record.Status == store.Running && !c.isJob(ctx, record.ID) {
		record = c.Apps.Settled(ctx, record)
	}
	result := &app.Result{Run: record.ID, Fixes: []app.Attempt{}, Bugs: []app.Bug{}}
	if err := json.Unmarshal([]byte(cmp.Or(record.Result, "{}")), result); err != nil {
		return nil, err
	}
	if result.Status, result.Applied = record.Status, record.Applied(); result.StopReason != "" && result.StopReason != "interrupted" {
		return result, nil
	}
	task, err := c.Store.Task(ctx, record.ID)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return result, nil
	case err != nil:
		return nil, err
	case !task.Ended() && result.StopReason != "" && task.Operation != RunJob:
		result.Status, result.StopReason, result.Next = store.Queued, "", ""
	case !task.Ended():
		result.Status, result.StopReason, result.Next = task.Status, "", ""
	case result.StopReason == "":
		result.Status, result.StopReason, result.Next = "failed", "interrupted", "Its task, "+task.ID+", says why."
	}
	return result, nil
}

// paged holds the arguments of a list.
type paged struct {
	Limit  count `json:"limit,omitempty" jsonschema:"the most to list; by default 50"`
	Cursor line  `json:"cursor,omitempty" jsonschema:"the next_cursor of the page before"`
}

func (p paged) page() store.Page {
	return store.Page{Cursor: string(p.Cursor), Limit: cmp.Or(int(p.Limit), usualPage)}
}

// more ends a page of a list.
type more struct {
	Cursor string `json:"next_cursor,omitempty" jsonschema:"gives the next page, if there is one"`
}

type listArgs struct {
	inApp
	paged
}

type runEntry struct {
	app.Entry
	Project    string          `json:"project"`
	StopReason string          `json:"stopReason"`
	Confidence *app.Confidence `json:"confidence"`
	Review     *string         `json:"review"`
	Bugs       []string        `json:"bugs" jsonschema:"the state of each"`
}

type runList struct {
	Runs []runEntry `json:"runs"`
	more
}

func (c *call) listRuns(ctx context.Context, in listArgs) (list runList, err error) {
	root, err := c.project(ctx, in.App)
	if err != nil {
		return list, err
	}
	records, next, err := c.records.RunPage(ctx, in.page(), root)
	list = runList{[]runEntry{}, more{next}}
	for _, r := range records {
		result, err := c.resultOf(ctx, r)
		if err != nil {
			return list, err
		}
		entry := runEntry{
			Entry:   app.Entry{Run: r.ID, Command: r.Command, Started: store.Time(r.Started), Status: result.Status, Applied: r.Applied(), Undone: r.Undone()},
			Project: r.Project, StopReason: result.StopReason, Confidence: result.Confidence, Review: result.Review, Bugs: []string{},
		}
		for _, bug := range result.Bugs {
			entry.Bugs = append(entry.Bugs, bug.State)
		}
		list.Runs = append(list.Runs, entry)
	}
	return list, err
}
