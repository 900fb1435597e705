package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/host/check"
)

// mayInvent reports whether code that nothing vouches for can be tried on top of a version, and else tells the user why not.
func (e *engine) mayInvent(ctx context.Context, v *Version) bool {
	if e.isolates(ctx, v) {
		return true
	}
	if ctx.Err() == nil {
		e.remark(v.needsOutside + ", so darn ran no guess, search or model. " +
			"If all that the command reaches may be thrown away, pass --no-isolation.")
	}
	return false
}

// isolates reports whether a version's run ends the same without the network and outside sockets.
// If it does not, what other code does in isolation says nothing.
func (e *engine) isolates(ctx context.Context, v *Version) bool {
	if e.NoIsolation || v.Project.Invented() {
		return true
	}
	if v.triedIsolated {
		return v.needsOutside == ""
	}
	if err := e.complete(ctx, v); err != nil {
		return false
	}
	c := e.briefCheck()
	if v.Report.TimedOut {
		c = c.Within(leastTime)
	}
	report, err := c.Run(ctx, v.Project.With(nil))
	switch v.triedIsolated = true; {
	case errors.Is(err, check.ErrNoIsolation):
		v.needsOutside = "Code cannot be kept from the network on this machine"
	case err != nil:
		v.needsOutside = "The command could not be run without the network (" + err.Error() + ")"
	case !sameOutcome(v.Report, report):
		v.needsOutside = "The command ends otherwise without the network and outside sockets"
	}
	return v.needsOutside == ""
}

// isolateAhead makes the run that isolates needs, while other work goes on. One that ends otherwise may have lacked a core,
// and so settles nothing.
func (e *engine) isolateAhead(ctx context.Context, v *Version) {
	c := e.briefCheck()
	if v.triedIsolated || v.Project.Invented() || v.Report.Partial || v.Report.TimedOut || check.Width(c) == 1 {
		return
	}
	report, err := check.Beside(c).Run(ctx, v.Project.With(nil))
	v.triedIsolated = err == nil && sameOutcome(v.Report, report)
}

func sameOutcome(a, b *diag.Report) bool {
	// A test that skips itself without its service would no longer guard anything.
	return a.TimedOut == b.TimedOut &&
		(a.TimedOut || maps.Equal(failures(a), failures(b)) && a.Count(diag.Skipped) == b.Count(diag.Skipped))
}

// failures returns what fails and where, without the values that change from run to run.
func failures(report *diag.Report) map[string]bool {
	set := map[string]bool{}
	for _, d := range report.Diagnostics {
		set[fmt.Sprint(d.Test, d.Kind, d.Type, d.Place)] = true
	}
	return set
}
