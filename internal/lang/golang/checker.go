package golang

import (
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/darn/darn/internal/lang"
)

var checkerPart = lang.Checker{Ask: check, Values: true}

func check(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
	var files []string
	for _, q := range questions {
		files = append(files, q.File)
		switch q.Topic {
		case lang.References:
			files = append(files, holding(s.Project, q.Name)...)
		case lang.Deprecated:
			return []lang.Answer{{Places: load(ctx, s.Project, append(files, holding(s.Project, "import")...)).deprecated()}}
		case lang.Implementers:
			files = append(files, holding(s.Project, "\nfunc (")...)
		default:
		}
	}
	p := load(ctx, s.Project, files)
	answers := make([]lang.Answer, len(questions))
	for i, q := range questions {
		pkg, path := p.pathTo(q)
		if len(path) < 2 {
			continue
		}
		name, _ := path[0].(*ast.Ident)
		switch object := pkg.TypesInfo.ObjectOf(name); {
		case q.Topic == lang.Members:
			answers[i].Names = members(pkg, path)
		case object == nil:
		case q.Topic == lang.References:
			answers[i].Places = p.references(object)
		case q.Topic == lang.Implementers:
			answers[i].Places = p.implementers(object)
		case q.Topic == lang.Values:
			answers[i].Names = values(pkg, name.Pos(), object, q.Index)
		}
	}
	return answers
}

// pathTo returns the nodes around a question's position, the innermost first.
func (p *program) pathTo(q lang.Question) (*packages.Package, []ast.Node) {
	offset := q.Offset(p.project.Read(q.File))
	for _, pkg := range p.packages {
		for _, file := range pkg.Syntax {
			if at := p.files.File(file.Pos()); at != nil && at.Name() == filepath.Join(p.project.Root(), q.File) {
				path, _ := astutil.PathEnclosingInterval(file, at.Pos(offset), at.Pos(offset+1))
				return pkg, path
			}
		}
	}
	return nil, nil
}

// span returns where a name stands, or false if that is outside the project.
func (p *program) span(at token.Pos) (lang.Span, bool) {
	position := p.files.PositionFor(at, false)
	file, ok := p.project.Resolve(".", position.Filename)
	if !ok {
		return lang.Span{}, false
	}
	start := lang.PositionAt(p.project.Read(file), position.Offset)
	return lang.Span{File: file, Start: start, End: start}, true
}

// membersOf returns the fields and methods that a package can take of a value.
func membersOf(pkg *types.Package, t types.Type) (found []types.Object) {
	for _, method := range typeutil.IntuitiveMethodSet(t, nil) {
		found = append(found, method.Obj())
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if record, ok := t.Underlying().(*types.Struct); ok {
		for field := range record.Fields() {
			found = append(found, field)
		}
	}
	return slices.DeleteFunc(found, func(o types.Object) bool { return !o.Exported() && o.Pkg() != pkg })
}

// members lists what may stand after a dot, or as a key of a struct's literal.
func members(pkg *packages.Package, path []ast.Node) (names []string) {
	var owner ast.Expr
	switch parent := path[1].(type) {
	case *ast.SelectorExpr:
		owner = parent.X
	case *ast.KeyValueExpr:
		owner, _ = path[2].(ast.Expr)
	}
	if name, ok := owner.(*ast.Ident); ok {
		if imported, ok := pkg.TypesInfo.Uses[name].(*types.PkgName); ok {
			return slices.DeleteFunc(slices.Clone(imported.Imported().Scope().Names()), func(name string) bool {
				return !token.IsExported(name)
			})
		}
	}
	if t := pkg.TypesInfo.TypeOf(owner); t != nil {
		for _, member := range membersOf(pkg.Types, t) {
			names = append(names, member.Name())
		}
	}
	return names
}

// values returns the local variables that a callee takes as one of its parameters, and their fields and getters that it does.
func values(pkg *packages.Package, at token.Pos, callee types.Object, index int) (found []string) {
	signature, ok := callee.Type().Underlying().(*types.Signature)
	if !ok || index >= signature.Params().Len() {
		return nil
	}
	fits := func(t types.Type) bool {
		return t != types.Typ[types.Invalid] && types.AssignableTo(t, signature.Params().At(index).Type())
	}
	innermost := pkg.Types.Scope().Innermost(at)
	for scope := innermost; scope != nil && scope != pkg.Types.Scope(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			variable, ok := scope.Lookup(name).(*types.Var)
			if _, visible := innermost.LookupParent(name, at); !ok || visible != variable {
				continue
			}
			if fits(variable.Type()) {
				found = append(found, name)
			}
			for _, member := range membersOf(pkg.Types, variable.Type()) {
				getter, isMethod := member.Type().(*types.Signature)
				if fits(member.Type()) {
					found = append(found, name+"."+member.Name())
				} else if isMethod && getter.Params().Len() == 0 && getter.Results().Len() == 1 && fits(getter.Results().At(0).Type()) {
					found = append(found, name+"."+member.Name()+"()")
				}
			}
		}
	}
	return found
}
