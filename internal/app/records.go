package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/host/store"
)

// records reads runs: those of one project for a History, and those of any for the API.
type records struct {
	home  string
	store *store.Store
}

// An Entry is one run in a list.
type Entry struct {
	Run     string `json:"run"`
	Command string `json:"command"`
	Status  string `json:"status"`
	Standing
	// Applied is true while the run's patch is in the files, and Undone once it has been taken back.
	Applied    bool        `json:"applied"`
	Undone     bool        `json:"undone"`
	StopReason string      `json:"stopReason"`
	Confidence *Confidence `json:"confidence"`
	Review     *string     `json:"review"`
	Bugs       []string    `json:"bugs" jsonschema:"the state of each"`
	Summary    string      `json:"summary,omitempty" jsonschema:"why it failed, or else its first error"`

	isCheck bool // it has run its command, as a fix or an upgrade does
}

func (d *RunDetail) entry() Entry {
	e := Entry{
		Run: d.Run, Command: cmp.Or(d.stored.Command, d.Command), Status: d.Status, Standing: d.Standing, Applied: d.Applied,
		Undone: d.stored.Undone(), StopReason: d.StopReason, Confidence: d.Confidence, Review: d.Review, Bugs: []string{},
		Summary: d.Cause, isCheck: d.saved.Options.Command != "" && !d.saved.Walk,
	}
	for _, bug := range d.Bugs {
		e.Bugs, e.Summary = append(e.Bugs, bug.State), cmp.Or(e.Summary, bug.Message)
	}
	e.Summary = fmt.Sprintf("%.300s", e.Summary)
	return e
}

func (rs records) entries(ctx context.Context, runs []store.Run) ([]Entry, error) {
	apps, err := rs.ownApps(ctx)
	entries := []Entry{}
	for _, r := range runs {
		d, err := rs.detail(ctx, r, apps)
		if err != nil {
			return nil, err
		}
		entries = append(entries, d.entry())
	}
	return entries, err
}

// Result returns a run's result. Applied says whether its patch is in the files now.
func (rs records) Result(ctx context.Context, run string) (*Result, error) {
	r, err := rs.stored(ctx, run)
	if err != nil {
		return nil, err
	}
	return rs.current(ctx, r)
}

func (rs records) stored(ctx context.Context, run string) (store.Run, error) {
	r, err := rs.store.Run(ctx, run)
	// A task's run is not on record until it has begun.
	if errors.Is(err, store.ErrNotFound) && rs.taskOf(ctx, run).Run == run {
		return store.Run{ID: run}, nil
	}
	return r, noRun(err, run)
}

// current returns a run's result as it stands. One that was killed has ended, and one that has a task goes on for as long as that does.
func (rs records) current(ctx context.Context, r store.Run) (*Result, error) {
	result, err := resultOf(r)
	if err != nil || r.Status != record.Running && result.StopReason != "" && result.StopReason != "interrupted" {
		return result, err
	}
	task := rs.taskOf(ctx, r.ID)
	if r.Status == record.Running && task.Operation != record.Job {
		if result, err = resultOf(rs.endIfKilled(ctx, r)); err != nil {
			return nil, err
		}
	}
	result.Command = cmp.Or(result.Command, task.Command)
	switch {
	case task.ID == "" || result.StopReason != "" && result.StopReason != "interrupted":
	case !task.Ended() && result.StopReason != "" && task.Operation != record.Job:
		result.Status, result.StopReason, result.Next = record.Queued, "", ""
	case !task.Ended():
		result.Status, result.StopReason, result.Next = task.Status, "", ""
	case task.Status == record.Failed:
		var ending struct{ Error Error }
		_ = json.Unmarshal([]byte(task.Result), &ending) // the server wrote it
		result.Status, result.StopReason, result.Cause, result.Next = "failed", "refused", ending.Error.Message, ending.Error.Hint
	case task.Status == record.Done && result.StopReason == "":
		// It has begun and ended since it was read.
		if now, err := rs.store.Run(ctx, r.ID); err == nil {
			return resultOf(now)
		}
		fallthrough
	case result.StopReason == "":
		result.Status, result.StopReason, result.Next = "failed", "interrupted", "Nothing was written."
	}
	return result, nil
}

// resultOf returns a run's result as it is stored.
func resultOf(r store.Run) (*Result, error) {
	result := &Result{Run: r.ID, Fixes: []Attempt{}, Bugs: []Bug{}}
	err := json.Unmarshal([]byte(cmp.Or(r.Result, "{}")), result)
	result.Status, result.Applied = r.Status, r.Applied()
	return result, err
}

// taskOf returns a run's task. Most runs have none, and it is then empty.
func (rs records) taskOf(ctx context.Context, run string) record.Task {
	task, _ := rs.store.Task(ctx, run)
	return task
}
