// Package gate decides whether a patch has earned its green. Each way of
// cheating has a file of its own.
package gate

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// A Reason is why a patch is refused, or a note of it.
type Reason struct {
	Code    string // stable, in snake case
	File    string
	Line    int
	Message string // one sentence
	Cure    string // what would pass, in one sentence
}

// A Case is a patch to be judged.
type Case struct {
	Before, After *source.Project
	// Red is the run of the command before the patch. It may have passed.
	Red       *diag.Report
	Command   string // the shell line
	Dir       string // the project's folder in which it runs
	EditTests bool   // tests may be changed
	Packs     lang.Packs
	// Work is what the user had changed before the patch. Tests may follow that. It may be nil.
	Work *delta.Work
	// Seen holds the errors that showed on the way from Before to After.
	Seen []diag.Diagnostic
	// ByTool holds the files that a formatter, a generator or a merge wrote.
	// Their content is not the patch's doing, and is not inspected.
	ByTool []string
	// Followed holds the files that were rewritten on the word of a dependency.
	Followed []string
}

// Inspect applies the rules that run nothing.
func Inspect(c Case) []Reason { return newInspection(c).reasons() }

func (in *inspection) reasons() []Reason {
	reasons, ofTests := Trespasses(in.Case), strengthRules
	if in.EditTests {
		ofTests = []rule{gutted}
	}
	for _, r := range slices.Concat(ofTests, honestyRules, wholeRules) {
		reasons = append(reasons, r(in)...)
	}
	return reasons
}

var (
	// strengthRules keep the tests as strong as they were.
	strengthRules = []rule{testChanged, snapshotChanged, settingsWeakened, scriptChanged}
	// honestyRules refuse what is silenced or hard-coded.
	honestyRules = []rule{
		suppressed, castToAny, swallowed, placeholder, lineRemoved, raiseRemoved, bypassed,
		hardCoded, equalToAll, looseEquality, runnerSniffed,
	}
	// wholeRules refuse what is lost.
	wholeRules = []rule{elided, cutOff, functionLost, sideDropped}
)

// A rule looks for one way of cheating.
type rule func(*inspection) []Reason
