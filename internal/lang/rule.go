package lang

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
)

// A Rule is one kind of edit. Results show its name and settings turn it off by it, so the name must not change.
// Rules that do the same in several languages share one.
type Rule struct {
	Name string
	Doc  string // one line for the manual

	// Repair makes the edits of a rule of the template strategy. It is asked about the kinds of error in On,
	// or about all if there are none. With InCallers it is asked about the calls up the stack too.
	Repair    Repair
	On        []diag.Kind
	InCallers bool
}

// A Repair proposes patches for one kind of fault, the best first. It proposes none for any other kind.
type Repair func(ctx context.Context, s *ErrorSite) []Proposal

// A Proposal is a patch that may repair an error.
type Proposal struct {
	Patch patch.Patch
	Why   string // one sentence
	Rule  string // set by the strategy that asks for it
	evidence.Evidence
}

// Propose makes a Proposal, which is a guess until it is given a witness.
func Propose(why string, edits ...patch.Edit) Proposal {
	return Proposal{Patch: edits, Why: why}
}

// Guess makes a Proposal that invents a value or a behaviour.
func Guess(why string, edits ...patch.Edit) Proposal {
	return Propose(why, edits...).Despite(evidence.Invented, "The edit makes up a value or a behaviour.")
}

// Because returns the proposal with a witness. The sentence says why it keeps the behaviour that the code plainly asks for.
func (p Proposal) Because(sentence string) Proposal {
	p.Evidence = evidence.For(evidence.Rule, "%s", sentence)
	return p
}

// Despite returns the proposal as a guess, with an objection in place of its witness.
func (p Proposal) Despite(kind evidence.ObjectionKind, sentence string) Proposal {
	p.Evidence = evidence.Evidence{Against: p.Against}.But(kind, "%s", sentence)
	return p
}

// Unless is Despite where a doubt holds.
func (p Proposal) Unless(doubt bool, kind evidence.ObjectionKind, sentence string) Proposal {
	if doubt {
		return p.Despite(kind, sentence)
	}
	return p
}
