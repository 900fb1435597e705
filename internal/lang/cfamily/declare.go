package cfamily

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// declare gives an unknown variable a declaration. An array gets none, as its size cannot be guessed.
func declare(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	use := s.Named()
	function := use.Enclosing("function_definition")
	if function == nil || use.Parent.Is("call_expression") || use.Is("type_identifier") ||
		use.Sibling(1).Is("[", "subscript_argument_list") {
		return nil
	}
	name, uses := use.Text(), s.Uses(use.Text(), function.Child("body"))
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
