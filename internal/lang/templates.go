package lang

import (
	"cmp"
	"slices"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang/role"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
)

// Templates is what the template strategy needs of a language.
type Templates struct {
	// Rules holds those that are the language's own.
	Rules []Rule
	// IfZero is the format of the lines that return 0 if a value is 0.
	IfZero string
	// Self is what every method calls its object, with the dot, if the language has one such name.
	Self string
	// Receiver returns what the method around a name calls its object, if the object has a member of that name.
	// It is nil where members need no qualifier.
	Receiver func(f *File, name *tree.Node) string
	// Statement is the kind of node that makes a statement of an expression.
	Statement string
	// Await is the kind of an await expression, if the language has one that is easily forgotten.
	Await string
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
	if d.Name.Up().Is(role.Initialized) {
		return d.Name.Parent.Child("value")
	}
	return d.By.Child("value", "right")
}

// number matches the text of a number that every numeric type of its sort keeps whole: no leading zero, and few digits.
var number = regexp.MustCompile(`^["'](-?(0|[1-9]\d{0,8})(\.\d{1,6})?)["']$`)

// Unquoted returns the number that a string literal spells, or "".
func Unquoted(n *tree.Node) string {
	if m := number.FindStringSubmatch(n.Text()); m != nil {
		return m[1]
	}
	return ""
}

// Operand returns an expression's text, in brackets unless it binds as tightly as a name.
func (f *File) Operand(n *tree.Node) string {
	k := f.Pack.Kinds
	if n == nil || len(n.Children) == 0 || n.Is(slices.Concat(k.String, k.Call, k.Member, k.Index)...) ||
		n.Children[0].Is("(", "[") && n.Children[len(n.Children)-1].Is(")", "]") {
		return n.Text()
	}
	return "(" + n.Text() + ")"
}

// enclosing matches a format that puts its expression between brackets.
var enclosing = regexp.MustCompile(`[(\[](\w+, )?%s[)\]]`)

// Wrap returns the proposal that passes an expression through a format such as "int(%s)" or "%s.encode()".
// The format applies to the whole expression.
func (f *File) Wrap(n *tree.Node, format, why string) Proposal {
	if enclosing.MatchString(format) {
		return Propose(why, f.Replace(n, format, n.Text()))
	}
	return Propose(why, f.Replace(n, format, f.Operand(n)))
}

// Retype returns the proposal that writes a value's own type in place of the one that it is declared with.
func (f *File) Retype(annotation *tree.Node, got, want string) Proposal {
	return Propose("The value is "+got+", and it is declared "+want+".", f.Replace(annotation, "%s", got)).
		Despite(evidence.Symptom, "The edit changes the declared type to suit the value, and the value may be what is wrong.")
}

// Sentences of evidence that the rules of several languages share.
const (
	SameLiteral  = "The declared type says what is meant, and the literal keeps its value."
	JoinedNumber = "The code joins a number to written text, and the conversion writes it in full."
	Converts     = "The conversion can lose or change data, and the value may be the wrong one."
	Exported     = "The name is declared just as it is used, and the edit only lets the other file see it."
	GuardsNull   = "The edit guards a null, and the fault may be where that comes from."
)

// IsDropped reports whether an expression is a statement of its own, so that nothing uses its value.
func (f *File) IsDropped(n *tree.Node) bool { return n.Up().Is(f.Pack.Templates.Statement) }

// Widens reports whether one numeric type holds every value of another. They are written as Rust does: "u8", "i64", "f32".
// "isize" and "usize" have 32 or 64 bits, and as counts they fit "f64".
func Widens(from, to string) bool {
	a, b := numericType.FindStringSubmatch(from), numericType.FindStringSubmatch(to)
	if a == nil || b == nil {
		return false
	}
	have, room := cmp.Or(Number(a[2]), 64), cmp.Or(Number(b[2]), 32)
	switch {
	case a[1] == b[1]:
		return have <= room
	case to == "f64" && a[2] == "size":
		return true
	}
	return (b[1] == "f" || a[1] == "u") && have < room
}

var numericType = regexp.MustCompile(`^([iuf])(\d+|size)$`)
