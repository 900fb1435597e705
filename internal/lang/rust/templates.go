package rust

import (
	"context"

	"github.com/darn/darn/internal/lang"
)

// For "mut", "&", "self" and most conversions, rustc has its own fixes.
var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "convert", Repair: castOperand, Doc: "Converts a number of the wrong type."},
	},
	IfZero: "if %s == 0 {\n    return 0;\n}",
}

// castOperand converts an integer that meets a float, or a number of another width.
func castOperand(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	m := s.Says("cannot \\w+(?:-assign)? `(\\w+)` (?:by|to|from) `(\\w+)`|expected `([iuf]\\w+)`, found `([iuf]\\w+)`")
	if m == nil {
		return nil
	}
	to := m[1] + m[3]
	if m[2] != "" && m[2][0] == 'f' {
		to = m[2]
	}
	why := "Numbers of two types meet, so one is converted to " + to + "."
	value := s.Node()
	if m[1] != "" { // the error is at the operator
		return []lang.Proposal{s.Wrap(value.Sibling(1), "(%s as "+to+")", why), s.Wrap(value.Sibling(-1), "(%s as "+to+")", why)}
	}
	for value.Parent != nil && value.Parent.Start == value.Start && value.Parent.Is("field_expression", "call_expression", "index_expression") {
		value = value.Parent
	}
	return []lang.Proposal{s.Wrap(value, "%s as "+to, why)}
}
