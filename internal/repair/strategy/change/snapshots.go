package change

import (
	"context"
	"iter"
	"regexp"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxHunks is how many of the user's hunks are taken back, one at a time, to find the one that a snapshot shows.
const maxHunks = 8

var snapshotWords = regexp.MustCompile(`(?i)snapshot|golden|[ "]-update\b`)

// Snapshots hands over the update of snapshots that the user's change has made
// stale. Only they know whether the new output is right.
func Snapshots(ctx context.Context, p *strategy.Problem) iter.Seq[strategy.Candidate] {
	return strategy.Stages(1, func() []strategy.Candidate {
		if !p.First().AtRunTime || !snapshotWords.MatchString(p.Report.Output) {
			return nil
		}
		for d := range p.Work.All {
			notes := causes(ctx, p, d)
			if notes == nil {
				continue
			}
			if update := updated(ctx, p); update != nil {
				why := "Your change makes a snapshot stale. If the new output is right, approve its update."
				return strategy.By("snapshot", []strategy.Candidate{strategy.HandOver(why, notes, update)})
			}
		}
		return nil
	})
}

// updated returns what the runner writes when it is told to accept the present output.
func updated(ctx context.Context, p *strategy.Problem) patch.Patch {
	for _, call := range p.Calls() {
		for _, runner := range p.Packs.Runners() {
			for _, fixer := range runner.Snapshots {
				if task, ok := fixer.Of(call); ok {
					if changes := edited(written(ctx, p.Site, p.Project, task)); len(changes) > 0 {
						return patch.From(changes)
					}
				}
			}
		}
	}
	return nil
}

// causes returns the user's hunk without which the failure goes away, or else all that may be it.
func causes(ctx context.Context, p *strategy.Problem, d *delta.Delta) (notes []diag.Note) {
	for _, c := range d.Changes {
		if pack := p.Packs.For(c.File); c.Old == nil || c.New == nil || pack != nil && pack.IsTest(c.File) {
			continue
		}
		now := p.Project.Read(c.File)
		for _, back := range patch.From([]patch.Change{{File: c.File, Old: now, New: c.Old}}) {
			without, err := p.Project.Apply(patch.Patch{back})
			if err != nil || len(notes) == maxHunks {
				return notes
			}
			line, _ := source.Position(now, back.Start)
			note := diag.Note{File: c.File, Line: line, Message: "This hunk of yours may cause it.",
				Hunk: patch.Diff(p.Project.Since(without))}
			if run, err := p.Run(ctx, without.VouchedAs(p.Project)); err == nil && cures(run, p.First()) {
				note.Message = "This hunk of yours causes it."
				return []diag.Note{note}
			}
			notes = append(notes, note)
		}
	}
	return notes
}

// cures reports whether a run got as far as a failure and did not have it.
func cures(run *diag.Report, failure diag.Diagnostic) bool {
	return !slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Identity() == failure.Identity() || d.Stage() < failure.Stage()
	})
}
