package engine

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/automaton"
)

// stepBack ends a run that is not green at its last sound version. The errors that only a dropped
// patch led to are darn's own, and so leave the outcome with all work on them.
func (e *engine) stepBack() {
	sound := e.Last.sound()
	for _, step := range e.Last.steps()[len(sound.steps()):] {
		if brought := step.uncovered(); len(brought) > 0 {
			step.Round.Tried = append(step.Round.Tried, step.Round.Why+" It leads to another error: "+Describe(brought[0])+".")
		}
		step.Round.Accepted = false
	}
	if sound == e.Last {
		return
	}
	e.Last = sound
	isOwn := func(b *Bug) bool {
		return !slices.ContainsFunc(append(sound.steps(), sound.First()), func(v *Version) bool { return v.shows(b) })
	}
	e.Bugs = slices.DeleteFunc(e.Bugs, isOwn)
	e.Rounds = slices.DeleteFunc(e.Rounds, func(r *Round) bool { return isOwn(r.Bug) && r.Answer == nil })
	for _, bug := range e.Bugs {
		if sound.shows(bug) {
			bug.Phase = automaton.Escalate
		}
	}
}

// sound returns the version less the patches that may only have traded one error for another.
func (v *Version) sound() *Version {
	if v.Report.Passed {
		return v
	}
	for _, step := range v.steps() {
		round := step.Round
		if round.Grade() == evidence.Guess && round.Answer == nil && step.mayHaveHarmed() && len(step.uncovered()) > 0 {
			v = step.Previous
			break
		}
	}
	// A module that is spelled right at last may well not be installed.
	for v.Previous != nil && (v.Report.Environment == nil || v.Round.Witness.Kind != evidence.Typo) && v.mayHaveHarmed() &&
		slices.ContainsFunc(v.uncovered(), func(d diag.Diagnostic) bool { return v.edited(d.Place) }) {
		v = v.Previous
	}
	return v
}

// mayHaveHarmed is false if whatever the version's patch uncovered was only hidden: behind a line that did not parse, an
// earlier step, or another name that a dependency has lost.
func (v *Version) mayHaveHarmed() bool {
	isTold := v.followed != nil && v.Round.Grade() > evidence.Guess
	return !isTold && v.Round.Bug.Diagnostics[0].Kind != diag.Syntax && !v.movedOn()
}

// OnDisk returns where a place of this version is in the files as the user has them.
func (v *Version) OnDisk(at diag.Place) diag.Place {
	now, was := v.Project.Read(at.File), v.First().Project.Read(at.File)
	if at.Line == 0 || source.Same(now, was) {
		return at
	}
	offset := patch.Change{File: at.File, Old: now, New: was}.Follow(source.Offset(now, at.Line, at.Column))
	at.Line, at.Column = source.Position(was, offset)
	return at
}
