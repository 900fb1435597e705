package engine

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/gate"
)

// setback says why a version is no progress on the bugs, or "" if it is.
func (v *Version) setback(packs lang.Packs, bugs ...*Bug) string {
	if v.Report.Passed {
		return ""
	}
	if v.Report.TimedOut {
		return "The command then does not end."
	}
	if v.Report.Step <= v.Previous.Report.Step && slices.ContainsFunc(bugs, v.stillHas) {
		return "The error stays."
	}
	for _, bug := range bugs {
		if broken := gate.Broken(bug.In.Report, v.Report); len(broken) > 0 {
			return broken[0].Message
		}
	}
	if v.movedOn() {
		return ""
	}
	for _, d := range v.uncovered() {
		// A name of the library that the patch uses only wants its import.
		if pack := packs.For(d.File); d.Kind == diag.Undefined && pack != nil &&
			slices.Contains(slices.Concat(pack.Names.Builtins, pack.Names.Modules), d.Name) {
			continue
		}
		if d.Stage() < bugs[0].Diagnostics[0].Stage() && (v.edited(d.Place) || d.Kind == diag.Syntax && len(v.patch.In(d.File)) > 0) {
			return "It brings a new error: " + Describe(d) + "."
		}
	}
	return ""
}

// movedOn reports whether a later step of the command now fails. Within a script steps are not seen, and there
// it shows in that a linter or a formatter has fallen silent and another tool speaks.
func (v *Version) movedOn() bool {
	before, after := v.Previous.Report, v.Report
	if after.Step != before.Step {
		return after.Step > before.Step
	}
	was := before.Diagnostics[0]
	isStyle := was.Kind == diag.Lint || was.Kind == diag.Unused && !was.AtRunTime || was.Kind == diag.Unknown && v.byTool != nil
	return isStyle && !slices.ContainsFunc(after.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Tool == was.Tool || d.Kind == diag.Syntax
	})
}

// toolHasCured reports whether a tool's patch for a bug has let the command go on, on the way to a version.
func (v *Version) toolHasCured(bug *Bug) bool {
	return v.Previous != nil && (v.Round != nil && v.Round.Bug == bug && v.byTool != nil && v.movedOn() || v.Previous.toolHasCured(bug))
}

// stillHas reports whether a version shows a bug no less than before. A parse
// error is less if the parser gets further.
func (v *Version) stillHas(bug *Bug) bool {
	others := func(d diag.Diagnostic) bool { return !bug.is(d) }
	before := slices.DeleteFunc(slices.Clone(bug.In.Report.Diagnostics), others)
	after := slices.DeleteFunc(slices.Clone(v.Report.Diagnostics), others)
	if len(after) > 0 && after[0].Kind == diag.Syntax {
		was, now := before[0], after[0]
		return now.Line < was.Line || now.Line == was.Line && now.Column <= was.Column+1 || len(after) > len(before)+1
	}
	// A crash hides the next, which may read the same.
	if was := before[0]; was.Kind == diag.Crash && was.Line > 0 {
		after = slices.DeleteFunc(after, func(d diag.Diagnostic) bool {
			return !v.edited(d.Place) &&
				!slices.ContainsFunc(before, func(b diag.Diagnostic) bool { return v.line(d.Place) == bug.In.line(b.Place) })
		})
	}
	return len(after) >= len(before)
}

// uncovered returns the errors that the version's patch brought to light.
func (v *Version) uncovered() []diag.Diagnostic {
	old := map[string]bool{}
	for _, d := range v.Previous.Report.Diagnostics {
		old[d.Identity()] = d.Kind != diag.Syntax
	}
	return slices.DeleteFunc(slices.Clone(v.Report.Diagnostics), func(d diag.Diagnostic) bool { return old[d.Identity()] })
}

// suspicious reports whether what the patch uncovered may be its own doing.
func (v *Version) suspicious() bool {
	return slices.ContainsFunc(v.uncovered(), func(d diag.Diagnostic) bool {
		return (d.AtRunTime || d.Kind == diag.Unknown || v.edited(d.Place)) && (v.byTool == nil || !v.movedOn())
	})
}

// beats reports whether a version got further than another.
func (v *Version) beats(other *Version) bool {
	return slices.Compare(v.distance(), other.distance()) < 0
}

// distance orders versions: by the step and the stage reached, and then by the errors left.
func (v *Version) distance() []int {
	stage := diag.StagePassed
	for _, d := range v.Report.Diagnostics {
		stage = min(stage, d.Stage())
	}
	return []int{-v.Report.Step, -int(stage), len(v.Report.Diagnostics)}
}
