package engine

import (
	"bytes"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/strategy"
)

// A Version is the project after some patches, with the check's run on it.
type Version struct {
	Project *source.Project
	Report  *diag.Report
	// Previous is the version that Round's patch was made to. The first has neither.
	Previous *Version
	Round    *Round

	patch    patch.Patch // as applied to Previous
	byTool   []string    // the files of that patch, if a tool wrote it
	followed []string    // likewise, if it follows a dependency
	// needsOutside says why its run cannot be had in isolation, once that has been tried.
	needsOutside  string
	triedIsolated bool
}

// A Round is one attempt at a bug.
type Round struct {
	Bug     *Bug
	Attempt int
	// Strategy and Candidate are those of the patch that was chosen, or else of
	// the first that was tried.
	Strategy string
	strategy.Candidate
	// Version is what the chosen patch leads to, or nil if none made the failure go away.
	Version *Version
	// Accepted is true if the gate passed that patch.
	Accepted bool
	// Tried tells of each candidate that was ruled out.
	Tried    []string
	Duration time.Duration
	// Answer is set if the model was asked.
	Answer *strategy.Answer

	report *diag.Report // the check's run with the model's patch
}

// Rounds returns the rounds whose patches make up the version, in their order.
func (v *Version) Rounds() []*Round {
	var rounds []*Round
	for _, step := range v.steps() {
		rounds = append(rounds, step.Round)
	}
	return rounds
}

// Grade is the lowest of the version's patches.
func (v *Version) Grade() evidence.Grade {
	lowest := evidence.Certain
	for _, round := range v.Rounds() {
		lowest = min(lowest, round.Grade())
	}
	return lowest
}

// Changes returns what the version's own patch changed.
func (v *Version) Changes() []patch.Change { return v.Project.Since(v.Previous.Project) }

// steps returns the versions that lead to v, less the first.
func (v *Version) steps() []*Version {
	var steps []*Version
	for ; v.Previous != nil; v = v.Previous {
		steps = append(steps, v)
	}
	slices.Reverse(steps)
	return steps
}

// First returns the version that the others were made from.
func (v *Version) First() *Version {
	for v.Previous != nil {
		v = v.Previous
	}
	return v
}

// apply returns the next version, which has not been run yet. It runs in isolation unless all its patches are vouched for.
func (v *Version) apply(edits patch.Patch, round *Round, vouched bool) (*Version, error) {
	project, err := v.Project.Apply(edits)
	if err == nil && vouched && !v.Project.Invented() {
		project = project.Vouched()
	}
	return &Version{Project: project, Previous: v, Round: round, patch: v.Project.Fit(edits)}, err
}

// edited reports whether a place is on a line that the version's patch wrote.
func (v *Version) edited(at diag.Place) bool {
	src := v.Project.Read(at.File)
	start, end := source.Line(src, at.Line)
	return slices.ContainsFunc(v.patch.Invert(v.Previous.Project.Read).In(at.File), func(e patch.Edit) bool {
		return e.Start <= end && start <= e.End
	})
}

// wrote reports whether an error is about a name that the version's patch has brought into its file.
func (v *Version) wrote(d diag.Diagnostic) bool {
	if d.Kind == diag.Module {
		return v.edited(d.Place)
	}
	name := []byte(d.Name[strings.LastIndexAny(d.Name, ".:")+1:])
	return len(name) > 0 && v.edited(d.Place) && d.Kind != diag.Lint && d.Kind != diag.Type &&
		bytes.Count(v.Project.Read(d.File), name) > bytes.Count(v.Previous.Project.Read(d.File), name)
}

// line returns the text at a place, without its indentation.
func (v *Version) line(at diag.Place) string {
	src := v.Project.Read(at.File)
	start, end := source.Line(src, at.Line)
	return strings.TrimSpace(string(src[start:end]))
}

func (v *Version) shows(bug *Bug) bool { return slices.ContainsFunc(v.Report.Diagnostics, bug.is) }
