package ops

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
)

type inApp struct {
	App recordID `json:"app_name,omitempty" jsonschema:"a registered app. Over standard input it may be left out, for the project in which darn was started"`
}

// repairing holds all that a caller may choose about a repair. None of it widens the allowlist or the sandbox, or names an address.
type repairing struct {
	Attempts        attempts       `json:"maxAttempts,omitempty" jsonschema:"patch-and-verify rounds per bug; by default 3"`
	Timeout         milliseconds   `json:"timeout,omitempty" jsonschema:"limit on one run of the command, in milliseconds; at least 10000"`
	Mode            repairMode     `json:"repair_mode,omitempty" jsonschema:"by default deterministic, with no model. none only diagnoses. sampling adds the MCP client's own model"`
	Model           line           `json:"repair_model,omitempty" jsonschema:"the model's id"`
	Retries         *retries       `json:"repair_provider_retries,omitempty" jsonschema:"how often a request to a model is repeated"`
	ProviderTimeout milliseconds   `json:"repair_timeout_ms,omitempty" jsonschema:"limit on one request to a model"`
	DisabledRules   []ruleName     `json:"disable_rules,omitempty" jsonschema:"rules to turn off, besides those that the settings name"`
	MinConfidence   app.Confidence `json:"min_confidence,omitempty" jsonschema:"a patch below this goes to review; by default likely"`
}

func (m milliseconds) or(otherwise time.Duration) time.Duration {
	return cmp.Or(time.Duration(m)*time.Millisecond, otherwise)
}

// choose lays a caller's choices and identity over some settings.
func (c *call) choose(o *app.Options, r repairing) {
	o.Attempts, o.Timeout, o.ProviderTimeout = cmp.Or(int(r.Attempts), o.Attempts), r.Timeout.or(o.Timeout), r.ProviderTimeout.or(o.ProviderTimeout)
	o.RepairMode, o.Model, o.MinConfidence = cmp.Or(string(r.Mode), o.RepairMode), cmp.Or(string(r.Model), o.Model), cmp.Or(r.MinConfidence, o.MinConfidence)
	for _, name := range r.DisabledRules {
		o.DisabledRules = append(slices.Clip(o.DisabledRules), string(name))
	}
	if r.Retries != nil {
		o.ProviderRetries = cmp.Or(int(*r.Retries), -1)
	}
	o.Home, o.Owner, o.Run, o.Progress = c.Home, c.User, c.run, c.Progress
	if limit := cmp.Or(o.ProviderTimeout, 10*time.Minute); c.Sample != nil {
		o.Sample = func(ctx context.Context, system, prompt string, maxTokens int) (string, error) {
			ctx, cancel := context.WithTimeout(ctx, limit)
			defer cancel()
			return c.Sample(ctx, system, prompt, maxTokens)
		}
	}
}

// app returns the one of a name, or for "" the caller's own folder as an app. It has a folder.
func (c *call) registered(ctx context.Context, name recordID) (registered app.App, err error) {
	if registered.Dir = c.Dir; name != "" {
		registered, err = store.App[app.App](ctx, c.Store, string(name))
	}
	if err == nil && registered.Dir == "" {
		err = Refuse("usage", "list_apps, or GET /api/apps, shows yours.", "app_name must name an app that is registered with a folder.")
	}
	return registered, err
}

// project returns the root of an app's project. Without an app or a folder it is "", which stands for all.
func (c *call) project(ctx context.Context, name recordID) (string, error) {
	if name == "" && c.Dir == "" {
		return "", nil
	}
	registered, err := c.registered(ctx, name)
	if err != nil {
		return "", err
	}
	place, err := workspace.Find(ctx, registered.Dir, c.Home)
	if err != nil {
		return "", cmp.Or(ctx.Err(), error(Refuse("not_found", "Register it again.", "The app's folder is gone.")))
	}
	return place.Root, nil
}

// options returns the settings for work in an app's folder.
func (c *call) options(ctx context.Context, name recordID, r repairing) (app.WalkOptions, error) {
	registered, err := c.registered(ctx, name)
	if err != nil {
		return app.WalkOptions{}, err
	}
	return c.optionsFor(ctx, registered, r)
}

func (c *call) optionsFor(ctx context.Context, registered app.App, r repairing) (o app.WalkOptions, err error) {
	if o, err = c.Settings(ctx, registered.Dir); err == nil {
		o.Guest, err = c.guest(ctx)
	}
	o.Dir, o.Allow = registered.Dir, slices.Concat(o.Allow, registered.Allow)
	c.choose(&o.Options, r)
	return o, err
}

// guest hides darn's own folder and the apps of other users from what runs for the caller.
func (c *call) guest(ctx context.Context) (*app.Guest, error) {
	if c.Guest == nil {
		return nil, nil
	}
	apps, err := c.Apps.List(ctx)
	guest := &app.Guest{Env: c.Guest.Env, Hide: append(slices.Clip(c.Guest.Hide), c.Home)}
	for _, registered := range apps {
		// One folder may be registered for several users.
		if registered.Dir != "" && !slices.ContainsFunc(apps, func(own app.App) bool { return own.Owner == c.User && own.Dir == registered.Dir }) {
			guest.Hide = append(guest.Hide, registered.Dir)
		}
	}
	return guest, err
}

// history opens that of a run's project. An app that has passed to another user is no longer the caller's to write.
func (c *call) history(ctx context.Context, run string) (*app.History, error) {
	if c.isJob(ctx, run) {
		return nil, Refuse("conflict", "Submit another job.", "The run %s is a job's, and its checkout is gone.", run)
	}
	record, err := c.records.Run(ctx, run)
	if err != nil {
		return nil, orMissing(err, "The run "+run+" has not begun.")
	}
	apps, err := c.Apps.List(ctx)
	if err == nil && c.User != store.Local && c.Guest != nil && !slices.ContainsFunc(apps, func(registered app.App) bool {
		inside, _ := filepath.Rel(record.Project, registered.Dir)
		return registered.Owner == c.User && filepath.IsLocal(inside)
	}) {
		err = Refuse("forbidden", "Have it registered for you again.", "The project of the run %s is no longer one of your apps.", run)
	}
	if err != nil {
		return nil, err
	}
	return app.OpenHistory(ctx, record.Project, c.Home)
}
