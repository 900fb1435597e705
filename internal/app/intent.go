package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// maxNotes is the length in bytes of the longest notes.
const maxNotes = 10_000

// An Intent is the wish to repair one finding, and what has come of it.
type Intent struct {
	ID       string `json:"intent_id"`
	Finding  string `json:"finding_id"`
	Walk     string `json:"walk_id"`
	App      string `json:"app_name"`
	Severity string `json:"severity"`
	Category string `json:"category"`
	// Status is "proposed", "applied", "failed" or "rolled_back".
	Status string `json:"status"`
	Mode   string `json:"mode"`
	// TargetFile, OriginalCode and SuggestedPatch are nil until it is applied. The last two are the file's whole content.
	TargetFile     *string   `json:"target_file"`
	OriginalCode   *string   `json:"original_code"`
	SuggestedPatch *string   `json:"suggested_patch"`
	Notes          string    `json:"notes"`
	Evidence       Finding   `json:"evidence"`
	Result         *Delivery `json:"apply_result"`
	// Run is the one that has sought its patch, or has written it.
	Run string `json:"run,omitempty"`
	// Outcome is "resolved" or "persisted", once a later walk has been there.
	Outcome *string   `json:"fix_outcome"`
	Created time.Time `json:"created_at"`
	Updated time.Time `json:"updated_at"`
}

// A Closure says why a finding needs no more work.
type Closure struct {
	Finding string `json:"finding_id"`
	// Resolution is "fixed", "wont_fix", "duplicate" or "not_a_bug".
	Resolution string    `json:"resolution"`
	Notes      string    `json:"notes"`
	Intent     string    `json:"fix_intent_id"`
	Walk       string    `json:"walk_id"`
	Closed     time.Time `json:"closed_at"`
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

// finding returns one with its walk.
func (a *API) finding(ctx context.Context, name, notes string) (Finding, *Walk, error) {
	if len(notes) > maxNotes {
		return Finding{}, nil, Refuse("usage", "Shorten them.", "Notes have at most %d bytes.", maxNotes)
	}
	w, err := store.WalkOf[*Walk](ctx, a.store, name)
	if err != nil {
		return Finding{}, nil, notFound(err, "finding "+name, "darn walk --json")
	}
	return w.Findings[slices.IndexFunc(w.Findings, func(f Finding) bool { return f.ID == name })], w, nil
}

// Propose makes an intent for a finding of a registered app. An empty mode is the app's own.
func (a *API) Propose(ctx context.Context, finding, mode, notes string) (*Intent, error) {
	f, w, err := a.finding(ctx, finding, notes)
	if err != nil {
		return nil, err
	}
	app, err := a.registered(ctx, w.App)
	if app.Mode = cmp.Or(mode, app.Mode); err == nil {
		err = app.checkMode()
	}
	if err != nil {
		return nil, err
	}
	in := &Intent{
		ID: id.New("fi"), Finding: f.ID, Walk: w.ID, App: app.Name, Severity: f.Severity, Category: f.Category,
		Status: "proposed", Mode: app.Mode, Notes: notes, Evidence: f, Created: now(),
	}
	return in, a.saveIntent(ctx, app, in)
}

func (a *API) saveIntent(ctx context.Context, app App, in *Intent) error {
	in.Updated = now()
	return a.store.SaveIntent(context.WithoutCancel(ctx), in.ID, app.Owner, in.App, in.Walk, in)
}

// Intent returns one by its id.
func (a *API) Intent(ctx context.Context, name string) (*Intent, error) {
	in, err := store.Intent[*Intent](ctx, a.store, name)
	return in, notFound(err, "intent "+name, "darn intent list")
}

// Intents lists those of a walk, or with "" all, the newest first.
func (a *API) Intents(ctx context.Context, walk string) ([]*Intent, error) {
	return store.Intents[*Intent](ctx, a.store, "", walk)
}

// CloseFinding closes one, for its own walk and for later ones. It returns the closure with its walk and time.
func (a *API) CloseFinding(ctx context.Context, c Closure) (Closure, error) {
	if !slices.Contains([]string{"fixed", "wont_fix", "duplicate", "not_a_bug"}, c.Resolution) {
		return c, Refuse("usage", "It is fixed, wont_fix, duplicate or not_a_bug.", "%q is no resolution.", c.Resolution)
	}
	f, w, err := a.finding(ctx, c.Finding, c.Notes)
	if err != nil {
		return c, err
	}
	if c.Intent != "" {
		if in, err := a.Intent(ctx, c.Intent); err != nil || in.App != w.App || !in.Evidence.Is(f) {
			return c, cmp.Or(err, error(Refuse("usage", "darn intent list shows each one's finding.",
				"The intent %s is for another finding.", c.Intent)))
		}
	}
	app, _ := a.registered(ctx, w.App) // a walk by address has none
	c.Walk, c.Closed = w.ID, now()
	return c, a.store.SaveClosure(ctx, w.App, f.Fingerprint, cmp.Or(app.Owner, record.Local), c)
}

// closureOf returns a finding's closure, which an earlier release may have kept under another fingerprint.
func closureOf[T any](ctx context.Context, a *API, app string, f Finding) (T, error) {
	c, err := store.Closure[T](ctx, a.store, app, f.Fingerprint)
	if errors.Is(err, store.ErrNotFound) && f.Formerly != "" {
		return store.Closure[T](ctx, a.store, app, f.Formerly)
	}
	return c, err
}

// resolution returns how a finding of an app was closed, or "".
func (a *API) resolution(ctx context.Context, app string, f Finding) (string, error) {
	c, err := closureOf[Closure](ctx, a, app, f)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	return c.Resolution, err
}

// judgeIntents tells the app's applied intents what a later walk makes of them.
func (a *API) judgeIntents(ctx context.Context, app App, w *Walk) error {
	intents, err := store.Intents[*Intent](ctx, a.store, app.Name, "")
	for _, in := range intents {
		if in.Status != "applied" || in.Result.Applied.After(w.Started) || in.Outcome != nil && *in.Outcome == "resolved" {
			continue
		}
		if seen := outcome(w, in.Evidence); seen != "" {
			in.Outcome = &seen
			err = errors.Join(err, a.saveIntent(ctx, app, in))
		}
	}
	return err
}
