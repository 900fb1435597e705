// Package objection finds the evidence against a patch that can be read from the
// code, whichever strategy proposed it. It has one file for each kind.
package objection

import (
	"slices"
	"sync"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// A Case is a failure, and a patch that is meant to cure it.
type Case struct {
	Packs         lang.Packs
	Before, After *source.Project
	Failure       diag.Diagnostic
	// Output is what the failing command printed.
	Output string
	// Work is what the user has changed. It is nil outside version control.
	Work *delta.Work
	// IsSet reports whether the command runs with an environment variable.
	IsSet func(variable string) bool
}

// A test returns the sentence of its objection to one edit of a patch, or "".
type test func(*Case, edit) string

// Raise returns a patch's evidence with the objections to it.
func Raise(c Case, e evidence.Evidence) evidence.Evidence {
	// A linter sees one build and no side effect, so its own fixes are held to this too.
	if kind := e.Witness.Kind; kind != evidence.UserDiff && kind != evidence.Dependency && c.Failure.Kind != diag.Syntax {
		if why := c.Packs.NeededImport(c.Work.Base(c.Before), c.Before, c.After); why != "" {
			e = e.But(evidence.Unsafe, "%s", why)
		}
	}
	switch e.Witness.Kind {
	case evidence.Tool, evidence.OnlyParse, evidence.BestParse, evidence.UserDiff, evidence.Dependency:
		return e // these say what was meant, whatever the edit looks like
	default:
	}
	edits := sync.OnceValue(c.edits)
	raise := func(kind evidence.ObjectionKind, applies bool, t test) {
		for i := 0; applies && !e.Has(kind) && i < len(edits()); i++ {
			if why := t(&c, edits()[i]); why != "" {
				e = e.But(kind, "%s", why)
			}
		}
	}
	witnessed := func(kinds ...evidence.WitnessKind) bool { return slices.Contains(kinds, e.Witness.Kind) }
	behaviour := ChangesBehaviour(c.Failure, e)
	raise(evidence.RealWords, c.lacksName() && witnessed("", evidence.Tests, evidence.Compiler), realWords)
	raise(evidence.TestFirst, c.lacksName() && c.inNewTest(), testFirst)
	raise(evidence.Missing, behaviour && running(c.Failure), missing)
	raise(evidence.Symptom, behaviour || witnessed(evidence.Rule) && running(c.Failure) && !loading(c.Failure), symptom)
	raise(evidence.AsMeant, behaviour, asMeant)
	return e
}

// ChangesBehaviour reports whether a patch for a failure makes working code do something else,
// as against letting code run that could not.
func ChangesBehaviour(failure diag.Diagnostic, e evidence.Evidence) bool {
	switch e.Witness.Kind {
	case "", evidence.Tests, evidence.Precedent:
		return failure.Kind != diag.Syntax
	case evidence.Rule:
		return failure.Kind == diag.Assertion
	default:
		return false
	}
}

// loading reports whether a failure comes before any value is computed, so that there is no symptom to hide.
func loading(d diag.Diagnostic) bool {
	return d.Kind == diag.Export || d.Kind == diag.Module || d.Kind == diag.Undefined
}

func running(d diag.Diagnostic) bool {
	return d.AtRunTime || d.Kind == diag.Assertion || d.Kind == diag.Unknown
}

// TestPlace returns the line of the failing test at which the failure shows. For a script, that is its outermost frame.
func TestPlace(packs lang.Packs, project *source.Project, d diag.Diagnostic) diag.Place {
	places := []diag.Place{d.Place}
	for _, frame := range d.Stack {
		places = append(places, frame.Place)
	}
	for _, at := range places {
		if f := packs.Parse(project, at.File); f != nil && inTest(f, source.Offset(f.Src, at.Line, at.Column)) {
			return at
		}
	}
	return places[len(places)-1]
}
