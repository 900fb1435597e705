package app

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/deliver/tracker"
	"github.com/darn/darn/internal/host/store"
)

// A Ticket is a finding as a tracker gets it.
type Ticket = tracker.Ticket

// Tickets files the findings of a walk that are not closed, and that the tracker does not have. to is "github", "jira" or
// "linear", and project a repository, a project's key or a team's id. With dryRun, the tracker is not called.
func (a *API) Tickets(ctx context.Context, walk, to, project string, dryRun bool) ([]Ticket, error) {
	w, err := a.StoredWalk(ctx, walk)
	if err != nil {
		return nil, err
	}
	tickets := []Ticket{}
	var keys []string
	app, _ := a.registered(ctx, w.App) // a walk by address has none
	for _, f := range redact.Public(Redactor(ctx, app.Dir), w.Findings) {
		if closed, err := a.resolution(ctx, w.App, f); err != nil {
			return nil, err
		} else if t := tracker.For(w.App, f); closed == "" {
			tickets, keys = append(tickets, t), append(keys, slices.Compact([]string{t.Key, t.FormerKey})...)
		}
	}
	if dryRun {
		return tickets, nil
	}
	if to == "github" {
		project = cmp.Or(project, app.Repo)
	}
	t, err := tracker.Open(to, project)
	if err != nil {
		return nil, Refuse("usage", "Set the variables, and give --to and --project.", "The tracker cannot be used: %v.", err)
	}
	lock, err := a.awaitLock(ctx, "tickets")
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	existing, err := t.Existing(ctx, keys)
	for i := 0; i < len(tickets) && err == nil; i++ {
		ticket := &tickets[i]
		if ticket.URL, err = a.store.Ticket(ctx, t.String(), ticket.Key); !errors.Is(err, store.ErrNotFound) {
			continue
		}
		if ticket.URL, err = cmp.Or(existing[ticket.Key], existing[ticket.FormerKey]), nil; ticket.URL == "" {
			ticket.URL, err = t.File(ctx, *ticket)
			ticket.Filed = err == nil
		}
		if err == nil {
			err = a.store.SaveTicket(context.WithoutCancel(ctx), t.String(), ticket.Key, cmp.Or(app.Owner, record.Local), ticket.URL)
		}
	}
	if err != nil && ctx.Err() == nil {
		return nil, Refuse("tracker", "Run it again once that is cured. Nothing is filed twice.", "%v.", err)
	}
	return tickets, err
}
