package lang

import "github.com/darn/darn/internal/base/regexp"

// MaxMarks is more than the greatest number of a mark.
const MaxMarks = 1 << 17

// A Tracer says how a program is made to tell which statements it runs, and in which order.
//
// Each statement gets a mark with a number: an odd one in a test, an even one in the source. The program appends to a file
// $DARN_RIG/trace.*, a number to a line, at once: each mark of a test for its first 500 times, and each mark of the source
// the first time after that.
type Tracer struct {
	// Hit is the format of the call that is a mark.
	Hit string
	// Value, if set, is the format of what goes before a function's body that is an expression. A bracket goes after it.
	Value string
	// Fails matches a statement of a test that reports a failure whenever it runs. It may be nil.
	Fails *regexp.Regexp
	// Passed, if set, returns a mark for after a statement of a test, such that it is not met if that has failed and gone on.
	Passed func(statement, mark string) string
	// Beyond, if set, reports whether a file cannot reach the same helper as the failing test does.
	Beyond func(t TestRun, file string) bool
	// Equip adds what the marks need to some files that have them. They are in the project already.
	Equip func(t TestRun, marked map[string][]byte) Rig
}
