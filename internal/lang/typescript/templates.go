package typescript

import (
	"context"
	"regexp"

	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Repairs:  []lang.Repair{newerEdition, missingNew, calledOrNot, typeOnlyImport, convert, firstEntry, optionalAccess},
	Self:     "this.",
	Async:    true,
	Constant: regexp.MustCompile(`Assignment to constant|because it is a constant|' is constant`),
	Variable: map[string]string{"const": "let "},
}

// typeOnlyImport marks an imported type, as verbatimModuleSyntax wants.
func typeOnlyImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if specifier := s.Node().Enclosing("import_specifier", "export_specifier"); specifier != nil && (s.Error.Code == "TS1484" || s.Error.Code == "TS1205") {
		return []lang.Proposal{lang.Propose(specifier.Text()+" is only a type.", s.Before(specifier, "type "))}
	}
	return nil
}
