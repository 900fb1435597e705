package typescript

import (
	"context"
	"regexp"

	"github.com/darn/darn/internal/lang"
)

var templatesPart = lang.Templates{
	Rules: []lang.Rule{
		{Name: "newer-edition", Repair: newerEdition, Doc: "Raises `target` or `lib` in `tsconfig.json`."},
		{Name: "missing-new", Repair: missingNew, Doc: "Constructs a class that is called."},
		{Name: "called-or-not", Repair: calledOrNot, Doc: "Adds or drops the brackets of a call."},
		{Name: "type-only-import", Repair: typeOnlyImport, Doc: "Marks an imported type with `type`."},
		{Name: "convert", Repair: convert, Doc: "Converts a value of the wrong type, or corrects its annotation."},
		{Name: "first-entry", Repair: firstEntry, Doc: "Starts a list that is pushed to before it exists."},
		{Name: "null-access", Repair: optionalAccess, Doc: "Reads through a value that may be absent."},
	},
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
