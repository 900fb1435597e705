// Package diag describes what a failing command said, in the same terms for
// every tool.
package diag

import "time"

// A Kind is the sort of fault that a diagnostic reports. Strategies choose
// their work by it.
type Kind string

// The kinds of fault.
const (
	Syntax    Kind = "syntax"    // the file does not parse
	Undefined Kind = "undefined" // Name is not in scope: a variable, function, type, macro or package
	Member    Kind = "member"    // the type or module Owner has no field, method or attribute Name
	Export    Kind = "export"    // the module Owner does not export the Name that is imported from it
	Module    Kind = "module"    // the module or header Name, as it is written, cannot be found
	Path      Kind = "path"      // the data file Name cannot be found
	Wiring    Kind = "wiring"    // in a web app, the address Name leads nowhere, or the element named by Hints does nothing
	Unused    Kind = "unused"    // the import or variable Name is not used, and that is an error
	Type      Kind = "type"      // any other error of a compiler or type checker
	Setting   Kind = "setting"   // the compiler is set to a version of the language that lacks something
	Link      Kind = "link"      // the linker lacks the symbol Name, or has it twice
	Crash     Kind = "crash"     // any other exception, panic or signal
	Assertion Kind = "assertion" // a test or an assertion got a wrong answer
	Lint      Kind = "lint"      // any other finding of a linter
	Unknown   Kind = "unknown"   // the command failed, and no reader understood why
)

// A Place is a position in a file. In a Report, File is relative to the
// project, and is empty where no file of the project's own is to blame. Line
// and Column count from 1, Column in bytes; 0 means unknown.
type Place struct {
	File         string
	Line, Column int
}

// A Frame is one call in a stack.
type Frame struct {
	Place
	Function string
}

// A Diagnostic is one error that a tool reported.
type Diagnostic struct {
	Place
	Tool    string // "tsc", "pytest", "rustc" and so on
	Kind    Kind
	Type    string // the exception's class or the tool's code; "SyntaxError" for every parse error
	Code    string // the tool's own code or rule, where it has one: "TS2304", "E0425", "F401"
	Message string // one line
	Detail  string // the notes, help and excerpt that the tool printed with it

	Name  string   // what the message is about: see Kind
	Owner string   // the type or module that lacks Name, as the tool wrote it
	Hints []string // the names that the tool offers in place of Name
	// Suggested is the edit that the tool printed with the error, if any.
	Suggested []Suggestion

	AtRunTime bool    // the program was running, as against being compiled, loaded or linted
	Stack     []Frame // the project's own frames, innermost first
	Test      string  // the id of the test that failed, as in Report.Tests
	Target    string  // the runner's flag for the program that holds that test, if it names one
}

// A Suggestion replaces the text from one place up to another.
type Suggestion struct {
	From, To Place
	Text     string
}

// An Outcome is how one test ended.
type Outcome string

// The outcomes of a test.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// An Environment is a fault outside the code, such as a package that is not
// installed.
type Environment struct {
	Cause string // one sentence
	Cure  string // the command, or else the step, that would cure it
}

// A Note is a place that a person must look at.
type Note struct {
	File    string
	Line    int
	Message string // one sentence
	Hunk    string // a diff that belongs to it, if any
}

// A Call is a shell line, and the project's folder in which it runs.
type Call struct{ Dir, Line string }

// A Report is what one run of a check showed.
type Report struct {
	Passed   bool
	Exit     int
	TimedOut bool
	Idle     bool // it timed out waiting, as a prompt or a watch mode does
	// Partial is true if only a part of the check has run, or the report is a forecast. Such a report never passes.
	Partial  bool
	Duration time.Duration
	// Step counts the steps of a chain such as "lint && build && test" that had passed when the last one began.
	Step int
	// Calls holds the programs that a wrapper such as tox says it has run.
	Calls  []Call
	Output string // without escapes, and cut down to at most 64 KiB

	// Diagnostics holds the errors in the order printed. A failed run has at
	// least one.
	Diagnostics []Diagnostic
	// Deprecations holds the warnings that something is about to go, whether or not the run has passed.
	Deprecations []Diagnostic
	// Inherited holds the errors that do not count, since the base revision has them too.
	Inherited []Diagnostic
	// Tests holds each test that the runner reported, by an id that does not
	// change from run to run.
	Tests map[string]Outcome
	// Unnamed counts the passed tests that the runner counted without naming.
	Unnamed int
	// Environment is set where the failure may lie outside the code. A module
	// that is not found sets it and also has its diagnostic, since its name
	// may be misspelled.
	Environment *Environment
}

// Count returns how many tests of the run had an outcome.
func (r *Report) Count(outcome Outcome) int {
	n := 0
	if outcome == Passed {
		n = r.Unnamed
	}
	for _, got := range r.Tests {
		if got == outcome {
			n++
		}
	}
	return n
}
