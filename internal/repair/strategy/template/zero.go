package template

import (
	"context"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/lang"
)

// divisionByZero gives 0 where there is nothing to divide by. That is a guess at what is wanted.
func divisionByZero(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Error.AtRunTime || s.Says(`(?i)by zero|divisor of zero`) == nil {
		return nil
	}
	for _, division := range s.OnLine(s.Pack.Kinds.Binary...) {
		divisor := division.Child("right")
		if !divisor.Sibling(-1).Is("/", "//", "%") || divisor.Is(s.Pack.Kinds.Number...) {
			continue
		}
		why := divisor.Text() + " can be 0; 0 is a guess for the result then."
		if guard := s.Pack.Templates.IfZero; guard != "" {
			lines := strings.Split(fmt.Sprintf(guard, divisor.Text()), "\n")
			proposals = append(proposals, lang.Guess(why, s.LineAbove(s.Statement(division), lines...)))
			continue
		}
		format := "%s if %s else 0"
		if !division.Parent.Is("return_statement", "assignment") {
			format = "(" + format + ")"
		}
		proposals = append(proposals, lang.Guess(why, s.Replace(division, format, division.Text(), divisor.Text())))
	}
	return proposals
}
