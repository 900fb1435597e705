package cfamily

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// declare gives an unknown variable a declaration. An array's size cannot be
// guessed, so for one it tries the arrays that are there.
func declare(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	use := s.Named()
	function := use.Enclosing("function_definition")
	if function == nil || use.Parent.Is("call_expression") || use.Is("type_identifier") {
		return nil
	}
	name, uses := use.Text(), s.Uses(use.Text(), function.Child("body"))
	if use.Parent.Is("subscript_expression") && use.Field == "argument" {
		return others(s, use, uses, func(d lang.Declaration) bool { return d.Name.Parent.Is("array_declarator", "pointer_declarator") })
	}
	// A variable that is only read is more likely another one by a wrong name.
	if !slices.ContainsFunc(uses, isWritten) {
		proposals = others(s, use, uses, func(d lang.Declaration) bool { return resembles(s, use, d) })
	}
	why, kind := name+" is never declared, and nothing in scope resembles it.", "int"
	if assignment := use.Parent; assignment.Is("assignment_expression") && use.Field == "left" && use.Sibling(1).Is("=") {
		kind = typeOf(s, assignment.Child("right"))
		scope := assignment.Parent
		if scope.Is("expression_statement") {
			scope = scope.Parent
		}
		inPlace := scope.Is("compound_statement") || scope.Is("for_statement") && assignment.Field == "initializer"
		if inPlace && !slices.ContainsFunc(uses, func(n *tree.Node) bool { return n.Start > use.Start && !scope.Contains(n) }) {
			proposals = append(proposals, lang.Guess(why, s.Before(use, kind+" ")))
		}
	}
	if first := function.Child("body").Part(0); first != nil {
		// What is read before it is given a value must have one.
		value := " = 0"
		if isWritten(use) {
			value = ""
		}
		if list := first.Child("type").Text(); first.Is("declaration") && list == kind && value == "" {
			proposals = append(proposals, lang.Guess(why, s.After(first.Part(-1), ", "+name)))
		}
		proposals = append(proposals, lang.Guess(why, s.LineAbove(first, kind+" "+name+value+";")))
	}
	return proposals
}

func isWritten(use *tree.Node) bool { return use.Sibling(1).Is("=", "++") || use.Sibling(-1).Is("&") }

// resembles reports whether a variable may be what an unknown one stands for:
// one name begins the other, it counts the loop at hand, or it is given a value that nothing reads.
func resembles(s *lang.ErrorSite, use *tree.Node, d lang.Declaration) bool {
	name, uses := d.Name.Text(), s.Uses(d.Name.Text(), d.Scope)
	loop := use.Enclosing("for_statement")
	counts := loop.Child("condition").Part(0) == use && loop.Child("update").First("identifier").Text() == name
	unread := len(uses) > 1 && !slices.ContainsFunc(uses, func(n *tree.Node) bool { return n != d.Name && !isWritten(n) })
	return !d.Name.Parent.Is("function_declarator") && (strings.HasPrefix(name, use.Text()) || strings.HasPrefix(use.Text(), name) || counts || unread)
}

// others puts each variable in scope that fits in place of an unknown one, those that the statement lacks first.
func others(s *lang.ErrorSite, use *tree.Node, uses []*tree.Node, fits func(lang.Declaration) bool) (proposals []lang.Proposal) {
	inScope := slices.DeleteFunc(slices.Clone(s.Declarations()), func(d lang.Declaration) bool { return !d.Scope.Contains(use) || d.Name.Start > use.Start || !fits(d) })
	statement := s.Statement(use)
	slices.SortStableFunc(inScope, func(a, b lang.Declaration) int {
		return len(s.Uses(a.Name.Text(), statement)) - len(s.Uses(b.Name.Text(), statement))
	})
	for _, d := range inScope[:min(len(inScope), 4)] {
		var edits patch.Patch
		for _, n := range uses {
			edits = append(edits, s.Replace(n, "%s", d.Name.Text()))
		}
		proposals = append(proposals, lang.Guess("There is no "+use.Text()+"; "+d.Name.Text()+" is in scope and may be meant.", edits...))
	}
	return proposals
}

// typeOf returns the likeliest type of an expression.
func typeOf(s *lang.ErrorSite, value *tree.Node) string {
	switch {
	case value.Is("string_literal"):
		return "const char *"
	case value.Is("char_literal"):
		return "char"
	}
	for n := range value.All("identifier", "number_literal") {
		if kind := s.Declared(n.Text(), n).By.Child("type").Text(); kind == "float" || kind == "double" {
			return kind
		} else if n.Is("number_literal") && strings.Contains(n.Text(), ".") {
			return "double"
		}
	}
	return "int"
}
