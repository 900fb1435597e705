// Package evidence holds the reasons, apart from a green command, for and against
// thinking that a patch is what the user meant. Grade alone turns them into a grade.
package evidence

import (
	"fmt"
	"slices"
)

// A Grade says how sure it is that a patch which works is what its author meant.
// Greater is surer. The numbers are stored.
type Grade int

// The grades.
const (
	// Guess is for a patch with no witness, or with evidence against it.
	Guess Grade = iota + 1
	// Likely is for a patch with a witness.
	Likely
	// Certain is for a patch that cannot change behaviour, or is the only reading.
	Certain
)

func (g Grade) String() string { return [...]string{"", "guess", "likely", "certain"}[g] }

// A WitnessKind is a sort of reason to think that a patch was meant.
type WitnessKind string

// The kinds of witness. Results show these names.
const (
	// Tool is the output of the project's formatter, generator or package manager.
	Tool WitnessKind = "tool"
	// OnlyParse is the one small edit with which a file parses.
	OnlyParse WitnessKind = "only_parse"

	// BestParse is one of several edits that parse, where the code around it rules the others out.
	BestParse WitnessKind = "best_parse"
	// UserDiff is the user's own change, which the patch carries through.
	UserDiff WitnessKind = "user_diff"
	// Dependency is a library's own word on what to use.
	Dependency WitnessKind = "dependency"
	// Compiler is the compiler's suggestion for a slip, or a fix that a linter calls safe.
	Compiler WitnessKind = "compiler"
	// Typo is a name that is no word, and has one near neighbour.
	Typo WitnessKind = "typo"
	// Rule is a rewrite that keeps the behaviour which the code plainly asks for.
	Rule WitnessKind = "rule"
	// Tests are tests that pin the edit: they run it, and fail for its neighbours.
	Tests WitnessKind = "tests"
	// Precedent is the same edit for a like failure, which the user has kept.
	Precedent WitnessKind = "precedent"
)

// An ObjectionKind is a sort of reason to think that a patch was not meant.
type ObjectionKind string

// The kinds of objection. Results show these names.
const (
	// RealWords: the unknown name is made of real words, so it is unwritten or missing, and no typo.
	RealWords ObjectionKind = "real_words"
	// StaleTest: the failing test passed before the user's latest change of behaviour.
	StaleTest ObjectionKind = "stale_test"
	// TestFirst: the failing test is new, and names what does not exist.
	TestFirst ObjectionKind = "test_first"
	// Missing: a variable, key, file or service is missing, so the cause is outside the code.
	Missing ObjectionKind = "missing"
	// Symptom: the edit deletes a term, inverts or weakens a check, or guards a null from elsewhere.
	Symptom ObjectionKind = "symptom"
	// AsMeant: a comment, a docstring or a name beside the edit says what the code already does.
	AsMeant ObjectionKind = "as_meant"
	// Unsafe: the tool itself withholds the fix, or the patch removes an import that is still needed.
	Unsafe ObjectionKind = "unsafe"
	// Rival: another patch passes too.
	Rival ObjectionKind = "rival"
	// Refused: the user has undone or rejected this patch.
	Refused ObjectionKind = "refused"
	// TakesBack: the patch undoes a part of the user's own change.
	TakesBack ObjectionKind = "takes_back"
	// Unpinned: the tests pass with the edit and do not pin it.
	Unpinned ObjectionKind = "unpinned"
	// Invented: the patch makes up a value or a behaviour.
	Invented ObjectionKind = "invented"
)

// A Witness is a reason, apart from the green, to think that the user meant a patch.
type Witness struct {
	Kind WitnessKind `json:"kind"`
	// Text says it in one sentence.
	Text string `json:"text"`
}

// An Objection is a reason to think that they did not.
type Objection struct {
	Kind ObjectionKind `json:"kind"`
	// Text says it in one sentence.
	Text string `json:"text"`
}

// Evidence is all that speaks for and against a patch. The zero value is that of a guess.
type Evidence struct {
	Witness Witness     `json:"witness,omitzero"`
	Against []Objection `json:"against,omitempty"`
}

// For returns the evidence of one witness, whose sentence is formatted.
func For(kind WitnessKind, format string, args ...any) Evidence {
	return Evidence{Witness: Witness{kind, fmt.Sprintf(format, args...)}}
}

// Against returns the evidence of one objection, whose sentence is formatted.
func Against(kind ObjectionKind, format string, args ...any) Evidence {
	return Evidence{}.But(kind, format, args...)
}

// But returns the evidence with one more objection, unless it has one of that kind.
func (e Evidence) But(kind ObjectionKind, format string, args ...any) Evidence {
	if !e.Has(kind) {
		e.Against = append(slices.Clip(e.Against), Objection{kind, fmt.Sprintf(format, args...)})
	}
	return e
}

// And returns the evidence with more that was found later. It keeps its own witness, and the objections of both.
func (e Evidence) And(more Evidence) Evidence {
	if e.Witness.Kind == "" {
		e.Witness = more.Witness
	}
	for _, o := range more.Against {
		e = e.But(o.Kind, "%s", o.Text)
	}
	return e
}

// Has reports whether there is an objection of a kind.
func (e Evidence) Has(kind ObjectionKind) bool {
	return slices.ContainsFunc(e.Against, func(o Objection) bool { return o.Kind == kind })
}

// Grade is what a patch with this evidence deserves if it works.
func (e Evidence) Grade() Grade {
	switch {
	case e.Witness.Kind == "" || len(e.Against) > 0:
		return Guess
	case e.Witness.Kind == Tool || e.Witness.Kind == OnlyParse:
		return Certain
	}
	return Likely
}

// Vouches reports whether something other than the tests stands for the patch. Only
// then may it run with the user's network and services.
func (e Evidence) Vouches() bool { return e.Grade() > Guess && e.Witness.Kind != Tests }
