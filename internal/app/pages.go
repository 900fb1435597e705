package app

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// These list a page of the caller's records, and return the cursor of the next page or "".

// A Filter says which records a list has. An empty field stands for any.
type Filter struct {
	App string
	// Dir is a folder of the project that is meant where no app is.
	Dir   string
	State string
	// Text holds words, each of which must be in the record, in any case.
	Text string
}

func (f Filter) finds(texts ...string) bool {
	if f.Text == "" {
		return true
	}
	all := strings.ToLower(strings.Join(texts, "\n"))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(f.Text)), func(word string) bool { return !strings.Contains(all, word) })
}

// admits leaves out the runs of another app that lies in the same project.
func (f Filter) admits(d *RunDetail) bool {
	return (f.App == "" || d.App == "" || d.App == f.App) && f.finds(d.texts()...)
}

// scope returns the root of the project that a filter is about, or "", and the caller's apps.
func (a *API) scope(ctx context.Context, f Filter) (root string, apps []App, err error) {
	if apps, err = a.ownApps(ctx); err != nil {
		return "", nil, err
	}
	if f.App != "" {
		app, _ := a.registered(ctx, f.App) // one that has been removed has no folder
		f.Dir = app.Dir
	}
	if isGone(f.Dir) {
		return f.Dir, apps, nil
	}
	root, err = a.project(ctx, f.Dir)
	return root, apps, err
}

// Runs lists runs, with those that wait for their turn or were refused.
func (a *API) Runs(ctx context.Context, p record.Page, f Filter) ([]Entry, string, error) {
	root, apps, err := a.scope(ctx, f)
	if err != nil {
		return nil, "", err
	}
	entries := []Entry{}
	_, next, unlisted := a.store.RunPage(ctx, p, root, f.App, func(r store.Run) bool {
		d, unread := a.detail(ctx, r, apps)
		if err = cmp.Or(err, unread); unread != nil || !f.admits(d) || f.State != "" && f.State != d.State {
			return false
		}
		entries = append(entries, d.entry())
		return true
	})
	return entries, next, cmp.Or(unlisted, err)
}

// Reviews lists reviews. The filter's state is their status.
func (a *API) Reviews(ctx context.Context, p record.Page, f Filter) ([]Review, string, error) {
	root, apps, err := a.scope(ctx, f)
	if err != nil {
		return nil, "", err
	}
	reviews := []Review{}
	_, next, unlisted := a.store.ReviewPage(ctx, p, root, f.App, f.State, func(r store.Review) bool {
		review, d, unread := a.withRun(ctx, r, apps)
		if err = cmp.Or(err, unread); unread != nil || !f.admits(d) {
			return false
		}
		reviews = append(reviews, review)
		return true
	})
	return reviews, next, cmp.Or(unlisted, err)
}

// withRun describes a review with what its run says of it.
func (a *API) withRun(ctx context.Context, r store.Review, apps []App) (Review, *RunDetail, error) {
	review := describeReview(r)
	run, err := a.store.Run(ctx, r.Run)
	if err != nil {
		return review, nil, err
	}
	d, err := a.detail(ctx, run, apps)
	if err == nil {
		review.App, review.Project, review.Summary, review.NoPatch = d.App, d.Project, d.entry().Summary, d.Diff+d.Draft == ""
		review.Purpose = d.Purpose
	}
	return review, d, err
}

// A WalkEntry is one walk in a list.
type WalkEntry struct {
	ID       string         `json:"walk_id"`
	App      string         `json:"app_name"`
	URL      string         `json:"url"`
	Started  time.Time      `json:"started"`
	States   int            `json:"states"`
	Verdict  string         `json:"verdict,omitempty" jsonschema:"sound, partial or broken; an old walk has none"`
	Findings map[string]int `json:"findings" jsonschema:"how many have each severity"`
}

// Walks lists walks. The filter's state is a severity that one of their findings has, or "none".
func (a *API) Walks(ctx context.Context, p record.Page, f Filter) (_ []WalkEntry, next string, err error) {
	entries := []WalkEntry{}
	_, next, unlisted := a.store.WalkPage(ctx, p, f.App, func(text []byte) bool {
		var w Walk
		err = cmp.Or(err, json.Unmarshal(text, &w))
		entry := WalkEntry{
			ID: w.ID, App: w.App, URL: w.URL, Started: w.Started, States: w.States, Verdict: w.Verdict, Findings: map[string]int{},
		}
		texts := []string{w.ID, w.App, w.URL}
		for _, finding := range w.Findings {
			entry.Findings[finding.Severity]++
			texts = append(texts, finding.Message)
		}
		inState := f.State == "" || entry.Findings[f.State] > 0 || f.State == "none" && len(w.Findings) == 0
		if !inState || !f.finds(texts...) {
			return false
		}
		entries = append(entries, entry)
		return true
	})
	return entries, next, cmp.Or(unlisted, err)
}

// TaskPage lists tasks. The filter's state is their status, or record.Unended.
func (a *API) TaskPage(ctx context.Context, p record.Page, f Filter) ([]record.Task, string, error) {
	return a.store.TaskPage(ctx, p, f.App, f.State, func(t record.Task) bool {
		return f.finds(t.ID, t.Run, t.App, t.Command, t.Operation, t.Result)
	})
}

// IntentPage lists the intents of a walk, or with "" of all, in JSON.
func (a *API) IntentPage(ctx context.Context, p record.Page, walk string) ([][]byte, string, error) {
	return a.store.IntentPage(ctx, p, walk)
}
