package search

import (
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/objection"
	"github.com/darn/darn/internal/repair/strategy"
)

// manyTests is how many tests must pass for an edit that only steers round a crash to be likely to break one.
const manyTests = 20

// Applies reports whether a problem is a wrong answer or a crash that may come of one. It runs nothing.
func Applies(p *strategy.Problem) bool {
	tests, ok := locate.Tests(p.Site, p.Packs, p.Report, p.First())
	return ok && (isWrongAnswer(tests) || isDerailed(tests))
}

// IsWrongAnswer is Applies without the crashes, for which the search has only guesses.
func IsWrongAnswer(p *strategy.Problem) bool {
	tests, ok := locate.Tests(p.Site, p.Packs, p.Report, p.First())
	return ok && isWrongAnswer(tests)
}

// isWrongAnswer reports whether the code has run and miscounted: a check of its result fails, it never ends, or it oversteps
// a bound.
func isWrongAnswer(t lang.TestRun) bool {
	switch d := t.Failure; {
	case t.Report.Environment != nil:
		return false
	case d.Kind == diag.Crash:
		return t.Pack.Search.Miscount.MatchString(d.Type + ": " + d.Message)
	default:
		// What no reader understands is searched only if fast trials show that the code runs.
		return d.Kind == diag.Assertion || d.Kind == diag.Unknown
	}
}

// isDerailed reports whether a test among many has met any other crash, as it may after a wrong turn. For a name, key,
// file or service that is missing, an edit would only hide the cause.
func isDerailed(t lang.TestRun) bool {
	d := t.Failure
	return d.Kind == diag.Crash && d.Test != "" && t.Report.Environment == nil && t.Report.Count(diag.Passed) >= manyTests &&
		!isWrongAnswer(t) && !objection.LacksKey(d)
}
