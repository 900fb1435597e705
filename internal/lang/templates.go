package lang

import (
	"regexp"
	"slices"

	"github.com/darn/darn/internal/base/tree"
)

// Templates is what the template strategy needs of a language.
type Templates struct {
	// Rules holds those that are the language's own.
	Rules []Rule
	// IfZero is the format of the lines that return 0 if a value is 0.
	IfZero string
	// Self is what a method calls its object, with the dot, if it must be written.
	Self string
	// Async is true if a call may need "await".
	Async bool
	// Constant matches the error for an assignment to a constant. Variable maps
	// each word that makes a constant to what makes a variable.
	Constant *regexp.Regexp
	Variable map[string]string
}

// Says returns the submatches of a pattern in the error's message, or nil.
func (s *ErrorSite) Says(pattern string) []string {
	return regexp.MustCompile(pattern).FindStringSubmatch(s.Error.Message + "\n" + s.Error.Detail)
}

// Spelling returns the outermost node on the error's line that has these
// tokens, as a compiler prints an expression, or nil.
func (s *ErrorSite) Spelling(printed string) *tree.Node {
	var want []string
	for _, t := range s.Pack.Syntax.Lexicon.Code(printed) {
		want = append(want, t.Text)
	}
	for _, n := range s.OnLine() {
		if n.Named && n.End-n.Start < 4*len(printed) && slices.Equal(n.Tokens(), want) {
			return n
		}
	}
	return nil
}

// Value returns the expression that a variable is declared with, or nil.
func (f *File) Value(variable *tree.Node) *tree.Node {
	d := f.Declared(variable.Text(), variable)
	if d.Name.Up().Is("init_declarator") {
		return d.Name.Parent.Child("value")
	}
	return d.By.Child("value", "right")
}

var number = regexp.MustCompile(`^["'](-?(0|[1-9]\d*)(\.\d+)?)["']$`)

// Unquoted returns the number that a string literal spells, or "".
func Unquoted(n *tree.Node) string {
	if m := number.FindStringSubmatch(n.Text()); m != nil {
		return m[1]
	}
	return ""
}

// Wrap returns the proposal that passes an expression through a format such as "int(%s)".
func (f *File) Wrap(n *tree.Node, format, why string) Proposal {
	return Propose(why, f.Replace(n, format, n.Text()))
}
