// Package check runs what should pass, and reports what it showed.
package check

import (
	"context"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
)

// ErrNoIsolation is the error of any run of an invented version where that cannot be isolated. Nothing has run.
var ErrNoIsolation = sandbox.ErrNoIsolation

// A Check is something that a version of the project passes or fails.
type Check interface {
	// String names the check for a person.
	String() string
	// Run runs the check in a fresh scratch view. A check that fails is no error.
	Run(ctx context.Context, project *source.Project) (*diag.Report, error)
	// Part returns the least of the check that can show a failure: one step, or one test. That may be all of it.
	Part(project *source.Project, d diag.Diagnostic) Check
	// From returns the check without the linters before one of its steps.
	From(project *source.Project, step int) Check
	// Within returns the check with a shorter time limit, which still stretches
	// while it makes progress.
	Within(limit time.Duration) Check
}
