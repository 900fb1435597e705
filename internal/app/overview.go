package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/record"
)

// An Overview is how things stand with an app.
type Overview struct {
	Missing bool       `json:"missing,omitempty" jsonschema:"its folder is gone"`
	Run     *Entry     `json:"last_run,omitempty"`
	Walk    *WalkEntry `json:"last_walk,omitempty"`
	Command string     `json:"last_command,omitempty" jsonschema:"the one that a recent run has repaired"`
	Reviews int        `json:"pending_reviews" jsonschema:"it counts up to 100"`
}

// Overview returns that of an app of the caller's.
func (a *API) Overview(ctx context.Context, app App) (Overview, error) {
	runs, _, noRuns := a.Runs(ctx, record.Page{Limit: 10}, Filter{App: app.Name})
	reviews, _, noReviews := a.Reviews(ctx, record.Page{Limit: 100}, Filter{App: app.Name, State: "pending"})
	walks, _, noWalks := a.Walks(ctx, record.Page{Limit: 1}, Filter{App: app.Name})
	o := Overview{Missing: app.Dir != "" && isGone(app.Dir), Reviews: len(reviews)}
	if len(runs) > 0 {
		o.Run = &runs[0]
	}
	if len(walks) > 0 {
		o.Walk = &walks[0]
	}
	if i := slices.IndexFunc(runs, func(e Entry) bool { return e.isCheck }); i >= 0 {
		o.Command = runs[i].Command
	}
	return o, cmp.Or(noRuns, noReviews, noWalks)
}
