package app

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/repair/correction"
)

// refused returns the engine's test for an edit that the user has said no to.
func (r *run) refused(ctx context.Context) func([]patch.Change) bool {
	refusals := sync.OnceValue(func() []patch.Hunk { return r.history.refusals(context.WithoutCancel(ctx)) })
	return func(changes []patch.Change) bool {
		// A correction takes back whole files, and keeps the steps that it does not blame.
		mark := correction.Mark(changes)
		if len(r.earlier.Corrections) > 0 && slices.ContainsFunc(r.earlier.Steps, func(s step) bool { return s.Mark == mark }) {
			return false
		}
		return len(refusals()) > 0 && slices.ContainsFunc(patch.Hunks(changes), func(h patch.Hunk) bool {
			return slices.ContainsFunc(refusals(), h.Within)
		})
	}
}

// refusals returns the hunks that were undone or rejected in the project, and have not been written since.
// What cannot be read is left out.
func (h *History) refusals(ctx context.Context) (refused []patch.Hunk) {
	type decision struct {
		time    string
		changes []patch.Change
		yes     bool
	}
	var decisions []decision
	since := "9999"
	reviews, _ := h.store.Reviews(ctx)
	for _, review := range slices.DeleteFunc(reviews, func(r store.Review) bool { return r.Status != "rejected" }) {
		if _, b, err := h.openBundle(ctx, review.ID); err == nil {
			decisions, since = append(decisions, decision{review.Created, b.Changes, false}), min(since, review.Created)
		}
	}
	writes, _ := h.store.WritesSince(ctx, since)
	for _, w := range writes {
		d := decision{time: w.Written, yes: w.Turn%2 == 1}
		if json.Unmarshal([]byte(w.Changes), &d.changes) != nil {
			continue
		}
		if !d.yes {
			d.changes = patch.Reverse(d.changes)
		}
		decisions = append(decisions, d)
	}
	slices.SortStableFunc(decisions, func(a, b decision) int { return strings.Compare(a.time, b.time) })
	for _, d := range decisions {
		if hunks := patch.Hunks(d.changes); d.yes {
			refused = slices.DeleteFunc(refused, func(h patch.Hunk) bool { return slices.ContainsFunc(hunks, h.Within) })
		} else {
			refused = append(refused, hunks...)
		}
	}
	return refused
}
