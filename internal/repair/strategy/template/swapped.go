package template

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

// swappedArguments exchanges an argument of the wrong type with its neighbour.
func swappedArguments(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Kind != diag.Type || s.Says(`(?i)argument|incompatible types`) == nil || s.Says(`(?i)too (many|few)|not enough|Expected \d|differ in length`) != nil {
		return nil
	}
	calls := s.OnLine(s.Pack.Kinds.Call...)
	for _, call := range calls[:min(len(calls), 2)] {
		args := call.Child("arguments").Parts()
		for i := 1; i < len(args) && i < 4; i++ {
			a, b := args[i-1], args[i]
			proposals = append(proposals, lang.Propose("Two arguments have changed places.", s.Replace(a, "%s", b.Text()), s.Replace(b, "%s", a.Text())))
		}
	}
	return proposals
}
