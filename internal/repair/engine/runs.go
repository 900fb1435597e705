package engine

import (
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
)

const (
	// A wrong patch may never end, so a trial at first gets only leastTime, or
	// ten times the longest run so far.
	leastTime = 5 * time.Second
	// From slowSuite and manyTests on, a candidate first meets the failing part alone.
	slowSuite, manyTests = 2 * time.Second, 20
)

// A runKey tells apart the runs that may end differently.
type runKey struct {
	files    string
	isolated bool
}

func keyOf(project *source.Project) runKey { return runKey{project.Key(), project.Invented()} }

// isRefuted spares the whole check where its failing part shows that a candidate does not help. A bug's first
// candidate that has a witness is likely to be right, and so goes straight to the whole.
func (e *engine) isRefuted(ctx context.Context, round *Round, v *Version, o offer) (bool, error) {
	d, was := o.bug.Diagnostics[0], o.bug.In.Report
	slow := was.Duration >= slowSuite && (was.Count(diag.Passed) >= manyTests || was.Step > 0)
	likely := o.Vouches() && !o.rival && round.Attempt == 1 && round.Tried == nil
	if likely || o.patient || !slow || d.Kind == diag.Syntax || e.runs[keyOf(v.Project)] != nil {
		return false, nil
	}
	part := e.briefCheck().Part(v.Project, d)
	if part.String() == e.Judge.Check.String() {
		return false, nil
	}
	report, err := part.Run(ctx, v.Project)
	// The same error in another place is progress.
	return err == nil && slices.ContainsFunc(report.Diagnostics, func(other diag.Diagnostic) bool {
		return o.bug.is(other) && (d.Kind == diag.Assertion || len(o.bug.Diagnostics) == 1 && v.line(other.Place) == o.bug.In.line(d.Place))
	}), err
}

// complete gives a version the run of the whole check, if it has only a part of that or a forecast.
func (e *engine) complete(ctx context.Context, v *Version) error {
	if !v.Report.Partial {
		return nil
	}
	whole, err := e.Judge.Check.Run(ctx, v.Project)
	if err != nil {
		return err
	}
	*v.Report = *whole
	if e.runs[keyOf(v.Project)] = v.Report; !whole.TimedOut {
		e.longest = max(e.longest, whole.Duration)
	}
	return nil
}

// runBeside runs a candidate's version together with those of the guesses that come next, on the cores that would be idle.
func (e *engine) runBeside(ctx context.Context, c check.Check, v *Version, o offer) (*diag.Report, error) {
	versions := []*source.Project{v.Project}
	for _, next := range o.bug.queue.guesses {
		if len(versions) == check.Width(c) || !v.Project.Invented() || next.base != v.Previous.Project {
			break
		}
		other, err := v.Previous.apply(next.Patch, nil, false)
		if err == nil && e.runs[keyOf(other.Project)] == nil && other.Project.Key() != v.Project.Key() &&
			e.forbids(v.Previous, other, next) == "" {
			versions = append(versions, other.Project)
		}
	}
	reports, err := check.Several(ctx, c, versions...)
	if err != nil {
		return nil, err
	}
	for i, report := range reports[1:] {
		if !report.TimedOut {
			e.runs[keyOf(versions[i+1])] = report
		}
	}
	return reports[0], nil
}

// trial runs the check on a version. If that is cut short, it puts the
// candidate off and returns nil.
func (e *engine) trial(ctx context.Context, v *Version, o offer) (*diag.Report, error) {
	if known := e.runs[keyOf(v.Project)]; known != nil {
		return known, nil
	}
	// A red run may have ended long before the tests, and neither a tool nor the user's own change makes a loop without end.
	c, brief := e.Judge.Check, !o.patient && !o.ByTool && o.Witness.Kind != evidence.UserDiff
	if brief {
		c = e.briefCheck()
	}
	report, err := e.runUntil(ctx, c, v, o)
	if err != nil {
		return nil, err
	}
	if report.TimedOut && brief {
		q := o.bug.queue
		if o.patient = true; report.Idle { // it waits, which a loop without end does not
			q.ahead = append(q.ahead, o)
		} else {
			q.slow = append(q.slow, o)
		}
		return nil, nil
	}
	if e.runs[keyOf(v.Project)] = report; !report.TimedOut {
		e.longest = max(e.longest, report.Duration)
	}
	return report, nil
}

// runUntil leaves out the linters that have passed, while other errors keep a later step from passing anyway.
func (e *engine) runUntil(ctx context.Context, c check.Check, v *Version, o offer) (*diag.Report, error) {
	was := o.bug.In.Report
	rest := c.From(v.Project, was.Step)
	if rest.String() != c.String() && slices.ContainsFunc(was.Diagnostics, func(d diag.Diagnostic) bool {
		return !d.Related(o.bug.Diagnostics[0])
	}) {
		if report, err := rest.Run(ctx, v.Project); err != nil || !report.Passed {
			return report, err
		}
	}
	return e.runBeside(ctx, c, v, o)
}

// run runs the check on a version for a strategy.
func (e *engine) run(ctx context.Context, project *source.Project) (report *diag.Report, err error) {
	if report = e.runs[keyOf(project)]; report != nil && !report.Partial {
		return report, nil
	}
	if report, err = e.briefCheck().Run(ctx, project); err == nil && !report.TimedOut {
		e.runs[keyOf(project)], e.longest = report, max(e.longest, report.Duration)
	}
	return report, err
}

// runAhead runs as many versions as can go side by side, if that is more than one, and keeps their reports.
func (e *engine) runAhead(ctx context.Context, versions ...*source.Project) {
	c := e.briefCheck()
	versions = slices.DeleteFunc(slices.Clone(versions), func(v *source.Project) bool { return e.runs[keyOf(v)] != nil })
	if versions = versions[:min(len(versions), check.Width(c))]; len(versions) < 2 {
		return
	}
	reports, err := check.Several(ctx, c, versions...)
	for i := 0; err == nil && i < len(reports); i++ {
		if !reports[i].TimedOut {
			e.runs[keyOf(versions[i])] = reports[i]
		}
	}
}

// runPart runs as little of the check as shows a bug, on some versions side by side.
func (e *engine) runPart(ctx context.Context, bug *Bug, versions []*source.Project) (reports []*diag.Report, err error) {
	part := e.briefCheck().Part(bug.In.Project, bug.Diagnostics[0])
	if part.String() != e.Judge.Check.String() {
		reports, err = check.Several(ctx, part, versions...)
		for i := 0; err == nil && i < len(reports); i++ {
			reports[i].Partial = true
		}
		return reports, err
	}
	e.runAhead(ctx, versions...)
	for _, v := range versions {
		report, err := e.run(ctx, v)
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

// briefCheck returns the check with the time that a trial gets at first.
func (e *engine) briefCheck() check.Check { return e.Judge.Check.Within(max(leastTime, 10*e.longest)) }
