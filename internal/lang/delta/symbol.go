package delta

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// A Symbol is a name that a file declares.
type Symbol struct {
	File *lang.File
	Name string
	// Owner is the type that has it as a member, or the function to which it is Local.
	Owner string
	Local bool
	// At spells the name, and Node is the whole declaration.
	At, Node *tree.Node
}

// IsMember reports whether the symbol belongs to a type.
func (s Symbol) IsMember() bool { return s.Owner != "" && !s.Local }

// IsType reports whether the symbol is a class or the like.
func (s Symbol) IsType() bool {
	return s.Node.Is(s.File.Pack.Kinds.Class...) || s.Node.Is(role.Alias)
}

// IsConstructor reports whether the symbol is called by its owner's name.
func (s Symbol) IsConstructor() bool {
	return s.IsMember() && (s.Name == s.Owner || s.Name == "__init__" || s.Name == "constructor")
}

// IsForward reports whether the symbol is only announced here, as a C header does.
func (s Symbol) IsForward() bool {
	return s.Node.Is(role.Prototype) && (s.At.Enclosing(role.Signature) != nil || strings.HasPrefix(s.Node.Text(), "extern"))
}

// Symbols returns what a file declares, less what it imports.
func Symbols(f *lang.File) (symbols []Symbol) {
	kinds := f.Pack.Kinds
	for _, d := range f.Declarations() {
		s := Symbol{File: f, Name: d.Name.Text(), At: d.Name, Node: d.By}
		switch {
		case Import(f, d.Name) != nil || d.By.Is(role.Specifier) && d.By.Child("body", "type", "value") == nil:
			continue
		case d.By.Is(role.Method) && d.By.Child("receiver") != nil:
			s.Owner = OwnerOf(f, d.By)
		case d.By.Is(role.Enumerator) && d.Scope.Child("class", "struct") == nil && !strings.HasPrefix(d.Scope.Text(), "enum class"):
		case d.By.Is(role.EnumBody):
			s.Owner, s.Node = lang.NameOf(d.Scope), d.Name
		case d.Scope.Is(role.Record) && d.Scope.Child("parameters").Contains(d.By):
			s.Owner = lang.NameOf(d.Scope)
		case d.Scope.Is(kinds.Function...) || strings.Contains(d.By.Kind, "parameter"):
			s.Owner, s.Local = ScopeOf(f, d.Scope), true
		case d.Scope != f.Root:
			s.Owner = cmp.Or(lang.NameOf(d.Scope), "?")
		case d.By.Is(role.MemberDeclaration):
			s.Owner = cmp.Or(lang.NameOf(d.By.Parent), "?")
		}
		if strings.HasSuffix(s.Node.Kind, "parameters") {
			s.Node = d.Name
		}
		symbols = append(symbols, s)
	}
	symbols = append(symbols, implied(f)...)
	slices.SortStableFunc(symbols, func(a, b Symbol) int { return a.At.Start - b.At.Start })
	return symbols
}

// implied returns what is declared by being assigned, as in self.x = 1, and the
// methods that C++ defines outside their class.
func implied(f *lang.File) (symbols []Symbol) {
	kinds, assigned := f.Pack.Kinds, map[identity]bool{}
	for n := range f.Root.All(append([]string{role.QualifiedName}, kinds.Assignment...)...) {
		if n.Field == "declarator" && n.Parent.Is(role.Signature) {
			at := n.Child("name")
			symbols = append(symbols, Symbol{File: f, Name: at.Text(), Owner: n.Child("scope").Text(),
				At: at, Node: n.Enclosing(role.Definition, role.Prototype)})
		}
		at, object := n.Child("left").Child(kinds.Property), n.Child("left").Child(kinds.Object).Text()
		s := Symbol{File: f, Name: at.Text(), At: at, Node: n}
		switch {
		case !f.Pack.Names.Dynamic || at == nil || n.Is(role.Update):
		case object+"." == f.Pack.Templates.Self:
			// Only the first assignment declares: the others are uses.
			s.Owner = OwnerOf(f, n)
			if s.Owner != "" && !assigned[s.identity()] && !declaredIn(f, s) {
				symbols, assigned[s.identity()] = append(symbols, s), true
			}
		case IsExports(object) && !n.Child("right").Is(kinds.Identifier...):
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// declaredIn reports whether a member is declared as such, or is assigned
// outside the constructor of a class that has one.
func declaredIn(f *lang.File, s Symbol) bool {
	class := s.At.Enclosing(f.Pack.Kinds.Class...)
	isConstructor := func(n *tree.Node) bool { return lang.NameOf(n) == "__init__" || lang.NameOf(n) == "constructor" }
	return f.Declared(s.Name, class.Child("body")).Scope == class ||
		!isConstructor(f.Function(s.At)) && (slices.ContainsFunc(class.Child("body").Parts(), isConstructor) ||
			class.First(role.ClassField) != nil)
}

// An identity is what a symbol keeps while it is not renamed.
type identity struct {
	name, owner string
	local       bool
}

func (s Symbol) identity() identity { return identity{s.Name, s.Owner, s.Local} }

func (s Symbol) same(other Symbol) bool { return s.identity() == other.identity() }

// IsExports reports whether an expression is the object that a CommonJS module exports.
func IsExports(text string) bool { return text == "exports" || text == "module.exports" }

// Import returns the import, re-export or require that holds a node, or nil.
func Import(f *lang.File, n *tree.Node) *tree.Node {
	if statement := n.Enclosing(f.Pack.Kinds.Import...); statement != nil {
		return statement
	}
	if statement := n.Enclosing(role.Export); statement.Child("source") != nil {
		return statement
	}
	if d := n.Enclosing(role.Declarator); strings.HasPrefix(d.Child("value").Text(), "require(") ||
		strings.HasPrefix(d.Child("value").Text(), "await import(") {
		return d
	}
	return nil
}

// OwnerOf returns the name of the type to which the code at a node belongs, or "".
func OwnerOf(f *lang.File, n *tree.Node) string {
	for ; n != nil; n = n.Parent {
		if n.Is(f.Pack.Kinds.Class...) {
			return lang.NameOf(n)
		}
		if receiver := n.Child("receiver"); receiver != nil {
			return receiver.First(role.TypeName).Text()
		}
		if name := n.Child("declarator").Child("declarator"); n.Is(role.Definition) && name.Is(role.QualifiedName) {
			return name.Child("scope").Text()
		}
	}
	return ""
}

// ScopeOf names the nearest function at or around a node that has a name.
func ScopeOf(f *lang.File, n *tree.Node) string {
	for n = f.Function(n); n != nil; n = f.Function(n.Parent) {
		if name := lang.NameOf(n); name != "" {
			return OwnerOf(f, n) + "." + name
		}
	}
	return "."
}

// shape returns the tokens of a declaration, less the names that it declares.
func (s Symbol) shape() []string {
	node := s.Node
	if node.Is(role.Declarator) && node.Parent.Child("type") != nil {
		node = node.Parent
	}
	names := []string{s.Name}
	for _, sibling := range s.At.Parent.Children {
		if sibling.Field == "name" {
			names = append(names, sibling.Text())
		}
	}
	tokens := node.Tokens()
	if node.Child("value").Is(role.MacroBody) {
		tokens = macroToken.FindAllString(node.Text(), -1) // the grammar leaves a macro's body in one piece
	}
	return slices.DeleteFunc(tokens, func(token string) bool { return slices.Contains(names, token) || strings.TrimSpace(token) == "" })
}

var macroToken = regexp.MustCompile(`#?\w+|[^\s\\]`)
