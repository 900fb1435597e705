package app

import (
	"cmp"
	"context"

	"github.com/darn/darn/internal/base/record"
)

// These list a page of the caller's records, and return the cursor of the next page or "". An empty filter stands for any.

// Runs lists those of the project around a folder.
func (a *API) Runs(ctx context.Context, p record.Page, dir string) ([]Entry, string, error) {
	root, err := a.project(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	runs, next, err := a.store.RunPage(ctx, p, root)
	entries, unread := a.entries(ctx, runs)
	return entries, next, cmp.Or(err, unread)
}

// Reviews lists those of the project around a folder that have a status.
func (a *API) Reviews(ctx context.Context, p record.Page, dir, status string) ([]Review, string, error) {
	root, err := a.project(ctx, dir)
	if err != nil {
		return nil, "", err
	}
	stored, next, err := a.store.ReviewPage(ctx, p, root, status)
	reviews := []Review{}
	for _, r := range stored {
		reviews = append(reviews, describeReview(r))
	}
	return reviews, next, err
}

// WalkPage lists the walks of an app, in JSON.
func (a *API) WalkPage(ctx context.Context, p record.Page, app string) ([][]byte, string, error) {
	return a.store.WalkPage(ctx, p, app)
}

// IntentPage lists the intents of a walk, in JSON.
func (a *API) IntentPage(ctx context.Context, p record.Page, walk string) ([][]byte, string, error) {
	return a.store.IntentPage(ctx, p, walk)
}
