package app

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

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
	Run     string    `json:"run"`
	Command string    `json:"command"`
	Started time.Time `json:"started"`
	Status  string    `json:"status"`
	// Applied is true while the run's patch is in the files, and Undone once it has been taken back.
	Applied    bool        `json:"applied"`
	Undone     bool        `json:"undone"`
	Project    string      `json:"project"`
	StopReason string      `json:"stopReason"`
	Confidence *Confidence `json:"confidence"`
	Review     *string     `json:"review"`
	Bugs       []string    `json:"bugs" jsonschema:"the state of each"`
}

func (rs records) entries(ctx context.Context, runs []store.Run) ([]Entry, error) {
	entries := []Entry{}
	for _, r := range runs {
		result, err := rs.current(ctx, r)
		if err != nil {
			return nil, err
		}
		e := Entry{
			Run: r.ID, Command: r.Command, Started: record.Time(r.Started), Status: result.Status, Applied: r.Applied(), Undone: r.Undone(),
			Project: r.Project, StopReason: result.StopReason, Confidence: result.Confidence, Review: result.Review, Bugs: []string{},
		}
		for _, bug := range result.Bugs {
			e.Bugs = append(e.Bugs, bug.State)
		}
		entries = append(entries, e)
	}
	return entries, nil
}

// Result returns a run's result. Applied says whether its patch is in the files now.
func (rs records) Result(ctx context.Context, run string) (*Result, error) {
	r, err := rs.store.Run(ctx, run)
	// A task's run is not on record until it has begun.
	if errors.Is(err, store.ErrNotFound) && rs.taskOf(ctx, run).Run == run {
		r, err = store.Run{ID: run}, nil
	}
	if err != nil {
		return nil, noRun(err, run)
	}
	return rs.current(ctx, r)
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
	switch {
	case task.ID == "" || result.StopReason != "" && result.StopReason != "interrupted":
	case !task.Ended() && result.StopReason != "" && task.Operation != record.Job:
		result.Status, result.StopReason, result.Next = record.Queued, "", ""
	case !task.Ended():
		result.Status, result.StopReason, result.Next = task.Status, "", ""
	case result.StopReason == "":
		result.Status, result.StopReason, result.Next = "failed", "interrupted", "Its task, "+task.ID+", says why."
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
