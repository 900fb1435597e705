package ops

import (
	"cmp"
	"context"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
)

type fixArgs struct {
	Command shellLine `json:"command,omitempty" jsonschema:"the shell line that should pass; by default the project's usual one"`
	inApp
	repairing
	DryRun bool `json:"dry_run,omitempty" jsonschema:"prove the patch, and write nothing"`
}

func (c *call) fix(ctx context.Context, in fixArgs) (*app.Result, error) {
	return c.repair(ctx, in, nil)
}

func (c *call) repair(ctx context.Context, in fixArgs, upgrading *app.Upgrading) (*app.Result, error) {
	o, err := c.options(ctx, in.App, in.repairing)
	if err != nil {
		return nil, err
	}
	o.Command, o.DryRun, o.Upgrade = cmp.Or(string(in.Command), o.Command), o.DryRun || in.DryRun, upgrading
	return c.finish(ctx, o.Options)
}

type upgradeArgs struct {
	Packages     []line `json:"packages,omitempty" jsonschema:"each NAME or NAME@VERSION; they move together"`
	All          bool   `json:"all,omitempty" jsonschema:"take each direct dependency in turn, and keep those that go green"`
	Deprecations bool   `json:"deprecations,omitempty" jsonschema:"change no version, and mend today's warnings"`
	fixArgs
}

func (c *call) upgrade(ctx context.Context, in upgradeArgs) (*app.Result, error) {
	upgrading := &app.Upgrading{All: in.All, Deprecations: in.Deprecations}
	for _, name := range in.Packages {
		upgrading.Packages = append(upgrading.Packages, string(name))
	}
	return c.repair(ctx, in.fixArgs, upgrading)
}

// finish fails if the run is cut off, so that its task stays to be taken up again.
func (c *call) finish(ctx context.Context, o app.Options) (*app.Result, error) {
	result, err := c.api.Fix(ctx, o)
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

	Strength       bool         `json:"strength,omitempty" jsonschema:"plant small faults in the changed lines, and list those that no test notices"`
	StrengthBudget milliseconds `json:"strength_budget,omitempty" jsonschema:"limit on the time for those faults, in milliseconds; at least 1000"`
	MinStrength    percentage   `json:"min_strength,omitempty" jsonschema:"refuse if the tests catch less than this percentage of them, or less than the settings ask"`
}

func (c *call) verify(ctx context.Context, in verifyArgs) (*app.Verdict, error) {
	o, err := c.options(ctx, in.App, repairing{Timeout: in.Timeout})
	if err != nil {
		return nil, err
	}
	o.Command, o.Since, o.OnlyNew = cmp.Or(string(in.Command), o.Command), cmp.Or(string(in.Since), o.Since), o.OnlyNew || in.OnlyNew
	o.Strength, o.MinStrength = o.Strength || in.Strength, max(o.MinStrength, int(in.MinStrength))
	o.StrengthBudget = cmp.Or(time.Duration(in.StrengthBudget)*time.Millisecond, o.StrengthBudget)
	o.StrengthBudget = max(c.inTime(2*o.StrengthBudget)/2, min(o.StrengthBudget, time.Second)) // the verdict needs time too
	if in.Patch != "" {
		return app.VerifyPatch(ctx, []byte(in.Patch), o.Options)
	}
	return app.VerifySince(ctx, o.Since, o.Options)
}

// history returns that of a run's project, and the run's id. For "" that is the caller's newest in an app, or the
// last whose patch was written.
func (c *call) history(ctx context.Context, id, name recordID, applied bool) (h *app.History, run string, err error) {
	dir, err := c.dir(ctx, name)
	if run = string(id); err == nil && run == "" {
		run, err = c.api.LatestRun(ctx, dir, applied)
	}
	if err == nil {
		h, err = c.api.HistoryOf(ctx, run, dir)
	}
	return h, run, err
}

type undoArgs struct {
	Run recordID `json:"run_id,omitempty" jsonschema:"by default the last run whose patch was written"`
	inApp
}

func (c *call) undo(ctx context.Context, in undoArgs) (*app.Write, error) {
	h, run, err := c.history(ctx, in.Run, in.App, true)
	if err != nil {
		return nil, err
	}
	return h.Undo(context.WithoutCancel(ctx), run)
}

type correctArgs struct {
	Text string   `json:"correction" jsonschema:"what was wrong and what is right, in a sentence or two"`
	Run  recordID `json:"session_id,omitempty" jsonschema:"a run's id; by default the latest"`
	Bug  line     `json:"current_task,omitempty" jsonschema:"the id of the one bug that it is about"`
	inApp
}

func (c *call) correct(ctx context.Context, in correctArgs) (*app.Correction, error) {
	h, run, err := c.history(ctx, in.Run, in.App, false)
	if err != nil {
		return nil, err
	}
	return h.Correct(ctx, in.Text, run, string(in.Bug))
}

type resumeArgs struct {
	Run recordID `json:"run_id,omitempty" jsonschema:"by default the latest"`
	inApp
	repairing
}

func (c *call) resume(ctx context.Context, in resumeArgs) (*app.Result, error) {
	h, run, err := c.history(ctx, in.Run, in.App, false)
	if err != nil {
		return nil, err
	}
	o, err := h.Resumption(ctx, run)
	// The run's own budget was that of an earlier call.
	if err == nil && !c.Deadline.IsZero() {
		var settings app.WalkOptions
		settings, err = c.Settings(ctx, o.Dir)
		o.Budget = settings.Budget
	}
	if err == nil {
		o, err = c.choose(ctx, o, in.repairing)
	}
	if err != nil {
		return nil, err
	}
	return c.finish(ctx, o)
}

type runArgs struct {
	Run recordID `json:"run_id"`
}

func (c *call) getRun(ctx context.Context, in runArgs) (*app.RunDetail, error) {
	return c.api.RunDetail(ctx, string(in.Run))
}

// paged holds the arguments of a list.
type paged struct {
	Limit  count `json:"limit,omitempty" jsonschema:"the most to list; by default 50"`
	Cursor line  `json:"cursor,omitempty" jsonschema:"the next_cursor of the page before"`
}

func (p paged) page() record.Page {
	return record.Page{Cursor: string(p.Cursor), Limit: cmp.Or(int(p.Limit), usualPage)}
}

// more ends a page of a list.
type more struct {
	Cursor string `json:"next_cursor,omitempty" jsonschema:"gives the next page, if there is one"`
}

type listArgs struct {
	inApp
	Text line `json:"search,omitempty" jsonschema:"words that each must have"`
	paged
}

func (c *call) filter(in listArgs, state string) app.Filter {
	return app.Filter{App: string(in.App), Dir: c.Dir, State: state, Text: string(in.Text)}
}

type runsArgs struct {
	State runState `json:"state,omitempty" jsonschema:"by default any"`
	listArgs
}

type runList struct {
	Runs []app.Entry `json:"runs"`
	more
}

func (c *call) listRuns(ctx context.Context, in runsArgs) (list runList, err error) {
	list.Runs, list.Cursor, err = c.api.Runs(ctx, in.page(), c.filter(in.listArgs, string(in.State)))
	return list, err
}
