package lang

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
)

// Search is what the search for a wrong answer's repair needs of a language.
// In its formats, %[1]s is what is worked on and %[2]s a variable in scope.
type Search struct {
	And, Or, Not string // Not stands before its operand
	If           string // a condition and a statement
	End          string // of a statement
	Length       string
	Null         string   // follows a value that is tested for being absent
	Casts        []string // those of a length that must be written
	// Operators holds those of // //= ** ?? and === that the language has.
	Operators []string
	// Wrappers holds the calls that people forget around a value, and Steps the statements.
	// Each begins with the kinds of value that it is for: number, text or list.
	Wrappers, Steps []string

	// Runner matches the call of a test runner.
	Runner *regexp.Regexp
	Trials Trials
	// Cover returns a rig that prints coverage, or one without a line if there is no tool for that.
	// It prints "@@ pass" or "@@ fail" for a test, "@@ all" for a run of all, or "@@ none" for a
	// run that only loads the code, and under each "file:first-last count" for the lines that ran.
	Cover func(t TestRun) Rig
}

// Trials says how many candidates are built into one program, which picks one when it runs.
type Trials struct {
	// Pick is the expression that gives the number of the candidate in use. When it is
	// first evaluated, the program tries each candidate. See package trial.
	Pick string
	// Choice is the format of a choice between two values, by a condition. It is
	// empty unless they may be of any types.
	Choice string
	// Branch writes a choice between two statements. If it is nil, that has braces.
	Branch func(indent, test, yes, no string) string
	// Empty is the statement that does nothing, where a block must have one.
	Empty string
	// WholeStatements is true if a condition is switched with its statement, and never alone.
	WholeStatements bool
	// Match is true if a choice is written as Rust's match.
	Match bool
	// MaxSize is about how many bytes of candidates one build should take.
	MaxSize int
	// Equip adds what Pick and Probe need to a project in which a file uses them.
	Equip func(t TestRun, file *File) Rig
	// Probe is the statement that prints "darn?", a number and the value of an expression, unless that fails.
	Probe string
	// Expect is the statement of a test that an expression has a value.
	Expect string
}

// A TestRun is the tests that fail, and how to run them.
type TestRun struct {
	Site
	Pack   *Pack
	Report *diag.Report
	// Failure is the error at hand, and Files the files of tests that it may have come from.
	Failure diag.Diagnostic
	Files   []string
}

// RigDir is the folder of darn's own helpers in a view. $DARN_RIG is its full path.
const RigDir = ".darn-rig"

// A Rig is what is laid over a project in a view, and what is run there.
type Rig struct {
	Files map[string][]byte
	Env   []string
	Line  string
}

// Rigged runs a rig's line in the project's root.
func (t TestRun) Rigged(ctx context.Context, rig Rig) (ToolOutput, error) {
	project := t.Project.With(rig.Files).With(map[string][]byte{RigDir + "/.gitignore": []byte("*\n")})
	return t.Runner.Ask(ctx, project, ToolCall{Argv: shell.Argv("export DARN_RIG=$PWD/" + RigDir + "; " + rig.Line), Dir: ".", Env: rig.Env})
}

// Call returns the command's call of the test runner, if it has one.
func (t TestRun) Call() (script.Call, bool) {
	for _, call := range t.Calls() {
		if t.Pack.Search.Runner != nil && t.Pack.Search.Runner.MatchString(strings.Join(call.Args, " ")) {
			return call, true
		}
	}
	return script.Call{}, false
}

// Line returns a shell line that runs the tests, or only the one at hand where the runner can do that.
// It leaves out what else the command does, since a linter would refuse a rig.
func (t TestRun) Line(alone bool, more ...string) string {
	call, ok := t.Call()
	if !ok || strings.Contains(call.Feed, "|") || t.builds() {
		return "(cd " + shell.Join(t.Dir) + " && " + t.Command + "\n)"
	}
	if alone && t.Failure.Test != "" {
		more = append(t.Pack.Output.Alone(call.Args, t.Failure.Test), more...)
	}
	words := slices.Clone(call.Words)
	// Node takes its options before the files.
	if at := slices.Index(call.Args, "--test"); at >= 0 && alone && t.Failure.Test != "" {
		words = slices.Insert(words, at+1, shell.Join("--test-name-pattern=^"+regexp.QuoteMeta(t.Failure.Test)+"$"))
	}
	return "(cd " + shell.Join(call.Dir) + " && " + packagesOnPath + call.Feed + strings.Join(words, " ") + " " + shell.Join(more...) + ")"
}

var building = regexp.MustCompile(`^(npx )?(tsc( -[bp] \S+| -b| --build)?|tsup.*|esbuild.*|babel.*|vite build.*)$`)

// builds reports whether the tests run what an earlier step of the command writes.
func (t TestRun) builds() bool { return t.Runs(building) }

// Ticked returns a file's source with a statement at the start of each loop's body.
func (f *File) Ticked(statement string) []byte {
	var edits patch.Patch
	for loop := range f.Root.All(f.Pack.Kinds.Loop...) {
		if body := loop.Child("body"); body.Is(f.Pack.Kinds.Block...) {
			edits = append(edits, patch.Insert(f.Path, body.Start+1, statement))
		} else if body != nil {
			edits = append(edits, f.Before(body, "{"+statement), f.After(body, "}"))
		}
	}
	ticked, _ := edits.Apply(f.Path, f.Src) // insertions do not overlap
	return ticked
}

// FromLCOV is a filter that prints coverage in the LCOV format as Cover must.
const FromLCOV = `awk -F'[:,]' '$1 == "SF" { file = substr($0, 4) } $1 == "DA" && $3 > 0 { print file ":" $2 "-" $2, $3 }'`

// maxApart is how many failing tests get a run of their own for coverage.
const maxApart = 3

// Apart returns the line that gathers coverage for a few failing tests, each alone, then for all and for none.
func (t TestRun) Apart(gather func(tests string) string, more ...string) string {
	only := func(test string) string {
		t.Failure.Test = test
		return gather(t.Line(true, more...))
	}
	first, divisible := t.Failure.Test, t.Line(true) != t.Line(false)
	line := "echo @@ fail; " + only(first)
	if !divisible {
		return line
	}
	others := slices.DeleteFunc(slices.Clone(t.Report.Diagnostics), func(d diag.Diagnostic) bool { return d.Test == "" || d.Test == first })
	for i := len(others) - 1; i >= 0; i -= 1 + len(others)/(maxApart-1) {
		line += "; echo @@ fail; " + only(others[i].Test)
	}
	return line + "; echo @@ all; " + gather(t.Line(false, more...)) + "; echo @@ none; " + only("darn_no_such_test")
}
