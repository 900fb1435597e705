package template

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/lang"
)

// missingSelf qualifies a name that is unknown in a method and is a member of its class.
func missingSelf(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	use, receiver := s.Named(), s.Pack.Templates.Receiver
	if use == nil || receiver == nil {
		return nil
	}
	self := receiver(s.File, use)
	member := self + "." + use.Text()
	// In "self.name = name", the member is what should get the value.
	if self == "" || use.Enclosing(s.Pack.Kinds.Assignment...).Child("left").Text() == member && use.Field == "right" {
		return nil
	}
	method := definition{s.File, s.Function(use)}
	unread := slices.ContainsFunc(method.parameters(), func(p lang.Declaration) bool {
		return len(s.Uses(p.Name.Text(), method.node)) == 1 && !strings.HasPrefix(p.Name.Text(), "_")
	})
	return []lang.Proposal{lang.Propose(use.Text()+" is a member, so it needs `"+self+".`.", s.Before(use, self+".")).
		Because("The only "+use.Text()+" that the method can reach is "+member+".").
		Unless(unread, evidence.Rival, "The method has a parameter that it never reads, which may be what is meant.")}
}
