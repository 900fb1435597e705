package rust

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// For "mut", "&", "self" and most conversions, rustc has its own fixes.
var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "convert", Repair: castOperand, On: []diag.Kind{diag.Type},
			Doc: "Converts a number of the wrong type."},
	},
	Statement: "expression_statement",
	IfZero:    "if %s == 0 {\n    return 0;\n}",
}

// castOperand converts a number that meets one of another type.
func castOperand(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	at := s.Node()
	if m := s.Says("expected `([iuf]\\w+)`, found `([iuf]\\w+)`"); m != nil {
		for at.Parent != nil && at.Parent.Start == at.Start &&
			(!at.Named || at.Parent.Is("field_expression", "call_expression", "index_expression")) {
			at = at.Parent
		}
		return []lang.Proposal{cast(s, at, m[2], m[1])}
	}
	// The error is at the operator. rustc names the left type first only before "by".
	m := s.Says("cannot \\w+(?:-assign)? `(\\w+)` (by|to|from) `(\\w+)`")
	if m == nil || at.Sibling(-1) == nil || at.Sibling(1) == nil {
		return nil
	}
	left, right := m[3], m[1]
	if m[2] == "by" {
		left, right = right, left
	}
	return []lang.Proposal{cast(s, at.Sibling(1), right, left), cast(s, at.Sibling(-1), left, right)}
}

func cast(s *lang.ErrorSite, value *tree.Node, from, to string) lang.Proposal {
	text := s.Operand(value) + " as " + to
	if value.Parent.Is("binary_expression") {
		text = "(" + text + ")"
	}
	// Where the value is computed, the type in which that happens decides what a division or an overflow gives.
	computes := value.First("binary_expression") != nil || s.Error.Code == "E0308" && value.Field == "left"
	return lang.Propose(value.Text()+" is "+from+", and must be "+to+".", s.Replace(value, "%s", text)).
		Because(to+" holds the value as "+from+" does.").
		Unless(computes || !lang.Widens(from, to), evidence.Invented, lang.Converts)
}
