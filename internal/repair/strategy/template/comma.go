package template

import (
	"context"

	"github.com/darn/darn/internal/lang"
)

// lostComma parts two strings of a list that Python or C has silently joined.
func lostComma(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if !s.Error.AtRunTime {
		return nil
	}
	for _, d := range append(reached(s), definition{File: s.File}) {
		for joined := range d.Root.All("concatenated_string") {
			if joined.Parent.Is("list", "tuple", "set", "initializer_list") && len(joined.Parts()) == 2 && len(joined.Parent.Parts()) > 1 && !s.Pack.IsTest(d.Path) {
				proposals = append(proposals, lang.Propose("Two strings of a list have no comma between them.", d.After(joined.Part(0), ",")))
			}
		}
	}
	return proposals
}
