package app

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/memory"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/recall"
)

// maxRemembered is how much of a fix's diff is kept, in bytes.
const maxRemembered = 4 << 10

// A Memory is a proven fix that darn has kept.
type Memory struct {
	ID         string     `json:"id"`
	Run        string     `json:"run"`
	Project    string     `json:"project"`
	Created    time.Time  `json:"created"`
	Strategy   string     `json:"strategy"`
	Confidence Confidence `json:"confidence"`
	Failure    string     `json:"failure"`
	Diff       string     `json:"diff"`
	// General is true if it has a pattern, and Undone if it was undone or rejected.
	General bool `json:"general"`
	Undone  bool `json:"undone"`
}

// Memories lists up to limit of the fixes of all the user's projects, the newest first.
func (a *API) Memories(ctx context.Context, limit int) ([]Memory, error) {
	fixes, err := a.store.Fixes(ctx, limit)
	list := []Memory{}
	for _, f := range fixes {
		list = append(list, Memory{
			ID: f.ID, Run: f.Run, Project: f.Project, Created: record.Time(f.Created), Strategy: f.Strategy,
			Confidence: Confidence(f.Confidence.String()),
			Failure:    f.Failure, Diff: f.Diff, General: f.Pattern != "", Undone: f.Undone,
		})
	}
	return list, err
}

// Forget deletes a fix from memory, with the others that have its pattern.
func (a *API) Forget(ctx context.Context, id string) error {
	return notFound(a.store.Forget(ctx, id), "memory "+id, "darn memory list")
}

// learn keeps what a run has proven, or found to be flaky.
func (r *run) learn(ctx context.Context, result *Result, o *engine.Outcome) error {
	if o != nil && o.Flaky != "" {
		return r.history.store.NoteFlaky(ctx, r.redactor.Text(o.Flaky))
	}
	if result.Status != "repaired" {
		return nil
	}
	var fixes []record.Fix
	for _, round := range o.Last.Rounds() {
		// Of many small faults, the first few teach as much as all.
		if round.Answer == nil && len(fixes) >= maxLearned {
			continue
		}
		changes := round.Version.Changes()
		failure, code := recall.Subject(&strategy.Problem{
			Site: lang.Site{Project: round.Bug.In.Project}, Packs: all.Packs, Diagnostics: round.Bug.Diagnostics,
		})
		diff := r.redactor.Text(patch.Diff(changes))
		fix := record.Fix{
			ID: id.New("m"), Run: r.id, Strategy: round.Strategy, Confidence: round.Grade(),
			Failure: failure, Code: code, Diff: strings.ToValidUTF8(diff[:min(len(diff), maxRemembered)], ""),
		}
		// A pattern with a secret in it would carry that into other projects.
		if len(diff) <= maxRemembered {
			if text, _ := json.Marshal(memory.Generalise(all.Packs, changes)); string(text) != "null" &&
				r.redactor.Text(string(text)) == string(text) {
				fix.Pattern = string(text)
			}
		}
		fixes = append(fixes, fix)
	}
	return r.history.store.Remember(ctx, redact.Value(r.redactor, fixes), memory.Keys)
}

// maxLearned is how many of one run's routine fixes are remembered.
const maxLearned = 20
