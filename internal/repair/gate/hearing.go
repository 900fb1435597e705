package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
)

// maxNotes is how many notes one verdict has.
const maxNotes = 100

// A hearing is the trial of a change that someone else has made, and that need not be a repair. Where Prove refuses
// what looks like a cheat, a hearing makes an experiment.
type hearing struct {
	*trial
	baseRan bool
	pieces  int // counts the edits within tests that have had an experiment of their own
	// err is that of the first run which could not be made. The runs after it show nothing.
	err error
	// oldSource is the run of the new tests on the old source, once it has been made.
	oldSource *diag.Report
}

// Hear judges a change. after is the check's run on c.After in a clean view. c.Red may be nil: the check is then run
// without the change only if the verdict may depend on that.
func (j Judge) Hear(ctx context.Context, c Case, after *diag.Report) (Verdict, error) {
	h := &hearing{baseRan: c.Red != nil}
	c.Red = cmp.Or(c.Red, &diag.Report{Passed: true})
	h.trial = j.newTrial(c, after)
	h.heard = true
	err := h.take(ctx,
		h.nothingLost,
		h.passes,
		h.earned,
		h.allRan,
		h.inRepair(h.nearbyInputs),
		h.guardsPass,
		h.dependentsBuild,
		h.inRepair(h.usualTestsHold),
		h.inRepair(h.notLuck),
		h.inRepair(h.editRan),
		h.failFirst,
	)
	h.Notes = slices.DeleteFunc(h.Notes, func(n Reason) bool {
		return slices.ContainsFunc(h.Reasons, func(r Reason) bool { return r.File == n.File && r.Line == n.Line })
	})
	slices.SortStableFunc(h.Notes, func(a, b Reason) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line) })
	h.Notes = slices.Compact(h.Notes)
	h.Notes = h.Notes[:min(len(h.Notes), maxNotes)]
	return h.Verdict, err
}

// nothingLost refuses what no run can excuse.
func (h *hearing) nothingLost(context.Context) error {
	h.Reasons = slices.Concat(Trespasses(h.Case), elided(h.inspection), sideDropped(h.inspection))
	return nil
}

func (h *hearing) passes(context.Context) error {
	if at, why := failure(h.green); !h.green.Passed {
		what := "The command"
		if len(h.green.Diagnostics) > 0 {
			what = cmp.Or(h.green.Diagnostics[0].Test, what)
		}
		h.refuse(at, codeCommandFails, "%s fails with the change: %s.", what, why)
	}
	return nil
}

// earned makes the experiments. All of them are made, so that one verdict names all that is wrong.
func (h *hearing) earned(ctx context.Context) error {
	h.weighSuspects(ctx)
	h.crossTests(ctx)
	h.weighSettings(ctx)
	return h.err
}

// allRan holds the run to the runner's report. Only a run that reports no test is reason enough to run the base.
func (h *hearing) allRan(ctx context.Context) error {
	if !reportsTests(h.green) && h.expectsTests() {
		h.base(ctx)
	}
	if !h.baseRan {
		h.shown("The command passes with the change, in a clean view.")
		for _, id := range testsThat(diag.Failed, h.green) {
			h.refuse(placeOf(id, h.green), codeTestFails, "The test %s fails, though the command exits with status 0.", id)
		}
		return h.err
	}
	if err := h.redThenGreen(ctx); err != nil {
		return err
	}
	// What has become of a test that the change edits has been judged already.
	if !h.editsOldTests() || !reportsTests(h.green) {
		return cmp.Or(h.err, h.testsRan(ctx))
	}
	return h.err
}

// inRepair returns a step that is taken only for a change that turns a failure green.
func (h *hearing) inRepair(s step) step {
	return func(ctx context.Context) error {
		if h.Red.Passed {
			return nil
		}
		return s(ctx)
	}
}

// base runs the check without the change, unless that is known.
func (h *hearing) base(ctx context.Context) *diag.Report {
	if !h.baseRan {
		h.tell("Running it without the change")
		h.Red, h.baseRan = h.run(ctx, h.Check, h.Before), true
		h.inspection.Red, h.inspection.known = h.Red, nil
	}
	return h.Red
}

func (h *hearing) run(ctx context.Context, c check.Check, version *source.Project) *diag.Report {
	if h.err != nil {
		return &diag.Report{}
	}
	run, err := c.Run(ctx, version)
	h.err = err
	return cmp.Or(run, &diag.Report{})
}

// runSome runs the tests among some units. If there is none, or the runner does not find them, it runs all.
func (h *hearing) runSome(ctx context.Context, version *source.Project, units []*unit) *diag.Report {
	var files, names []string
	for _, u := range units {
		if u.isTest && u.f.pack == units[0].f.pack {
			files, names = append(files, u.f.File), append(names, u.name)
		}
	}
	if len(names) < len(units) || len(names) == 0 || h.Runner == nil || h.err != nil {
		return h.run(ctx, h.Check, version)
	}
	slices.Sort(files)
	slices.Sort(names)
	if len(names) > maxNamed {
		names = nil
	}
	line := lang.TestRun{Site: h.site(version), Pack: units[0].f.pack}.Some(slices.Compact(files), slices.Compact(names))
	run, err := h.Runner.Try(ctx, version, lang.Task{Dir: ".", Line: line})
	if h.err = err; err == nil && (reportsTests(run) || !reportsTests(h.green) || slices.ContainsFunc(run.Diagnostics, failsToLoad)) {
		return run
	}
	return h.run(ctx, h.Check, version)
}

// maxNamed is how many tests are asked for by name.
const maxNamed = 200

// note adds something for a reviewer to look at.
func (h *hearing) note(notes ...Reason) {
	for _, n := range notes {
		n.Cure = cmp.Or(toCheck[refusal(n.Code)], n.Cure)
		h.Notes = append(h.Notes, n)
	}
}

// refuseUnlessAllowed refuses what --edit-tests lifts, and else notes it.
func (h *hearing) refuseUnlessAllowed(reasons ...Reason) {
	if h.EditTests {
		h.note(reasons...)
		return
	}
	h.add(reasons...)
}

// add keeps one reason for a line.
func (h *hearing) add(reasons ...Reason) {
	for _, r := range reasons {
		if !slices.ContainsFunc(h.Reasons, func(other Reason) bool { return other.File == r.File && other.Line == r.Line }) {
			h.Reasons = append(h.Reasons, r)
		}
	}
}
