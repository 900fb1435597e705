package lang

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang/role"

	"github.com/darn/darn/internal/base/tree"
)

// A Param is one parameter of a function. Its name or its type may be unwritten.
type Param struct {
	Name, Type string
	Text       string // as it would be written by itself
	Default    string
	Start      int
	Optional   bool // a call may leave it out
	Rest       bool // it takes the remaining arguments
	ByName     bool // it cannot be given by its position
}

// IsLiteral reports whether a text is a plain value, which means the same in any file.
var IsLiteral = regexp.MustCompile(`^(-?\d[\w.]*|"[^"]*"|'[^']*'|(?i:true|false|none|null|nil))$`).MatchString

// ParamList returns the parameters of a function, or of what declares one. It is nil for anything else.
func ParamList(n *tree.Node) *tree.Node {
	for ; n != nil; n = n.Child("declarator", "value", "right") {
		if list := n.Child("parameters"); list != nil {
			return list
		}
	}
	return nil
}

// DefaultOf returns the value that a parameter has where a call leaves it out, or nil.
func DefaultOf(param *tree.Node) *tree.Node { return param.Child("value", "default_value", "right") }

// ResultOf returns the type that is written for a function's result, or nil.
func ResultOf(declaration *tree.Node) *tree.Node {
	list := ParamList(declaration)
	if list == nil {
		return nil
	}
	return Unannotated(cmp.Or(list.Parent.Child("result", "return_type"), declaration.Child("type")))
}

// Unannotated returns a written type without the colon before it.
func Unannotated(written *tree.Node) *tree.Node {
	if written.Is(role.Annotation) {
		return written.Part(0)
	}
	return written
}

// Params reads a list of parameters, less the receiver.
func (f *File) Params(list *tree.Node) (params []Param) {
	byName := false
	for i, part := range list.Parts() {
		text := part.Text()
		first := i == 0 && slices.Contains([]string{"self", "cls", "this"},
			part.First(append(f.Pack.Kinds.Identifier, "this", "self")...).Text())
		if first || text == "void" || text == "/" || text == "*" || strings.HasPrefix(text, "**") {
			byName = byName || text == "*"
			continue
		}
		p := Param{
			Text: text, Start: part.Start, Default: DefaultOf(part).Text(),
			Optional: DefaultOf(part) != nil || strings.HasPrefix(part.Kind, "optional"),
			Rest:     strings.HasPrefix(text, "*") || strings.Contains(text, "..."), ByName: byName,
		}
		byName = byName || strings.HasPrefix(text, "*")
		had := len(params)
		for _, d := range f.Declarations() {
			// Go declares several in one part. A pattern takes one argument apart.
			if part.Contains(d.Name) && (d.By == part || d.By == list || d.By.Parent == part) &&
				(len(params) == had || d.Name.Field == "name") {
				if p.Name, p.Type = d.Name.Text(), d.Type(); d.Name.Sibling(1).Is(",") && d.By == part || len(params) > had {
					p.Text = p.Name + " " + part.Child("type").Text()
				}
				params = append(params, p)
			}
		}
		if len(params) == had {
			if p.Type = strings.Join(part.Tokens(), ""); list.Is(role.MacroParams) {
				p.Name, p.Type = p.Type, ""
			}
			params = append(params, p)
		}
	}
	return params
}

var unsaid = regexp.MustCompile(`^:|'\w+ ?|\bconst |\bstruct | `)

// Type returns the type that is written for a declared name, without layout, or "".
func (d Declaration) Type() string {
	written := d.By.Child("type")
	if d.By.Is(role.Declarator) && d.By.Up().Child("type") != nil {
		written = d.By.Parent.Child("type")
	}
	depth := 0
	for n := d.Name; n != nil && n != d.By; n = n.Parent {
		if n.Is(role.Indirection) {
			depth++
		}
	}
	return unsaid.ReplaceAllString(written.Text(), "") + strings.Repeat("*", depth)
}

// Qualifier returns what stands before the dot, arrow or "::" that precedes a name, or nil.
func Qualifier(name *tree.Node) *tree.Node {
	if IsMember(name) || name.Sibling(-1).Is("::") {
		return name.Sibling(-2)
	}
	return nil
}

// CallOf returns the call whose callee ends in a name, or nil.
// Within a macro of Rust, where a call is only tokens, it returns the brackets.
func (f *File) CallOf(name *tree.Node) *tree.Node {
	if next := name.Sibling(1); name.Up().Is(role.MacroArguments) && next.Is(role.MacroArguments) && next.Text()[0] == '(' {
		return next
	}
	for n := name; n.Up() != nil; n = n.Parent {
		call := n.Parent
		if call.Is(f.Pack.Kinds.Call...) &&
			slices.Contains([]string{"function", "name", "constructor", "type"}, n.Field) && call.Child("arguments") != nil {
			return call
		}
		if cmp.Or(call.Child("type_arguments"), n).Start < n.Start || call.End != n.End && call.Child("type_arguments") == nil {
			break
		}
	}
	return nil
}

// Arguments returns the brackets of a call.
func Arguments(call *tree.Node) *tree.Node { return cmp.Or(call.Child("arguments"), call) }

// An Arg is one argument of a call.
type Arg struct {
	Start, End int
	Text       string
	Name       string // if it is given by name
	Spread     bool   // it stands for any number of arguments
	Acts       bool   // it may do more than give a value
}

// Args returns the arguments of a call.
func (f *File) Args(call *tree.Node) (args []Arg) {
	brackets, open := Arguments(call), false
	for _, n := range brackets.Children[min(1, len(brackets.Children)):max(len(brackets.Children)-1, min(1, len(brackets.Children)))] {
		if n.Is(",") || n.IsComment() {
			open = open && n.IsComment()
			continue
		}
		if !open {
			args, open = append(args, Arg{Start: n.Start}), true
		}
		a := &args[len(args)-1]
		a.End, a.Text = n.End, string(f.Src[a.Start:n.End])
		if n.Is(role.NamedArgument) {
			a.Name = n.Child("name").Text()
		}
		a.Spread = n.Is(role.Spread)
		a.Acts = a.Acts || acts.MatchString(a.Text) && n.First(f.Pack.Kinds.Function...) != n
	}
	return args
}

// acts matches a step, and a call that does not plainly just look.
var acts = regexp.MustCompile(`\+\+|--|<-|(?i:\b(next|pop|read|take|shift|remove|consume|open|poll|add|push|write|send)\w*\()`)

// NameOf returns the name of a function or a type, also where a variable or a typedef gives it one.
func NameOf(n *tree.Node) string {
	for m := n; m != nil; m = m.Child("declarator", "name") {
		if m != n && m.Child("declarator", "name") == nil {
			return m.Text()
		}
	}
	if n.Is(role.Impl) {
		return n.Child("type").First(role.TypeName).Text()
	}
	if n.Up().Is(role.Naming) {
		return n.Parent.Child("name", "declarator", "key").Text()
	}
	return ""
}
