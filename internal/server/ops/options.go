package ops

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/app"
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

// choose lays a caller's choices and identity over some settings.
func (c *call) choose(ctx context.Context, o app.Options, r repairing) (app.Options, error) {
	o.Attempts, o.MinConfidence = cmp.Or(int(r.Attempts), o.Attempts), cmp.Or(r.MinConfidence, o.MinConfidence)
	o.RepairMode, o.Model = cmp.Or(string(r.Mode), o.RepairMode), cmp.Or(string(r.Model), o.Model)
	o.Timeout = cmp.Or(time.Duration(r.Timeout)*time.Millisecond, o.Timeout)
	o.ProviderTimeout = cmp.Or(time.Duration(r.ProviderTimeout)*time.Millisecond, o.ProviderTimeout)
	if r.Retries != nil {
		o.ProviderRetries = cmp.Or(int(*r.Retries), -1)
	}
	o.Budget = c.inTime(o.Budget)
	o.Run, o.Progress, o.Sample = c.run, c.Progress, c.Sample
	return c.api.Bind(ctx, o)
}

// inTime returns a limit, or what is left until the caller's deadline if that is less.
func (c *call) inTime(limit time.Duration) time.Duration {
	if c.Deadline.IsZero() {
		return limit
	}
	return min(limit, max(time.Until(c.Deadline).Round(time.Second), time.Second))
}

// registered returns the app of a name, or for "" the caller's own folder as an app. It has a folder.
func (c *call) registered(ctx context.Context, name recordID) (registered app.App, err error) {
	if registered.Dir = c.Dir; name != "" {
		registered, err = c.api.App(ctx, string(name))
	}
	if err == nil && registered.Dir == "" {
		err = app.Refuse("usage", "list_apps, or GET /api/apps, shows yours.",
			"app_name must name an app that is registered with a folder.")
	}
	return registered, err
}

// dir returns an app's folder. Without an app it is the caller's own, which may be "".
func (c *call) dir(ctx context.Context, name recordID) (string, error) {
	if name == "" {
		return c.Dir, nil
	}
	registered, err := c.registered(ctx, name)
	return registered.Dir, err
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
		o.Dir, o.Allow = registered.Dir, slices.Concat(o.Allow, registered.Allow)
		o.MaxTime = c.inTime(o.MaxTime*3/2) * 2 / 3 // a walk goes on to confirm what it has found
		o.Options, err = c.choose(ctx, o.Options, r)
	}
	return o, err
}
