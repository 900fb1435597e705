package template

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/lang"
)

var conversions = []string{"String", "Number", "Boolean", "str", "int", "float", "list"}

// uncalledConversion converts a parameter that is given the conversion itself, as in "n = int".
func uncalledConversion(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Pack.Names.Dynamic || !s.Error.AtRunTime {
		return nil
	}
	for _, d := range reached(s) {
		for assignment := range d.node.All(s.Pack.Kinds.Assignment...) {
			left, right := assignment.Child("left"), assignment.Child("right")
			if slices.Contains(conversions, right.Text()) && len(d.Uses(left.Text(), d.node.Child("parameters"))) > 0 {
				proposals = append(proposals, lang.Propose(right.Text()+" must be called to convert "+left.Text()+".", d.After(right, "("+left.Text()+")")))
			}
		}
	}
	return proposals
}
