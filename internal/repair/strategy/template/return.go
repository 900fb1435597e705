package template

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

const lacksReturn = `(?i)missing return|must return a value|lacks ending return|code paths return|no return statement|` +
	`reaches end of non-void|is not used|^not a statement`

// missingReturn returns what a function computes last and then drops.
func missingReturn(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Error.AtRunTime && s.Says(lacksReturn) != nil {
		function := s.Function(s.Node())
		return slices.Concat(returnDropped(s.File, function), returnBuilt(s.File, function))
	}
	if !s.Pack.Names.Dynamic || s.Error.Kind != diag.Assertion && s.Says(`None|undefined|'void'`) == nil {
		return nil
	}
	for _, d := range reached(s) {
		proposals = slices.Concat(proposals, returnDropped(d.File, d.node), returnBuilt(d.File, d.node))
	}
	return proposals
}

// openEnd returns a function's last statement, or nil if that returns or throws.
func openEnd(f *lang.File, function *tree.Node) *tree.Node {
	kinds, body := f.Pack.Kinds, function.Child("body")
	if last := body.Part(-1); body.Is(kinds.Block...) && !last.Is(slices.Concat(kinds.Return, kinds.Throw)...) {
		return last
	}
	return nil
}

// returnDropped returns an expression that ends a block of the function.
func returnDropped(f *lang.File, function *tree.Node) (proposals []lang.Proposal) {
	kinds, last := f.Pack.Kinds, openEnd(f, function)
	for statement := range last.Up().All(f.Pack.Templates.Statement) {
		value := statement.Part(0)
		isDocstring := value.Is(kinds.String...) && statement.Parent.Part(0) == statement && statement == last
		isIdle := value.Is(slices.Concat(kinds.Identifier, kinds.Number, kinds.Member, kinds.Index,
			kinds.Binary, kinds.Ternary, kinds.Parens)...)
		if f.Function(statement) != function || statement.Parent.Part(-1) != statement || isDocstring || !isIdle && statement != last ||
			value.Is(kinds.Assignment...) || value.Is(f.Pack.Templates.Await) {
			continue
		}
		// "a == b" may be a mistyped assignment, "a.b" a call without its brackets, and "a && b()" is run for its effect.
		computes := value.Is(kinds.Binary...) && !value.Part(0).Sibling(1).Is("==", "===", "&&", "||", "??", "and", "or", "<<", ">>") ||
			value.Is(kinds.Identifier...) && f.Declared(value.Text(), value).Scope == function
		proposals = append(proposals, lang.Propose("The function drops the value that it should return.", f.Before(statement, "return ")).
			Because("The function ends by computing a value, which has no use but as its result.").
			Unless(!computes || statement != last, evidence.Invented, "Nothing but the command says that this value is the result."))
	}
	return proposals
}

// returnBuilt returns a variable that is built up to the function's end, and goes nowhere.
func returnBuilt(f *lang.File, function *tree.Node) (proposals []lang.Proposal) {
	last, end := openEnd(f, function), ""
	if last == nil {
		return nil
	}
	if body := last.Parent.Text(); strings.Contains(body, ";\n") || strings.Contains(body, ";\r") {
		end = ";"
	}
	for _, d := range f.Declarations() {
		name, statement := d.Name.Text(), f.Statement(d.Name)
		if d.Scope != function || statement.Parent != last.Parent || statement.Is(f.Pack.Kinds.Loop...) {
			continue
		}
		if slices.ContainsFunc(f.Uses(name, last), func(use *tree.Node) bool {
			return f.Statement(use).Start == use.Start || use == d.Name
		}) {
			proposals = append(proposals,
				lang.Propose("The function builds "+name+" and does not return it.", f.LineBelow(last, "return "+name+end)).
					Despite(evidence.Invented, "The edit makes up a return statement."))
		}
	}
	return proposals
}
