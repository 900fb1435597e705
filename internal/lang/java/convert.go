package java

import (
	"context"

	"github.com/darn/darn/internal/lang"
)

var parsers = map[string]string{"int": "Integer.parseInt", "Integer": "Integer.parseInt", "long": "Long.parseLong", "double": "Double.parseDouble", "boolean": "Boolean.parseBoolean"}

// convert mends a value of the wrong type, or else the type that its variable is declared with.
func convert(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	m := s.Says(`incompatible types: (?:possible lossy conversion from (\w+) to (\w+)|(?:java\.lang\.)?(\S+) cannot be converted to (?:java\.lang\.)?(\S+))`)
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
		proposals = append(proposals, lang.Propose("The value is "+got+", and its variable is declared "+want+".", s.Replace(declaration.Child("type"), "%s", got)))
	}
	switch {
	case lang.Unquoted(value) != "":
		proposals = append(proposals, lang.Propose(why, s.Replace(value, "%s", lang.Unquoted(value))))
	case want == "char" && value.Is("string_literal") && len(value.Text()) == 3:
		proposals = append(proposals, lang.Propose(why, s.Replace(value, "'%s'", value.Text()[1:2])))
	case want == "String" && got == "StringBuilder":
		proposals = append(proposals, s.Wrap(value, "%s.toString()", why))
	case want == "String":
		proposals = append(proposals, s.Wrap(value, "String.valueOf(%s)", why))
	case got == "String" && parsers[want] != "":
		proposals = append(proposals, s.Wrap(value, parsers[want]+"(%s)", why))
	case m[1] != "" || got == "Object":
		format := map[bool]string{true: ") (%s)", false: ") %s"}[value.Is("binary_expression", "ternary_expression")]
		proposals = append(proposals, lang.Guess(why, s.Replace(value, "("+want+format, value.Text())))
	}
	return proposals
}
