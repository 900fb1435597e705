package java

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "called-or-not", Repair: calledOrNot, On: []diag.Kind{diag.Member, diag.Undefined},
			Doc: "Adds or drops the brackets of a call, or adds `new`."},
		{Name: "convert", Repair: convert, On: []diag.Kind{diag.Type},
			Doc: "Converts a value of the wrong type, or retypes its variable."},
		{Name: "uninitialised", Repair: uninitialised, On: []diag.Kind{diag.Type, diag.Crash},
			Doc: "Gives a variable a first value."},
		{Name: "null-access", Repair: nullAccess, On: []diag.Kind{diag.Crash},
			Doc: "Counts from 0 in a map, or returns early for a null."},
		{Name: "undeclared-exception", Repair: undeclaredException, On: []diag.Kind{diag.Type},
			Doc: "Declares a checked exception."},
	},
	Statement: "expression_statement",
	IfZero:    "if (%s == 0) {\n    return 0;\n}",
	Constant:  regexp.MustCompile(`cannot assign a value to (static )?final variable`),
	Variable:  map[string]string{"final": ""},
}

// calledOrNot mends a method used as a field, a field used as a method, and a class called without "new".
func calledOrNot(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	use := s.Named()
	switch arguments := use.Sibling(1); {
	case s.Error.Kind == diag.Member && use.Up().Is("field_access"):
		return []lang.Proposal{lang.Propose(use.Text()+" is a method, and must be called.", s.After(use, "()")).
			Because("The type has a method of this very name, and no field.")}
	case s.Error.Kind == diag.Member && arguments.Text() == "()" &&
		(use.Text() == "size" || use.Text() == "length") && s.Says(`type \S+\[\]`) != nil:
		return []lang.Proposal{lang.Propose("An array has the field length.", s.Replace(use, "length"), s.Replace(arguments, "")).
			Because("The code asks for the number of items, which for an array is length.")}
	case s.Error.Kind == diag.Undefined && arguments.Is("argument_list") && s.Says(`method [A-Z]`) != nil:
		return []lang.Proposal{lang.Propose(use.Text()+" is a class, and needs `new`.", s.Before(use, "new ")).
			Because("The name is that of a class, which can only be called through `new`.")}
	}
	return nil
}

// undeclaredException lets a checked exception pass to the caller.
func undeclaredException(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says(`unreported exception (?:[\w.]+\.)?(\w+)`)
	method := s.Node().Enclosing("method_declaration", "constructor_declaration")
	if m == nil || method == nil {
		return nil
	}
	edit := s.After(method.Child("parameters"), " throws "+m[1])
	if clause := method.Child("parameters").Sibling(1); clause.Is("throws") {
		edit = s.After(clause, ", "+m[1])
	}
	return []lang.Proposal{lang.Propose("The method can throw "+m[1]+".", edit).
		Because("The exception passes to the caller as it would without the check. Nothing is caught or hidden.")}
}
