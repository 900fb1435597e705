package lang

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
)

// Output says how a language's tools report.
type Output struct {
	// Readers each find what one tool printed, wherever it stands in a transcript.
	Readers []func(*Transcript)
	// Decode reads one line of a tool's JSON. It reports false for any other tool's.
	Decode func(line []byte) (Decoded, bool)
	// Env returns the variables that make the tools say more, and change no verdict.
	// Given failures, they also leave out the tests of those that may hide others.
	Env func(skip []diag.Diagnostic) []string
	// Added matches the lines that only Env brings about. People are not shown them.
	Added *regexp.Regexp
	// Install says how to provide a module that is not found. It returns nil if the module should be one of the project's own.
	Install func(s Site, d diag.Diagnostic) *diag.Environment
}

// NotInstalled is the usual answer of Install.
func NotInstalled(module, cure string) *diag.Environment {
	return &diag.Environment{Cause: module + " is not installed.", Cure: cure}
}

// Decoded is a line of JSON as the text that its tool would print, which the readers then see in its place.
type Decoded struct {
	Task  string // tells apart what runs at the same time
	Lines []string
}

// Decode makes a Decoded of some text.
func Decode(task, text string) Decoded {
	return Decoded{task, strings.Split(strings.TrimSuffix(ansi.Strip(text), "\n"), "\n")}
}

// An Announced is a program that a wrapper says it runs.
type Announced struct {
	Dir, Line string
	Bin       string // the folder that is first on its PATH, if one is known
}

// A Transcript is what a command printed, and what readers have found in it.
type Transcript struct {
	Lines []string // without escapes and line ends
	// Written returns the files of that name that the command wrote.
	Written func(pattern string) [][]byte

	Findings []Finding
	Tests    map[string]diag.Outcome
	// Results holds what some lines say of a test, by their index.
	Results map[int]Result
	// Passed is how many tests the runners say have passed, named or not.
	Passed int
	// Fault is set where a tool says that something outside the code is amiss.
	Fault *diag.Environment
	Calls []Announced

	index *regexp.Index
}

// A Result is how a test ended. One without an id is that of a whole file.
type Result struct {
	Test    string
	Outcome diag.Outcome
}

// A Finding is a diagnostic with its paths and columns as the tool printed
// them. If it has a Stack and no Place, the project's innermost frame is blamed.
type Finding struct {
	diag.Diagnostic
	At   int  // the index of its line in the transcript
	Unit Unit // of its columns
	// Folder tells files of one name apart: it ends as their folder does.
	Folder string
	// Warning is true of one that counts only where warnings fail the command.
	Warning bool
}

// A Unit is what a tool counts in a column.
type Unit int

// The units of columns.
const (
	Bytes   Unit = iota
	Runes        // code points
	UTF16        // code units, as in JavaScript and Java
	Display      // cells of a terminal, with a tab stop every eight
)

// Line returns a line of the transcript, or "" outside it.
func (t *Transcript) Line(i int) string {
	if i < 0 || i >= len(t.Lines) {
		return ""
	}
	return t.Lines[i]
}

// manyLines is the length from which a transcript is worth an index.
const manyLines = 2000

// MayMatch is false if no line matches, which it may know without trying any.
func (t *Transcript) MayMatch(pattern *regexp.Regexp) bool {
	if len(t.Lines) >= manyLines && t.index == nil {
		t.index = regexp.IndexOf(t.Lines)
	}
	return t.index == nil || t.index.MayMatch(pattern)
}

// Each calls found for each line that matches, with its index and submatches.
func (t *Transcript) Each(pattern *regexp.Regexp, found func(i int, m []string)) {
	if !t.MayMatch(pattern) {
		return
	}
	for i, line := range t.Lines {
		if m := pattern.FindStringSubmatch(line); m != nil {
			found(i, m)
		}
	}
}

// After returns up to 60 lines that follow line i, for as long as they match.
func (t *Transcript) After(i int, pattern *regexp.Regexp) []string {
	end := i + 1
	for end < len(t.Lines) && end <= i+60 && pattern.MatchString(t.Lines[end]) {
		end++
	}
	return t.Lines[min(i+1, end, len(t.Lines)):min(end, len(t.Lines))]
}

// Detail is After, as one text.
func (t *Transcript) Detail(i int, pattern *regexp.Regexp) string {
	return strings.Join(t.After(i, pattern), "\n")
}

// Test records how a test ended. Of tests that share an id, a failed one counts.
func (t *Transcript) Test(id string, outcome diag.Outcome) {
	if t.Tests[id] != diag.Failed {
		t.Tests[id] = outcome
	}
}

// TestAt is Test for a result whose line other readers need to know.
func (t *Transcript) TestAt(i int, r Result) {
	if t.Results == nil {
		t.Results = map[int]Result{}
	}
	t.Results[i] = r
	if r.Test != "" {
		t.Test(r.Test, r.Outcome)
	}
}

// Add records a finding, of the kind that its message has by the meanings.
func (t *Transcript) Add(f Finding, meanings Meanings) {
	meanings.explain(&f.Diagnostic)
	t.Findings = append(t.Findings, f)
}

// Unformatted records that a formatter would change a file.
func (t *Transcript) Unformatted(i int, tool string, at diag.Place) {
	d := diag.Diagnostic{Place: at, Tool: tool, Kind: diag.Lint, Type: "Unformatted", Message: tool + " would change this file"}
	t.Add(Finding{Diagnostic: d, At: i}, nil)
}

// Indented matches the lines that continue a message.
var Indented = regexp.MustCompile(`^\s+\S`)

// At returns the place for a file, a line and a column as they were printed.
func At(file, line, column string) diag.Place {
	return diag.Place{File: file, Line: Number(line), Column: Number(column)}
}

// Number returns the value of digits, or 0.
func Number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// Tally returns the number that stands before a word, as in "2 failed, 7 passed".
func Tally(summary, word string) int {
	before, _, found := strings.Cut(summary, " "+word)
	if !found {
		return 0
	}
	return Number(before[strings.LastIndexAny(before, " \t")+1:])
}
