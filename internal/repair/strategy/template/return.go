package template

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// missingReturn returns what a function computes last and then drops.
func missingReturn(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Error.AtRunTime && s.Says(`(?i)missing return|must return a value|lacks ending return|code paths return|no return statement|reaches end of non-void|is not used|^not a statement`) != nil {
		return returnLast(s.File, s.Function(s.Node()))
	}
	if !s.Pack.Names.Dynamic || s.Error.Kind != diag.Assertion && s.Says(`None|undefined|'void'`) == nil {
		return nil
	}
	for _, d := range reached(s) {
		proposals = append(proposals, returnLast(d.File, d.node)...)
	}
	return proposals
}

func returnLast(f *lang.File, function *tree.Node) (proposals []lang.Proposal) {
	kinds, body := f.Pack.Kinds, function.Child("body")
	last := body.Part(-1)
	if !body.Is(kinds.Block...) || last == nil || last.Is(slices.Concat(kinds.Return, kinds.Throw)...) {
		return nil
	}
	for statement := range body.All("expression_statement") {
		value := statement.Part(0)
		idle := !value.Is(slices.Concat(kinds.Call, kinds.Assignment, kinds.String, []string{"update_expression", "await", "await_expression", "yield", "yield_expression", "unary_expression", "ellipsis"})...)
		if f.Function(statement) == function && statement.Parent.Part(-1) == statement && (idle || statement == last && value.Is(slices.Concat(kinds.Call, kinds.String)...) && body.Part(0) != value) {
			proposals = append(proposals, lang.Propose("The function drops the value that it should return.", f.Before(statement, "return ")))
		}
	}
	// A variable that is built up to the end, and goes nowhere, is the result.
	end := ""
	if strings.Contains(body.Text(), ";\n") || strings.Contains(body.Text(), ";\r") {
		end = ";"
	}
	for _, d := range f.Declarations() {
		if d.Scope == function && f.Statement(d.Name).Parent == body && !d.By.Is(kinds.Loop...) && !d.By.Is("range_clause") && slices.ContainsFunc(f.Uses(d.Name.Text(), last), isBuilt) {
			proposals = append(proposals, lang.Propose("The function builds "+d.Name.Text()+" and does not return it.", f.LineBelow(last, "return "+d.Name.Text()+end)))
		}
	}
	return proposals
}

// isBuilt reports whether a use of a variable gives it a value, or calls one of its methods for the effect.
func isBuilt(use *tree.Node) bool {
	for use.Parent != nil && use.Parent.Start == use.Start && !use.Parent.Is("expression_statement", "block") && use.Field != "left" {
		use = use.Parent
	}
	return use.Parent.Is("expression_statement") || use.Field == "left" && strings.HasSuffix(use.Sibling(1).Kind, "=") && !use.Parent.Is("binary_expression") ||
		use.Is("inc_statement") || use.Field == "name" || use.Field == "declarator"
}
