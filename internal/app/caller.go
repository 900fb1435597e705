package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// For returns the same API for a caller of the server. guest is nil if that is the user who started darn.
func (a *API) For(user string, guest *Guest) *API {
	return &API{records: records{a.home, a.store.For(user, "")}, Shared: a.Shared, user: user, guest: guest}
}

// Bind makes options the caller's. It hides darn's own folder and the apps of other users from a guest.
func (a *API) Bind(ctx context.Context, o Options) (Options, error) {
	o.Home, o.Owner, o.Guest = a.home, a.user, nil
	if a.guest == nil {
		return o, nil
	}
	apps, err := a.Apps(ctx)
	o.Guest = &Guest{Env: a.guest.Env, Hide: append(slices.Clip(a.guest.Hide), a.home)}
	for _, app := range apps {
		// One folder may be registered for several users.
		if app.Dir != "" && !slices.ContainsFunc(apps, func(own App) bool { return own.Owner == a.user && own.Dir == app.Dir }) {
			o.Guest.Hide = append(o.Guest.Hide, app.Dir)
		}
	}
	return o, err
}

// Owns fails unless a record is the caller's.
func (a *API) Owns(ctx context.Context, kind record.Kind, id string) error {
	owner, err := a.store.OwnerOf(ctx, kind, id)
	what := fmt.Sprintf("%s %.70q", kind, id)
	if err == nil && owner != a.user {
		return Refuse("forbidden", "Its list shows what you have.", "The %s is another user's.", what)
	}
	return notFound(err, what, "Its list")
}

// project returns the root of the project around a folder, whose history has then followed any move. "" stands for all projects.
func (a *API) project(ctx context.Context, dir string) (string, error) {
	if dir == "" {
		return "", nil
	}
	place, err := findPlace(ctx, dir, a.home)
	if err != nil {
		return "", err
	}
	return place.Root, a.at(place, a.user).followMove(ctx)
}

// LatestRun returns the id of the caller's newest run in the project around a folder, or of the last whose patch was written.
func (a *API) LatestRun(ctx context.Context, dir string, applied bool) (string, error) {
	root, err := a.project(ctx, dir)
	if err != nil || root == "" {
		return "", cmp.Or(err, error(Refuse("usage", "Give the run's id, or app_name.", "Which run is meant?")))
	}
	if applied {
		last, err := a.store.For(a.user, root).LastApplied(ctx, a.user)
		return last.ID, notFound(err, "run of yours left to undo", "The list of runs")
	}
	runs, _, err := a.store.RunPage(ctx, record.Page{Limit: 1}, root, "", nil)
	if len(runs) == 0 {
		return "", notFound(cmp.Or(err, store.ErrNotFound), "run of yours in this project", "The list of runs")
	}
	return runs[0].ID, nil
}

// HistoryOf returns the history of a run's project. If that has been moved, it is sought around a folder and among the
// caller's apps. An app that has passed to another user is no longer the caller's to write.
func (a *API) HistoryOf(ctx context.Context, run, dir string) (*History, error) {
	if a.taskOf(ctx, run).Operation == record.Job {
		return nil, Refuse("conflict", "Submit another job.", "The run %s is a job's, and its checkout is gone.", run)
	}
	apps, err := a.ownApps(ctx)
	r, missing := a.store.Run(ctx, run)
	if missing == nil && isGone(r.Project) {
		for _, app := range append(apps, App{Dir: dir}) {
			_, _ = a.project(ctx, app.Dir) // it may be gone too
		}
		r, missing = a.store.Run(ctx, run)
	}
	if err = cmp.Or(err, noRun(missing, run)); err != nil {
		return nil, err
	}
	if isGone(r.Project) {
		return nil, Refuse("not_found", "If it has moved, register it again there: darn app add NAME --dir FOLDER",
			"There is no folder %s.", r.Project)
	}
	if a.user != record.Local && a.guest != nil && !slices.ContainsFunc(apps, func(app App) bool { return contains(r.Project, app.Dir) }) {
		return nil, Refuse("forbidden", "Have it registered for you again.",
			"The project of the run %s is no longer one of your apps.", run)
	}
	return a.History(ctx, r.Project)
}

func isGone(folder string) bool {
	_, err := os.Stat(folder)
	return err != nil
}

// Review returns a review of any project. Its evidence is the run's result as it stands.
func (a *API) Review(ctx context.Context, id string) (Review, error) {
	stored, err := a.store.Review(ctx, id)
	apps, unread := a.ownApps(ctx)
	if err = cmp.Or(err, unread); err != nil {
		return Review{}, err
	}
	review, run, err := a.withRun(ctx, stored, apps)
	if err == nil {
		review.Evidence = &run.Result
	}
	return review, err
}

// Decide approves or rejects a review of any project.
func (a *API) Decide(ctx context.Context, id string, approve bool) (*Write, error) {
	review, err := a.store.Review(ctx, id)
	if err != nil {
		return nil, err
	}
	status, decide := "rejected", (*History).Reject
	if approve {
		status, decide = "approved", (*History).Approve
	}
	// A job has no files to write. The decision is kept, and teaches memory.
	if a.taskOf(ctx, review.Run).Operation != record.Job {
		h, err := a.HistoryOf(ctx, review.Run, "")
		if err == nil {
			return decide(h, context.WithoutCancel(ctx), id)
		}
		// What was never written can be rejected without its folder.
		if run, unread := a.store.Run(ctx, review.Run); approve || unread != nil || run.Applied() {
			return nil, err
		}
	}
	review.Status = status
	return describeWrite(review.Run, nil), a.decide(ctx, review)
}
