package template

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

// divisionByZero gives 0 where there is nothing to divide by. That is a guess at what is wanted.
func divisionByZero(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Says(`(?i)by zero|divisor of zero`) == nil {
		return nil
	}
	for _, division := range s.OnLine(s.Pack.Kinds.Binary...) {
		divisor := division.Child("right")
		if !divisor.Sibling(-1).Is("/", "//", "%") || divisor.Is(s.Pack.Kinds.Number...) {
			continue
		}
		var edit patch.Edit
		switch guard := s.Pack.Templates.IfZero; {
		case guard != "":
			edit = s.LineAbove(s.Statement(division), strings.Split(fmt.Sprintf(guard, divisor.Text()), "\n")...)
		case division.Parent.Is(slices.Concat(s.Pack.Kinds.Return, s.Pack.Kinds.Assignment, s.Pack.Kinds.Parens)...):
			edit = s.Replace(division, "%s if %s else 0", division.Text(), divisor.Text())
		default:
			edit = s.Replace(division, "(%s if %s else 0)", division.Text(), divisor.Text())
		}
		proposals = append(proposals, lang.Propose(divisor.Text()+" can be 0.", edit).
			Despite(evidence.Invented, "Nothing says that the result should then be 0."))
	}
	return proposals
}
