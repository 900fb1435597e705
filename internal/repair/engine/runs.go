package engine

import (
	"context"
	"slices"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
)

const (
	// A wrong patch may never end, so a trial at first gets only leastTime, or
	// ten times the longest run so far.
	leastTime = 5 * time.Second
	// From slowSuite and manyTests on, a candidate first meets the failing test alone.
	slowSuite, manyTests = 2 * time.Second, 20
)

// A runKey tells apart the runs that may end differently.
type runKey struct {
	files    string
	isolated bool
}

func keyOf(project *source.Project) runKey { return runKey{project.Key(), project.Invented()} }

// failsAlone spares a slow suite where the failing test alone shows that a candidate does not help.
func (e *engine) failsAlone(ctx context.Context, v *Version, o offer) (bool, error) {
	d := o.bug.Diagnostics[0]
	alone := e.briefCheck().Alone(d.Test)
	slow := o.bug.In.Report.Duration >= slowSuite && o.bug.In.Report.Count(diag.Passed) >= manyTests
	if d.Kind != diag.Assertion || o.patient || !slow || e.runs[keyOf(v.Project)] != nil || alone.String() == e.Judge.Check.String() {
		return false, nil
	}
	report, err := alone.Run(ctx, v.Project)
	return err == nil && slices.ContainsFunc(report.Diagnostics, o.bug.is), err
}

// trial runs the check on a version. If that is cut short, it puts the
// candidate off and returns nil.
func (e *engine) trial(ctx context.Context, v *Version, o offer) (*diag.Report, error) {
	if known := e.runs[keyOf(v.Project)]; known != nil {
		return known, nil
	}
	c := e.Judge.Check
	if !o.patient {
		c = e.briefCheck()
	}
	report, err := c.Run(ctx, v.Project)
	if err != nil {
		return nil, err
	}
	if report.TimedOut && !o.patient {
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

// run runs the check on a version for a strategy.
func (e *engine) run(ctx context.Context, project *source.Project) (report *diag.Report, err error) {
	if report = e.runs[keyOf(project)]; report != nil {
		return report, nil
	}
	if report, err = e.briefCheck().Run(ctx, project); err == nil && !report.TimedOut {
		e.runs[keyOf(project)], e.longest = report, max(e.longest, report.Duration)
	}
	return report, err
}

// briefCheck returns the check with the time that a trial gets at first.
func (e *engine) briefCheck() check.Check { return e.Judge.Check.Within(max(leastTime, 10*e.longest)) }
