package lang

import (
	"context"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
)

// Search is what the search for a wrong answer's repair needs of a language.
// In its formats, %[1]s is what is worked on and %[2]s a variable in scope.
type Search struct {
	Nodes SearchNodes
	// Operators holds those of "//", "//=", "**", "??", "===" and "!==" that the language has.
	Operators    []string
	And, Or, Not string // Not stands before its operand
	If           string // a condition and a statement
	End          string // of a statement
	Null         string // follows a value that is tested for being absent
	// Length returns the format of the length of a variable, by its type if that is written.
	Length func(written string) string
	Casts  []string // those of a length that must be written
	// Range is the function that counts from one bound to another.
	Range string
	// Wrappers holds the calls that people forget around a value, and Steps the statements.
	// Each begins with the kinds of value that it is for: number, text or list.
	Wrappers, Steps []string
	// Lists, Texts and Numbers match the types and the expressions, beside literals, that are plainly such values.
	Lists, Texts, Numbers *regexp.Regexp
	// Truths holds the types of a function that says yes or no, where types are written.
	Truths []string
	// Reserved holds the names that look like variables, and are none to put in another's place.
	Reserved []string
	// Inferred matches the expressions that take their type from their place, and so cannot be built upon. It may be nil.
	Inferred *regexp.Regexp
	// Miscount matches "type: message" of the crashes that come from a wrong bound or sum.
	Miscount *regexp.Regexp
	// Incidental matches the start of a call whose arguments no test is meant to check: a log, a message, a pause or a
	// capacity. A fault in it is not worth planting.
	Incidental *regexp.Regexp
	// Nothing is a value that any function may return, in a language without types.
	Nothing string

	// InlineTest marks a test in a file of source, where the language has such tests.
	InlineTest string
	// AnonymousTests is true if a test is a function without a name.
	AnonymousTests bool
	// TestImport matches the import that shows a file to serve tests. It may be nil.
	TestImport *regexp.Regexp
	// Builder matches the call of a program which writes what the tests then run. It may be nil.
	Builder *regexp.Regexp
	Trials  Trials
	Tracer  Tracer
}

// SearchNodes names the nodes, beside those in Kinds and Flow, that the search tells apart.
type SearchNodes struct {
	Variable string
	Effect   string // the statement that only evaluates an expression

	Boolean, Unary, Cast []string
	Step                 []string // i++
	Range                []string // a..b
	Slice                []string // holds the bounds of a part
	List                 []string // of arguments or values
	Values               []string // what stands on one side of an assignment, without brackets
	Macro                []string // tokens that the grammar does not parse
	Comprehension        []string
	Generator            []string // the for of a comprehension
	ForEach              []string // holds what is gone through
	Switch               []string
	Header               []string // the brackets that the condition of a statement must have
	Pattern              []string // a condition that is no expression
	Binding              []string // what a condition may hold that gives a name its value or its type
	Declaration          []string // a statement whose names are known in the rest of its block
	Hoisted              []string // one whose names are known in all of its function
	Static               []string // types, parameters and annotations: nothing is computed in them
}

// OneLength returns the Length of a language that has one way to write it.
func OneLength(format string) func(string) string { return func(string) string { return format } }

// Trials says how many candidates are built into one program, which picks one when it runs.
type Trials struct {
	// Pick is the format of the expression that gives the number of the candidate in use. It takes the first number of
	// its switch and the one after the last. When a test first evaluates it, the program tries each candidate. See package trial.
	Pick string
	// Fixed matches a statement or a function that can hold no switch. It may be nil.
	Fixed *regexp.Regexp
	// Harness matches the path of a program that holds tests, and whose status is all that counts of it. It may be nil.
	Harness *regexp.Regexp
	// Choice is the format of a choice between two values, by a condition. It is
	// empty unless they may be of any types.
	Choice string
	// Match, if set, is the format of a choice among all of a region's candidates: the Pick, the first number and the
	// one after the last, the code as it is, and the arms. Arm is that of one: its number and its code.
	Match, Arm string
	// Branch writes a choice between two statements. If it is nil, that has braces.
	Branch func(indent, test, yes, no string) string
	// WholeStatements is true if a condition is switched with its statement, and never alone.
	WholeStatements bool
	// Empty is the statement that stands in for none, where a block cannot be empty.
	Empty string
	// Aborted, if set, marks the output of a crash that ends the whole run of tests.
	Aborted string
	// MaxSize is about how many bytes of candidates one build should take.
	MaxSize int
	// Equip adds what Pick and Probe need to a project in which a file uses them.
	Equip func(t TestRun, file *File) Rig
	// Probe is the statement that prints "darn?", a number and the value of an expression, unless that fails.
	Probe string
	// Expect is the statement of a test that an expression has a value.
	Expect string
}

// RigDir is the folder of darn's own helpers in a view. $DARN_RIG is its full path.
const RigDir = ".darn-rig"

// A Rig is what is laid over a project in a view, and what is run there.
type Rig struct {
	Files map[string][]byte
	Env   []string
	Line  string
	// Limit, if set, replaces the time that a run of the command may take.
	Limit time.Duration
}

// Rigged runs a rig's line in the project's root. What is rigged is invented, and so runs in isolation.
func (t TestRun) Rigged(ctx context.Context, rig Rig) (ToolOutput, error) {
	project := t.Project.With(rig.Files).With(map[string][]byte{RigDir + "/.gitignore": []byte("*\n")})
	argv := shell.Argv("export DARN_RIG=$PWD/" + RigDir + "; " + rig.Line)
	return t.Runner.Ask(ctx, project, ToolCall{Argv: argv, Dir: ".", Env: rig.Env, Limit: rig.Limit})
}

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
