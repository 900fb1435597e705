package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/host/store"
)

// CycleOptions says which findings a cycle takes on, and how far it goes.
type CycleOptions struct {
	WalkOptions
	// Baseline, if set, is the walk whose findings do not count as new.
	Baseline string
	// MaxFindings is by default 10.
	MaxFindings int
	// Execute also writes each patch with the engine, applies it, walks again, and closes what is resolved.
	Execute bool
}

// A Cycle is what was proposed for a walk's findings, and what came of it.
type Cycle struct {
	Walk     string  `json:"walk_id"`
	Baseline *string `json:"baseline_walk_id"`
	// Candidates counts the findings that deserve an intent, whether or not there was room for one.
	Candidates int       `json:"candidate_findings"`
	Intents    []*Intent `json:"proposed_intents"`
	// Skipped holds the reason for each other finding, by its id.
	Skipped map[string]string `json:"skipped"`
	Note    string            `json:"note"`
	// After is the walk that followed the applies.
	After string `json:"after_walk_id,omitempty"`
	// Warning is what failed after the write, such as saving a record.
	Warning string `json:"warning,omitempty"`

	applied int
}

// Cycle proposes intents for the blocker and major findings of a walk, the worst first.
func (a *API) Cycle(ctx context.Context, name string, o CycleOptions) (*Cycle, error) {
	w, err := a.StoredWalk(ctx, name)
	if err != nil {
		return nil, err
	}
	c, baseline := &Cycle{Walk: w.ID, Intents: []*Intent{}, Skipped: map[string]string{}}, walk.Empty()
	if o.Baseline != "" {
		if baseline, err = a.StoredWalk(ctx, o.Baseline); err != nil {
			return nil, err
		}
		c.Baseline = &baseline.ID
	}
	app, err := a.registered(ctx, w.App)
	if err != nil || o.MaxFindings < 0 || o.Execute && app.Start == "" {
		return nil, cmp.Or(err, error(Refuse("usage", "--max-findings takes 1 or more, and --execute an app with --start.",
			"The cycle cannot be run.")))
	}
	earlier, err := store.Intents[*Intent](ctx, a.store, app.Name, w.ID)
	if err != nil {
		return nil, err
	}
	for _, f := range w.Findings {
		closed, err := a.resolution(ctx, app.Name, f)
		own := slices.IndexFunc(earlier, func(in *Intent) bool {
			return in.Finding == f.ID && (in.Status == "proposed" || in.Status == "applied")
		})
		switch {
		case err != nil:
			return nil, err
		case closed != "":
			c.Skipped[f.ID] = "it is closed as " + closed
		case f.Severity == walk.Minor:
			c.Skipped[f.ID] = "it is minor"
		case baseline.Find(f) != nil:
			c.Skipped[f.ID] = "the baseline has it too"
		case own >= 0 && earlier[own].Status == "applied":
			c.Skipped[f.ID] = "the intent " + earlier[own].ID + " is applied already"
		case len(c.Intents) == cmp.Or(o.MaxFindings, 10):
			c.Candidates, c.Skipped[f.ID] = c.Candidates+1, "the limit on findings was reached"
		case own >= 0:
			c.Candidates, c.Intents = c.Candidates+1, append(c.Intents, earlier[own])
		default:
			in, err := a.Propose(ctx, f.ID, "", "")
			if err != nil {
				return nil, err
			}
			c.Candidates, c.Intents = c.Candidates+1, append(c.Intents, in)
		}
	}
	if c.Note = fmt.Sprintf("Intents proposed: %d. Nothing has been applied.", len(c.Intents)); o.Execute && len(c.Intents) > 0 {
		err = cmp.Or(a.execute(ctx, app, w, c, o.WalkOptions), ctx.Err())
	}
	if err != nil && c.applied > 0 {
		c.Note = fmt.Sprintf("Intents proposed: %d. Applied: %d. The cycle was cut short.", len(c.Intents), c.applied)
		c.Warning, err = Warning(err), nil
	}
	return c, err
}

func (a *API) execute(ctx context.Context, app App, w *Walk, c *Cycle, o WalkOptions) error {
	// A later patch builds on those that have been delivered elsewhere than to the folder.
	delivered := map[string][]byte{}
	for _, in := range c.Intents {
		if err := a.mend(ctx, app, w, c, in, o, delivered); err != nil {
			return err
		}
	}
	return a.conclude(ctx, app, c, o)
}

// mend seeks the patch for one of a cycle's intents, and applies it if it may.
func (a *API) mend(ctx context.Context, app App, w *Walk, c *Cycle, in *Intent, o WalkOptions, delivered map[string][]byte) error {
	others := slices.DeleteFunc(slices.Clone(w.Findings), func(f Finding) bool { return f.ID == in.Finding })
	o.DryRun = true
	result, fixed, err := a.repair(ctx, app, o, &webRun{findings: []Finding{in.Evidence}, others: others, over: delivered})
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return err
	}
	in.Run = result.Run
	if result.Status != "repaired" || result.Review != nil || result.StopReason == "corrected" {
		in.Notes = "The run " + result.Run + " has no patch that may be applied: " + cmp.Or(result.Next, result.StopReason)
		if result.Status != "noop" {
			in.Status = "failed"
		}
		return a.saveIntent(ctx, app, in)
	}
	d, err := a.apply(ctx, app, in.ID, fixed, result)
	if err != nil {
		return err
	}
	if in.Status, in.Result = "failed", d; !d.Success {
		return nil
	}
	for _, change := range fixed {
		if in.Mode == modeVM || in.Mode == modeProvider {
			delivered[change.File] = change.New
		}
	}
	in.Status, c.Warning = "applied", cmp.Or(c.Warning, d.Warning)
	c.applied++
	return nil
}

// conclude walks again, and closes the findings that are resolved.
func (a *API) conclude(ctx context.Context, app App, c *Cycle, o WalkOptions) error {
	after, err := a.Walk(ctx, app.Name, o)
	if err != nil {
		return err
	}
	closed := 0
	for i, in := range c.Intents {
		judged, err := a.Intent(ctx, in.ID)
		if err != nil {
			return err
		}
		if c.Intents[i] = judged; after.Resolves(in.Evidence) {
			_, err = a.CloseFinding(ctx, Closure{
				Finding: in.Finding, Resolution: "fixed", Intent: in.ID,
				Notes: "It is gone in the walk " + after.ID + ".",
			})
			closed++
		}
		if err != nil {
			return err
		}
	}
	c.After, c.Note = after.ID, fmt.Sprintf("Intents proposed: %d. Applied: %d. Findings closed: %d.", len(c.Intents), c.applied, closed)
	return nil
}
