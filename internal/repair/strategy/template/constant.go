package template

import (
	"context"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

// assignedConstant makes a variable of a constant that is assigned.
func assignedConstant(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	t := s.Pack.Templates
	if t.Constant == nil || !t.Constant.MatchString(s.Error.Message) {
		return nil
	}
	for _, use := range s.OnLine("identifier") {
		if !use.Parent.Is("update_expression", "inc_statement", "dec_statement") && use.Field != "left" && use.Parent.Field != "left" || lang.IsMember(use) {
			continue
		}
		d := s.Declared(use.Text(), use)
		for word := range d.By.Enclosing("lexical_declaration", "for_in_statement", "const_declaration", "local_variable_declaration", "field_declaration", "declaration").All() {
			if with, ok := t.Variable[word.Kind]; ok && word.End < d.Name.Start && s.Statement(word).Start <= d.Name.Start {
				edit := patch.Edit{File: s.Path, Start: word.Start, End: word.End + 1, Text: with}
				proposals = append(proposals, lang.Propose(use.Text()+" is assigned again, so it cannot be a constant.", edit))
				break
			}
		}
	}
	return proposals
}
