package golang

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/refactor/satisfy"

	"github.com/darn/darn/internal/lang"
)

// declaredAt tells objects apart. A package is checked once more with its tests, and then has other objects for the same names.
func (p *program) declaredAt(object types.Object) token.Position {
	return p.files.PositionFor(object.Pos(), false)
}

// references returns where an object is named, with the methods that must have the same name.
func (p *program) references(object types.Object) (places []lang.Span) {
	family := map[token.Position]bool{p.declaredAt(object): true}
	if _, isFunction := object.(*types.Func); isFunction {
		pairs := p.coupled(object.Name())
		for size := 0; size < len(family); {
			size = len(family)
			for _, pair := range pairs {
				if family[pair[0]] || family[pair[1]] {
					family[pair[0]], family[pair[1]] = true, true
				}
			}
		}
	}
	for _, pkg := range p.packages {
		for _, names := range []map[*ast.Ident]types.Object{pkg.TypesInfo.Defs, pkg.TypesInfo.Uses} {
			for name, named := range names {
				if name.Name != object.Name() || named == nil || !family[p.declaredAt(named)] {
					continue
				}
				if place, ok := p.span(name.Pos()); ok {
					places = append(places, place)
				}
			}
		}
	}
	return places
}

// coupled returns the pairs of methods of one name of which one implements the other, in an interface of the project.
func (p *program) coupled(name string) (pairs [][2]token.Position) {
	for _, c := range p.implementations() {
		required, _, _ := types.LookupFieldOrMethod(c.LHS, true, packageOf(c.LHS), name)
		if required == nil {
			continue
		}
		provided, _, _ := types.LookupFieldOrMethod(c.RHS, true, required.Pkg(), name)
		if _, own := p.span(required.Pos()); own && provided != nil {
			pairs = append(pairs, [2]token.Position{p.declaredAt(required), p.declaredAt(provided)})
		}
	}
	return pairs
}

func packageOf(t types.Type) *types.Package {
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}

// implementations pairs interfaces with the types that are used as them, or that have too much of them for it to be chance.
func (p *program) implementations() []satisfy.Constraint {
	var finder satisfy.Finder
	var declared []types.Type
	for _, pkg := range p.packages {
		if len(pkg.TypeErrors) == 0 && len(pkg.Syntax) > 0 {
			finder.Find(pkg.TypesInfo, pkg.Syntax)
		}
		for _, name := range pkg.Types.Scope().Names() {
			if named, ok := pkg.Types.Scope().Lookup(name).Type().(*types.Named); ok && named.Obj().Name() == name &&
				named.TypeParams() == nil {
				declared = append(declared, named)
			}
		}
	}
	found := slices.Collect(maps.Keys(finder.Result))
	for _, required := range declared {
		methods, ok := required.Underlying().(*types.Interface)
		if !ok || methods.NumMethods() == 0 {
			continue
		}
		for _, t := range declared {
			if (methods.NumMethods() > 1 || packageOf(t) == packageOf(required)) && types.Implements(types.NewPointer(t), methods) {
				found = append(found, satisfy.Constraint{LHS: required, RHS: t})
			}
		}
	}
	return found
}

// implementers returns where the types that implement an interface are declared.
func (p *program) implementers(object types.Object) (places []lang.Span) {
	for _, c := range p.implementations() {
		if pointer, ok := c.RHS.(*types.Pointer); ok {
			c.RHS = pointer.Elem()
		}
		required, _ := types.Unalias(c.LHS).(*types.Named)
		provider, _ := types.Unalias(c.RHS).(*types.Named)
		if required == nil || provider == nil || types.IsInterface(provider) || p.declaredAt(required.Obj()) != p.declaredAt(object) {
			continue
		}
		if place, ok := p.span(provider.Obj().Pos()); ok && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}
