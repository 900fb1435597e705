// Package record holds what the store keeps and other layers pass around, so that they need not know the store.
package record

import (
	"time"

	"github.com/darn/darn/internal/base/evidence"
)

// Local is the owner of what is done at the command line.
const Local = "local"

// A Kind is a sort of record that a caller may name.
type Kind string

// The kinds of record.
const (
	AnApp    Kind = "app"
	ARun     Kind = "run"
	AReview  Kind = "review"
	ATask    Kind = "task"
	AWalk    Kind = "walk"
	AFinding Kind = "finding"
	AnIntent Kind = "intent"
)

// A Page is a part of a list of an owner's records, which has the newest first.
type Page struct {
	// Cursor is what the page before has given, or "" for the first.
	Cursor string
	Limit  int
}

// Time reads a stored time, to the second.
func Time(stored string) time.Time {
	t, _ := time.Parse(time.RFC3339, stored) // the store wrote it
	return t.Truncate(time.Second)
}

// A Fix is one that was proven.
type Fix struct {
	ID, Run, Project, Created string
	Strategy                  string
	Confidence                evidence.Grade
	// Failure and Code are the error and the line that it was at.
	Failure, Code string
	Diff          string
	Pattern       string // a memory.Pattern in JSON, or "" if the fix has none
	// Undone is true if it was undone or rejected.
	Undone bool
}

// The statuses of a task. A run that has not ended is Running too.
const (
	Queued    = "queued"
	Running   = "running"
	Done      = "done"
	Failed    = "failed"
	Cancelled = "cancelled"
	// Unended stands for Queued or Running in a filter.
	Unended = "unended"
)

// Job is the operation of a task that works in a checkout of its own, perhaps on another machine.
const Job = "run_job"

// RepairFinding is the operation of a task whose Subject is a finding.
const RepairFinding = "repair_finding"

// A Task is long work that the server has accepted.
type Task struct {
	ID, Owner, Operation, Run, Status string
	Input, Result                     string // JSON
	// App, Command and Subject say what it is about, and may be empty. Subject is the finding that it repairs, or the run that it resumes.
	App, Command, Subject string
	// Progress is the message of its latest event.
	Progress string
	// Starts counts how often the work was begun.
	Starts           int
	Created, Updated string
}

// Ended reports whether a task has its last status.
func (t Task) Ended() bool { return t.Status != Queued && t.Status != Running }

// An Event is a step of a task. Its Number counts from 1.
type Event struct {
	Number  int    `json:"number"`
	Step    string `json:"step"`
	Bug     string `json:"bug,omitempty"`
	Message string `json:"message"`
}
