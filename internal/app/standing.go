package app

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
)

// RunStates returns the values that a run's State may have.
func RunStates() []string {
	return []string{
		"queued", "running", "written", "edited", "waiting", "corrected", "rejected", "undone", "approved", "offered", "proven",
		"passing", "stopped", "refused", "failed",
	}
}

// A Standing is what has become of a run. Its Result says only how it ended.
type Standing struct {
	State   string    `json:"state" jsonschema:"where its patch is now, or why there is none"`
	App     string    `json:"app_name,omitempty"`
	Project string    `json:"project"`
	Started time.Time `json:"started"`
	Purpose
}

// A Purpose tells a run that was for something else than its command.
type Purpose struct {
	// Finding is the one that it was asked to repair.
	Finding   string `json:"finding_id,omitempty"`
	IsUpgrade bool   `json:"is_upgrade,omitempty"`
}

// A RunDetail is a run's result with its standing, and the ways to go on from it.
type RunDetail struct {
	Result
	Standing
	Written      []string `json:"written_files,omitempty" jsonschema:"those that have its patch, of which a correction may have taken some back"`
	Gaps         []string `json:"proof_gaps,omitempty" jsonschema:"the sentences of its proof that say what the tests did not show"`
	ReviewStatus string   `json:"review_status,omitempty"`
	Task         string   `json:"task_id,omitempty"`
	// Correctable is false for a job, and for a run that has not begun or has only written what it was given.
	Correctable bool `json:"correctable"`
	// Resumable is true if it has failed, or been stopped or corrected, and the server can go on from it.
	Resumable   bool        `json:"resumable"`
	Corrections []Corrected `json:"corrections,omitempty" jsonschema:"its own, and those of the runs that it resumes"`
	ResumedAs   string      `json:"resumed_as,omitempty" jsonschema:"the newest run that the server has made to go on from it"`

	stored store.Run
	saved  checkpoint
}

// Corrected is a correction that binds a run.
type Corrected struct {
	Text    string   `json:"correction"`
	Run     string   `json:"run,omitempty"`
	Actions []string `json:"actions_taken,omitempty"`
}

// RunDetail returns a run of any project as it stands.
func (a *API) RunDetail(ctx context.Context, run string) (*RunDetail, error) {
	r, err := a.stored(ctx, run)
	if err != nil {
		return nil, err
	}
	apps, err := a.ownApps(ctx)
	if err != nil {
		return nil, err
	}
	d, err := a.detail(ctx, r, apps)
	if err != nil {
		return nil, err
	}
	if later, err := a.store.LatestTask(ctx, cmp.Or(d.Finding, run)); err == nil && later.Run != run {
		d.ResumedAs = later.Run
	}
	for _, sentence := range d.Proof {
		if IsGap(sentence) {
			d.Gaps = append(d.Gaps, sentence)
		}
	}
	if d.Applied {
		var changes []patch.Change
		changes, err = a.store.LastWrite(ctx, run)
		for _, c := range changes {
			d.Written = append(d.Written, c.File)
		}
	}
	return d, err
}

func (rs records) ownApps(ctx context.Context) ([]App, error) {
	apps, err := store.Apps[App](ctx, rs.store)
	return slices.DeleteFunc(apps, func(app App) bool { return app.Owner != rs.store.Owner() }), err
}

func (rs records) detail(ctx context.Context, r store.Run, apps []App) (*RunDetail, error) {
	result, err := rs.current(ctx, r)
	if err != nil {
		return nil, err
	}
	task := rs.taskOf(ctx, r.ID)
	d := &RunDetail{Result: *result, Task: task.ID, stored: r}
	_, unsaved := rs.store.For("", r.Project).Checkpoint(ctx, r.ID, &d.saved)
	d.Standing = Standing{
		App: cmp.Or(task.App, appAt(apps, r.Project, d.saved.Dir)), Project: r.Project,
		Started: record.Time(cmp.Or(r.Started, task.Created)),
	}
	d.IsUpgrade = d.saved.Options.Upgrade != nil || task.Operation == "upgrade"
	if task.Operation == record.RepairFinding {
		d.Finding = task.Subject
	}
	if d.Review != nil {
		review, _ := rs.store.Review(ctx, r.ID) // without one there is no status
		d.ReviewStatus = review.Status
	}
	for _, c := range d.saved.Corrections {
		d.Corrections = append(d.Corrections, Corrected{c.Text, c.Run, c.Actions})
	}
	d.State = rs.stateOf(ctx, d, task)
	d.Correctable = unsaved == nil && task.Operation != record.Job
	unfinished := d.State == "stopped" || d.State == "failed" || d.isCorrected()
	d.Resumable = unfinished && d.Correctable && (!d.saved.Walk || d.Finding != "")
	return d, nil
}

func (d *RunDetail) isCorrected() bool {
	return d.StopReason == "corrected" || slices.ContainsFunc(d.Corrections, func(c Corrected) bool { return c.Run == d.Run })
}

// stateOf puts first what is true of the files.
func (rs records) stateOf(ctx context.Context, d *RunDetail, task record.Task) string {
	hasPatch := d.Diff != "" || d.Draft != ""
	switch {
	case d.Status == record.Queued || d.Status == record.Running:
		return d.Status
	case d.Applied && !isGone(d.Project) && !rs.at(&workspace.Workspace{Root: d.Project}, "").holds(ctx, d.Run, false):
		return "edited"
	case d.Applied:
		return "written"
	case hasPatch && d.ReviewStatus == "pending":
		return "waiting"
	case d.isCorrected():
		return "corrected"
	case hasPatch && d.ReviewStatus == "rejected":
		return "rejected"
	case d.stored.Undone():
		return "undone"
	case hasPatch && d.ReviewStatus == "approved":
		return "approved"
	case d.PullRequest != "":
		return "offered"
	case d.StopReason == "interrupted":
		return "stopped"
	case d.StopReason == "refused":
		return "refused"
	case !d.Success:
		return "failed"
	case !hasPatch:
		return "passing"
	case task.Status == record.Running:
		return record.Running // its patch is being delivered
	}
	return "proven"
}

// appAt returns the name of the app that is nearest above a folder of a project, or else of the project's only app, or "".
func appAt(apps []App, root, dir string) string {
	var inside []App
	for _, app := range apps {
		if contains(root, app.Dir) {
			inside = append(inside, app)
		}
	}
	var nearest App
	for _, app := range inside {
		if len(inside) == 1 || contains(app.Dir, filepath.Join(root, dir)) && len(app.Dir) > len(nearest.Dir) {
			nearest = app
		}
	}
	return nearest.Name
}

func contains(folder, path string) bool {
	inside, err := filepath.Rel(folder, path)
	return folder != "" && err == nil && filepath.IsLocal(inside)
}

// texts returns what a search for a run looks at.
func (d *RunDetail) texts() []string {
	texts := []string{d.Run, d.Command, d.App, filepath.Base(d.Project), d.Cause, cmp.Or(d.RedactedDiff, d.Diff)}
	if d.Review != nil {
		texts = append(texts, *d.Review)
	}
	for _, bug := range d.Bugs {
		texts = append(texts, bug.Message)
	}
	return texts
}
