package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// A FindingDetail is a finding, and what has become of it since its walk.
type FindingDetail struct {
	Finding Finding   `json:"finding"`
	Walk    string    `json:"walk_id"`
	App     string    `json:"app_name"`
	Found   time.Time `json:"found_at"`
	// Repairable is true if darn can start its app.
	Repairable bool     `json:"repairable"`
	Closure    *Closure `json:"closure,omitempty"`
	Returned   bool     `json:"returned,omitempty" jsonschema:"it was closed as fixed, and its patch is undone or the newest walk has it again"`
	// Run is the newest that was to repair it, and Delivery what came of the newest apply.
	Run      string    `json:"run,omitempty"`
	Delivery *Delivery `json:"apply_result,omitempty"`
	Later    string    `json:"later_walk_id,omitempty" jsonschema:"the app's newest walk, if that is another"`
	Outcome  string    `json:"outcome,omitempty" jsonschema:"what that walk makes of it: resolved, persisted or unreached"`
}

// Finding returns one as it stands.
func (a *API) Finding(ctx context.Context, name string) (*FindingDetail, error) {
	f, w, err := a.finding(ctx, name, "")
	if err != nil {
		return nil, err
	}
	details, err := a.detailFindings(ctx, w, []Finding{f})
	if err != nil {
		return nil, err
	}
	return &details[0], nil
}

// Findings returns those of a walk as they stand.
func (a *API) Findings(ctx context.Context, walk string) ([]FindingDetail, error) {
	w, err := a.StoredWalk(ctx, walk)
	if err != nil {
		return nil, err
	}
	return a.detailFindings(ctx, w, w.Findings)
}

func (a *API) detailFindings(ctx context.Context, w *Walk, findings []Finding) ([]FindingDetail, error) {
	app, _ := a.registered(ctx, w.App) // a walk by address has none
	intents, unread := store.Intents[*Intent](ctx, a.store, w.App, w.ID)
	newest, err := store.NewestWalk[*Walk](ctx, a.store, w.App)
	if err = cmp.Or(err, unread); err != nil {
		return nil, err
	}
	details := []FindingDetail{}
	for _, f := range findings {
		d := FindingDetail{Finding: f, Walk: w.ID, App: w.App, Found: w.Started, Repairable: app.Start != ""}
		if newest.ID != w.ID {
			d.Later, d.Outcome = newest.ID, cmp.Or(outcome(newest, f), "unreached")
		}
		if i := slices.IndexFunc(intents, func(in *Intent) bool { return in.Finding == f.ID && in.Status != "proposed" }); i >= 0 {
			d.Run, d.Delivery = intents[i].Run, intents[i].Result
		}
		if task, err := a.store.LatestTask(ctx, f.ID); err == nil && task.Run != d.Run && (d.Run == "" || task.Status != record.Done) {
			d.Run, d.Delivery = task.Run, nil
		}
		if c, err := closureOf[*Closure](ctx, a, w.App, f); err == nil {
			d.Closure = c
			run, _ := a.store.Run(ctx, d.Run) // it may have none
			foundAgain := c.Walk != newest.ID && !newest.Started.Before(c.Closed) && newest.Find(f) != nil
			d.Returned = c.Resolution == "fixed" && (foundAgain || run.Undone() && c.Intent != "")
		} else if !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		details = append(details, d)
	}
	return details, nil
}

// outcome returns what a later walk makes of a finding, or "" if it could not tell.
func outcome(later *Walk, f Finding) string {
	switch {
	case later.Resolves(f):
		return "resolved"
	case later.Find(f) != nil:
		return "persisted"
	}
	return ""
}

// RepairFinding is a cycle for one finding, of any severity. It returns the run that has sought the patch.
// With the same Options.Run it may be called again, and does not repeat a delivery.
func (a *API) RepairFinding(ctx context.Context, name string, o WalkOptions) (*Result, error) {
	_, w, err := a.finding(ctx, name, "")
	if err != nil {
		return nil, err
	}
	app, err := a.registered(ctx, w.App)
	if err != nil || app.Start == "" {
		return nil, Refuse("usage", "Register it: darn app add NAME --dir FOLDER --start COMMAND",
			"Only an app that darn can start can be repaired.")
	}
	in, err := a.intentFor(ctx, w, name, o.Run)
	if err != nil {
		return nil, err
	}
	c := &Cycle{Intents: []*Intent{in}}
	if in.Status != "applied" {
		if err := a.mend(ctx, app, w, c, in, o, map[string][]byte{}); err != nil {
			return nil, err
		}
	}
	// One that is still proposed needed no patch, which a walk can confirm too.
	if in.Status == "applied" || in.Status == "proposed" {
		c.Warning = cmp.Or(c.Warning, Warning(a.conclude(ctx, app, c, o)))
	}
	result, err := a.Result(context.WithoutCancel(ctx), in.Run)
	if err == nil && in.Status == "applied" {
		result.Warning = c.Warning
	}
	return result, err
}

// intentFor returns the intent that a run has worked on, or one for the finding that waits, or a new one.
func (a *API) intentFor(ctx context.Context, w *Walk, finding, run string) (*Intent, error) {
	intents, err := store.Intents[*Intent](ctx, a.store, w.App, w.ID)
	if err != nil {
		return nil, err
	}
	for _, in := range intents {
		if in.Finding == finding && (run != "" && in.Run == run || in.Status == "proposed") {
			return in, nil
		}
	}
	return a.Propose(ctx, finding, "", "")
}
