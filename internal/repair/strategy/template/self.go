package template

import (
	"context"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
)

// missingSelf qualifies a name that is unknown in a method and is a member of its class.
func missingSelf(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	use, self := s.Named(), s.Pack.Templates.Self
	class := use.Enclosing(s.Pack.Kinds.Class...)
	if receiver := use.Enclosing("method_declaration").Child("receiver").First("identifier"); receiver != nil {
		self, class = receiver.Text()+".", s.Root
	}
	if s.Error.Kind != diag.Undefined || self == "" || class == nil || s.Function(use) == nil {
		return nil
	}
	for _, n := range s.Uses(use.Text(), class) {
		if n.Sibling(-2).Text()+"." == self || n.Field == "name" && n != use || n.Field == "property" {
			return []lang.Proposal{lang.Propose(use.Text()+" is a member, so it needs `"+self+"`.", s.Before(use, self))}
		}
	}
	return nil
}
