// Package darn turns a failing command green with a small patch that it has
// proven, or leaves the files untouched and says what it learned.
package darn

import (
	"context"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/evidence"
)

// Fix runs the command in a scratch view and repairs the project until it
// passes. A command that cannot be repaired is no error: the Result says why.
// If ctx ends the run, Fix returns a Result whose StopReason is "interrupted".
func Fix(ctx context.Context, o Options) (*Result, error) { return app.Fix(ctx, o) }

// What a caller gives to Fix.
type (
	// Options says what to run and what may happen. Only Command must be set.
	Options = app.Options
	// Upgrading makes a run one that raises dependencies, if Options has it.
	Upgrading = app.Upgrading
	// An Event is a step of a run, as Options.Progress is told of it.
	Event = app.Event
	// A Guest is someone other than the user, for whom a command runs.
	Guest = app.Guest
	// An Adapter proposes patches when darn's own strategies have run out.
	Adapter = app.Adapter
	// A Task is one attempt at a bug, as an Adapter sees it.
	Task = app.Task
)

// What Fix gives back.
type (
	// A Result is what a run did and learned: the document that "darn fix --json" prints.
	Result = app.Result
	// An Attempt is one round of work on a bug.
	Attempt = app.Attempt
	// An Analysis is the error that stands for a bug.
	Analysis = app.Analysis
	// An Edit replaces the one place in a file where a text stands.
	Edit = app.Edit
	// An AdapterReply is how a model or an agent answered.
	AdapterReply = app.AdapterReply
	// A Rival is a patch that the tests do not tell from the chosen one.
	Rival = app.Rival
	// A Bug is one cause of failure.
	Bug = app.Bug
	// A Suspect is a line that may be at fault.
	Suspect = app.Suspect
	// A Note is a place in the project, and a sentence about it.
	Note = app.Note
	// An Upgrade is a dependency with two versions, and what came of it.
	Upgrade = app.Upgrade
	// Cost is what a run spent.
	Cost = app.Cost
	// An Error is input that darn refuses. Any other error means that darn itself could not work.
	Error = app.Error
)

// Confidence says how sure darn is that a proven patch is what was meant.
type Confidence = app.Confidence

// The grades of confidence, from the lowest.
const (
	Guess   = app.Guess
	Likely  = app.Likely
	Certain = app.Certain
)

// Why a patch has its Confidence.
type (
	// Evidence is all that speaks for and against a patch.
	Evidence = evidence.Evidence
	// A Witness is a reason, apart from the green, to think that the user meant a patch.
	Witness = evidence.Witness
	// An Objection is a reason to think that they did not.
	Objection = evidence.Objection
	// A WitnessKind names a sort of witness, such as "typo".
	WitnessKind = evidence.WitnessKind
	// An ObjectionKind names a sort of objection, such as "rival".
	ObjectionKind = evidence.ObjectionKind
)
