package lang

import (
	"slices"

	"github.com/darn/darn/internal/lang/role"

	"github.com/darn/darn/internal/base/tree"
)

// A Declaration is where a name is brought into being.
type Declaration struct {
	Name *tree.Node
	// By is the node that declares it, and Scope the function, type or file in which it is known.
	By, Scope *tree.Node
}

// Declarations returns all of a file's declarations, in their order.
func (f *File) Declarations() []Declaration {
	if f.declarations == nil {
		for name := range f.Root.All(f.Pack.Kinds.Identifier...) {
			if by := f.declarer(name); by != nil {
				f.declarations = append(f.declarations, Declaration{Name: name, By: by, Scope: f.scopeOf(name, by)})
			}
		}
	}
	return f.declarations
}

// Declared returns the innermost declaration of a name that is known at a
// node. Its Name is nil if there is none.
func (f *File) Declared(name string, at *tree.Node) (found Declaration) {
	if f.byName == nil {
		f.byName = map[string][]Declaration{}
		for _, d := range f.Declarations() {
			f.byName[d.Name.Text()] = append(f.byName[d.Name.Text()], d)
		}
	}
	for _, d := range f.byName[name] {
		if d.Scope.Contains(at) &&
			(found.Name == nil || found.Scope.Contains(d.Scope) && (d.Name.Start <= at.Start || d.Scope != found.Scope)) {
			found = d
		}
	}
	return found
}

// TopLevel returns the declaration of a name for the whole file, but not one by an import.
func (f *File) TopLevel(name string) Declaration {
	if d := f.Declared(name, f.Root); d.Name.Enclosing(f.Pack.Kinds.Import...) == nil {
		return d
	}
	return Declaration{}
}

// Uses returns the identifiers under a node that spell a name.
func (f *File) Uses(name string, under *tree.Node) []*tree.Node {
	return slices.Clone(under.Spelling(name, f.Pack.Kinds.Identifier))
}

// CountUses returns how many Uses there are.
func (f *File) CountUses(name string, under *tree.Node) int {
	return len(under.Spelling(name, f.Pack.Kinds.Identifier))
}

// Declares reports whether an identifier is the name of a declaration.
func (f *File) Declares(name *tree.Node) bool { return f.declarer(name) != nil }

// IsMember reports whether an identifier follows a dot, or an arrow.
func IsMember(n *tree.Node) bool { return n.Sibling(-1).Is(".", "->", "?.", role.Dot) }

func (f *File) declarer(n *tree.Node) *tree.Node {
	names := f.Pack.Names
	for n.Parent.Is(names.Patterns...) && !slices.Contains([]string{"type", "right", "size", "key", "parameters", "path"}, n.Field) &&
		(n.Field != "value" || n.Parent.Is(role.PairPattern)) {
		n = n.Parent
	}
	if n.Parent != nil && slices.Contains(names.Declares, n.Parent.Kind+"."+n.Field) {
		return n.Parent
	}
	return nil
}

func (f *File) scopeOf(name, by *tree.Node) *tree.Node {
	kinds := slices.Concat(f.Pack.Kinds.Function, f.Pack.Kinds.Class)
	if by.Is(kinds...) && name.Field != "parameter" && name.Field != "parameters" {
		by = by.Parent // its own name is known outside it
	}
	if scope := by.Enclosing(kinds...); scope != nil {
		return scope
	}
	return f.Root
}
