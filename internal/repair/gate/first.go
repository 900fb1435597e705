package gate

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
)

// failFirst says of each new test whether it fails without the change. It refuses nothing.
func (h *hearing) failFirst(ctx context.Context) error {
	for _, p := range h.inspection.units() {
		if p.old != nil || !p.now.isTest {
			continue
		}
		u, name := p.now, brief(p.now.name)
		switch with := outcomeOf(u, h.green); {
		case with == diag.Skipped || !reportsTests(h.green) && !h.Red.Passed:
			h.note(u.f.refuse(u.line(), codeNotFailingFirst, "The command does not run the new test `%s`.", name)...)
		case !h.editsSource():
			h.shown("The new test `%s` comes with no change of the source, so it cannot fail without one.", name)
		default:
			h.withoutChange(u, h.onOldSource(ctx))
		}
	}
	return h.err
}

func (h *hearing) withoutChange(u *unit, run *diag.Report) {
	switch outcome, name := outcomeOf(u, run), brief(u.name); {
	case outcome == diag.Failed:
		h.shown("The new test `%s` fails without the change.", name)
	case outcome == diag.Passed:
		h.note(u.f.refuse(u.line(), codeNotFailingFirst, "The new test `%s` also passes without the change.", name)...)
	case slices.ContainsFunc(run.Diagnostics, failsToLoad):
		h.shown("The new test `%s` cannot be built or loaded without the change.", name)
	default:
		h.note(u.f.refuse(u.line(), codeNotFailingFirst,
			"No runner reports the new test `%s`, so it is not known whether that fails without the change.", name)...)
	}
}

// onOldSource runs the new and the edited tests without the change of the source.
func (h *hearing) onOldSource(ctx context.Context) *diag.Report {
	if h.oldSource != nil {
		return h.oldSource
	}
	var units []*unit
	concerned := h.concerned()
	for _, p := range h.inspection.units() {
		if p.now != nil && p.now.isTest && (p.old == nil || slices.Contains(concerned, p.old)) {
			units = append(units, p.now)
		}
	}
	if concerned == nil && h.editsOldTests() {
		units = nil
	}
	h.tell("Running the new tests on the old source")
	h.oldSource = h.runSome(ctx, h.inspection.only(h.inspection.testHunks()), units)
	return h.oldSource
}

// outcomeOf returns how a test ended in a run that was asked for it, or "" if that is not known.
func outcomeOf(u *unit, run *diag.Report) (outcome diag.Outcome) {
	if slices.ContainsFunc(run.Diagnostics, func(d diag.Diagnostic) bool {
		return u.names(d.Test) || d.Test != "" && u.isTest && u.f.pack.IsTest(u.f.File) && u.raised(d) && !failsToLoad(d)
	}) {
		return diag.Failed
	}
	for id, own := range run.Tests {
		if u.names(id) && outcome != diag.Failed && (own != diag.Skipped || outcome == "") {
			outcome = own
		}
	}
	if outcome == "" && run.Unnamed > 0 && !slices.ContainsFunc(run.Diagnostics, failsToLoad) {
		return diag.Passed
	}
	return outcome
}
