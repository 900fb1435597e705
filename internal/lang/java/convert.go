package java

import (
	"context"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/lang"
)

var parsers = map[string]string{
	"int": "Integer.parseInt", "Integer": "Integer.parseInt", "long": "Long.parseLong",
	"double": "Double.parseDouble", "boolean": "Boolean.parseBoolean",
}

// convert mends a value of the wrong type, or else the type that its variable is declared with.
func convert(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`incompatible types: (?:possible lossy conversion from (\w+) to (\w+)|` +
		`(?:java\.lang\.)?(\S+) cannot be converted to (?:java\.lang\.)?(\S+))`)
	if m == nil {
		return nil
	}
	// The caret stands at the operator, the dot or the bracket of the expression.
	got, want, value := m[1]+m[3], m[2]+m[4], s.Node()
	for !value.Named || value.Is("argument_list") {
		value = value.Parent
	}
	why := value.Text() + " is " + got + ", and must be " + want + "."
	if declaration := value.Up().Up(); declaration.Is("local_variable_declaration") && !value.Is("string_literal") {
		proposals = append(proposals, s.Retype(declaration.Child("type"), got, want))
	}
	guess := func(format string) lang.Proposal {
		return s.Wrap(value, format, why).Despite(evidence.Invented, lang.Converts)
	}
	switch {
	case want == "char" && value.Is("string_literal") && len(value.Text()) == 3:
		return append(proposals, lang.Propose(why, s.Replace(value, "'%s'", value.Text()[1:2])).Because(lang.SameLiteral))
	case got == "String" && lang.Unquoted(value) != "":
		return append(proposals, lang.Propose(why, s.Replace(value, "%s", lang.Unquoted(value))).Because(lang.SameLiteral))
	case want == "String" && got == "StringBuilder":
		return append(proposals, s.Wrap(value, "%s.toString()", why).Because("The string has the builder's very characters."))
	case want == "String":
		return append(proposals, guess("String.valueOf(%s)"))
	case got == "String" && parsers[want] != "":
		return append(proposals, guess(parsers[want]+"(%s)"))
	case m[1] != "" || got == "Object":
		return append(proposals, guess("("+want+") %s"))
	}
	return proposals
}
