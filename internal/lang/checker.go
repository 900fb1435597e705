package lang

import (
	"context"
	"encoding/json"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// A Checker is the language's own type checker, which knows what syntax cannot tell.
type Checker struct {
	// Ask answers each question about the site's version of the project. It returns nil if no checker is installed or it fails.
	Ask func(ctx context.Context, s Site, questions []Question) []Answer
	// Servers holds the programs of which Ask needs one, for doctor. It is empty if the compiler itself serves.
	Servers []Compiler
	// Values is true if it knows that topic, which language servers do not.
	Values bool
	// Safe names the quick fixes that cannot change what the code does.
	Safe []string
}

// A Topic is what a Question asks.
type Topic string

// The topics. A checker gives an empty answer to one that it does not know.
const (
	// References asks for the Places of the name that is declared here, with those of what implements it or is implemented by it.
	References Topic = "references"
	// Implementers asks for the Places at which the types that implement this one are declared.
	Implementers Topic = "implementers"
	// Members asks for the Names that may stand here, after a dot.
	Members Topic = "members"
	// Providers asks for the Names of the modules that provide this name.
	Providers Topic = "providers"
	// Values asks for the Names of the variables in scope, and of their members, that fit one parameter of the callee here.
	Values Topic = "values"
	// ResultType asks for the Type that the function which is declared here returns.
	ResultType Topic = "result"
	// Deprecated asks for the Places at which the project uses what a dependency calls so, each with its note as Text.
	Deprecated Topic = "deprecated"
	// Fixes asks for the quick Fixes of the error here.
	Fixes Topic = "fixes"
)

// A Question is about the name at a position.
type Question struct {
	Topic Topic  `json:"topic"`
	File  string `json:"file"`
	Position
	Name  string `json:"name"`
	Index int    `json:"index"` // of the parameter, for Values
}

// An Answer has the fields that its Topic names.
type Answer struct {
	Places []Span   `json:"places,omitempty"`
	Names  []string `json:"names,omitempty"`
	Type   string   `json:"type,omitempty"`
	Fixes  []Fix    `json:"fixes,omitempty"`
}

// A Fix is an edit that a checker offers. Name is its own word for that kind of edit, if it has one.
type Fix struct {
	Title string `json:"title"`
	Name  string `json:"name,omitempty"`
	Edits []Span `json:"edits"`
}

// A Span is a range in a file of the project, with its new Text if it is an edit.
type Span struct {
	File  string   `json:"file"`
	Start Position `json:"start"`
	End   Position `json:"end"`
	Text  string   `json:"text,omitempty"`
}

// A Position counts lines and UTF-16 units from 0, as language servers do.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// PositionAt returns the Position of an offset in bytes.
func PositionAt(src []byte, offset int) Position {
	line, column := source.Position(src, offset)
	return Position{line - 1, len(utf16.Encode([]rune(string(src[offset-column+1 : offset]))))}
}

// Offset is the inverse of PositionAt. Past the end of a line it gives that end.
func (p Position) Offset(src []byte) int {
	at, end := source.Line(src, p.Line+1)
	for units := p.Character; units > 0 && at < end; {
		r, size := utf8.DecodeRune(src[at:])
		at, units = at+size, units-utf16.RuneLen(r)
	}
	return at
}

// Patch returns the fix as edits of the version that was asked about.
func (f Fix) Patch(project *source.Project) (edits patch.Patch) {
	for _, e := range f.Edits {
		src := project.Read(e.File)
		edits = append(edits, patch.Edit{File: e.File, Start: e.Start.Offset(src), End: e.End.Offset(src), Text: e.Text})
	}
	return edits
}

// About returns the question on a topic about a name of the file.
func (f *File) About(topic Topic, name *tree.Node) Question {
	return Question{Topic: topic, File: f.Path, Position: PositionAt(f.Src, name.Start), Name: name.Text()}
}

// Check puts questions to a language's checker. It has an answer for each, which is empty where nothing is known.
func (p *Pack) Check(ctx context.Context, s Site, questions ...Question) []Answer {
	if p.Checker.Ask != nil && len(questions) > 0 {
		if answers := p.Checker.Ask(ctx, s, questions); len(answers) == len(questions) {
			return answers
		}
	}
	return make([]Answer, len(questions))
}

// Check asks about the name at the error.
func (s *ErrorSite) Check(ctx context.Context, topic Topic) Answer {
	name := s.Named()
	if name == nil {
		name = s.Node()
	}
	return s.Pack.Check(ctx, s.Site, s.About(topic, name))[0]
}

// CheckedMembers is a Names.MembersOf that asks the checker.
func CheckedMembers(ctx context.Context, s *ErrorSite) []string { return s.Check(ctx, Members).Names }

// AskHelper runs a helper that reads questions and prints answers, both as JSON.
func (s Site) AskHelper(ctx context.Context, helper ToolCall, questions []Question) (answers []Answer) {
	helper.Stdin, _ = json.Marshal(questions) // they are plain data
	out, err := s.Ask(ctx, helper)
	if err != nil || json.Unmarshal(out.Stdout, &answers) != nil {
		return nil
	}
	return answers
}
