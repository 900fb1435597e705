package diag

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

var values = regexp.MustCompile(`0x[0-9a-fA-F]+|\b\d+(\.\d+)?\b`)

// Identity is what stays the same about a failure from run to run: its file,
// type and message, without positions and values. A wrong answer is known by
// its test alone, since its message is made of values.
func (d Diagnostic) Identity() string {
	switch {
	case d.Kind == Syntax:
		return d.File + " does not parse"
	case d.Kind == Setting:
		return "a setting of " + d.Tool
	case d.Kind == Wiring:
		return d.Message
	case d.Kind == Assertion && d.Test != "":
		return d.Test
	}
	return d.File + " " + d.Type + " " + Valueless(d.Message)
}

// Is reports whether two diagnostics have one identity.
func (d Diagnostic) Is(other Diagnostic) bool {
	// Most pairs differ in something that is quicker to compare.
	return (d.File == other.File || d.Kind == Assertion || other.Kind == Assertion || d.Kind == Setting ||
		d.Kind == Wiring) && d.Identity() == other.Identity()
}

// Valueless returns a text without its numbers and addresses.
func Valueless(text string) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	return values.ReplaceAllString(text, "#")
}

// cause is equal for the diagnostics that one edit is likely to cure.
func (d Diagnostic) cause() string {
	if d.Name != "" && (d.Kind == Undefined || d.Kind == Member || d.Kind == Module) {
		return d.File + " " + string(d.Kind) + " " + d.Name
	}
	return d.Identity()
}

// A Stage is how far the code got before an error. Greater is further.
type Stage int

// The stages.
const (
	StageParse  Stage = iota // the file does not parse
	StageNames               // a name, a module or a setting is missing
	StageTypes               // the types do not fit
	StageLink                // it does not link, or has something unused
	StageRun                 // it crashes
	StageAnswer              // it gives a wrong answer, a linter objects, or the failure is not understood
	StagePassed              // there is no error
)

// Stage says how far the code got before the error.
func (d Diagnostic) Stage() Stage {
	switch {
	case d.Kind == Syntax:
		return StageParse
	case d.Kind == Assertion || d.Kind == Lint || d.Kind == Unknown:
		return StageAnswer
	case d.AtRunTime:
		return StageRun
	case d.Kind == Unused || d.Kind == Link:
		return StageLink
	case d.Kind == Type:
		return StageTypes
	}
	return StageNames
}

// Severity ranks a fault from 1 to 5: a linter's finding, a failed test, a crash, a build error, a file that does not parse.
func (d Diagnostic) Severity() int {
	switch {
	case d.Kind == Syntax:
		return 5
	case d.Kind == Lint:
		return 1
	case d.Stage() == StageAnswer:
		return 2
	case d.AtRunTime:
		return 3
	}
	return 4
}

// Related reports whether a diagnostic may well be caused by what causes one that is worked before it.
// A wrong answer may be, whatever the other is: its place says nothing of its cause.
func (d Diagnostic) Related(first Diagnostic) bool {
	switch {
	case d.File == first.File || d.File == "" || first.File == "" || first.Kind == Setting || d.Name != "" && d.Name == first.Name:
		return true
	case d.Kind == Assertion || d.Kind == Unknown:
		return first.Kind != Lint
	case d.AtRunTime || d.Kind == Lint:
		return false
	}
	return d.Stage() != first.Stage() || d.Kind != Syntax && d.Message == first.Message
}

// Group sorts diagnostics by their cause, the earliest stage first. Whatever a
// compiler says of a file that does not parse is put down to that.
func Group(diagnostics []Diagnostic) [][]Diagnostic {
	sorted := slices.Clone(diagnostics)
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int { return cmp.Compare(a.Stage(), b.Stage()) })
	var groups [][]Diagnostic
	index := map[string]int{}
	for _, d := range sorted {
		i, found := index[Diagnostic{Place: d.Place, Kind: Syntax}.cause()]
		if !found || d.AtRunTime && d.Kind != Syntax {
			i, found = index[d.cause()]
		}
		if !found {
			i, index[d.cause()] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], d)
	}
	return groups
}
