package names

import (
	"context"

	"github.com/darn/darn/internal/lang"
)

// dropUnused takes out an import that is not used, and blanks a variable of a
// loop. Any other unused variable is a sign of something missing, and is left.
func dropUnused(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	at := s.Node()
	for _, i := range s.Imports() {
		if i.Node.Contains(at) {
			return []lang.Proposal{lang.Propose("The import of "+i.String()+" is not used.", s.Remove(i.Node)).
				Because("The tool finds no use of what the import brings in.")}
		}
	}
	if blank := s.Pack.Names.Blank; blank != nil {
		return blank(ctx, s)
	}
	return nil
}
