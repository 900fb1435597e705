package app

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
)

// fromLog runs only the part of the command that has failed in the user's log. It returns nil unless that fails here in
// the same way, so a log that is stale or made up costs only time.
func (r *run) fromLog(ctx context.Context, project *source.Project) (*diag.Report, error) {
	log := r.Log
	if r.Log = nil; log == nil || r.OnlyNew || r.RepairMode == "none" {
		return nil, nil
	}
	told, err := r.command.ReadLog(project, log)
	if err != nil {
		return nil, Refuse("usage", "Name a file, or - for standard input.", "The log cannot be read: %v.", err)
	}
	failure := firstError(told)
	part := r.command.Part(project, failure).(check.Command)
	if failure.Kind == diag.Unknown || part.String() == r.command.String() {
		r.Progress(Event{Step: "run", Message: "The log names no smaller part of the command that fails"})
		return nil, nil
	}
	r.Progress(Event{Step: "run", Message: "Running what failed in the log: " + part.String()})
	red, err := part.Baseline(ctx, project)
	if err != nil {
		return nil, err
	}
	if red.TimedOut || red.Environment != nil || !slices.ContainsFunc(red.Diagnostics, func(d diag.Diagnostic) bool {
		// The log may have the paths of another machine.
		return cmp.Or(failure.File, d.File) == d.File && d.Type == failure.Type && d.Name == failure.Name
	}) {
		r.Progress(Event{Step: "run", Message: "It does not fail as the log says"})
		return nil, nil
	}
	red.Partial = true
	return red, nil
}
