package toolchain

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	// evades matches the fixes that silence an error or put a placeholder for what is missing.
	evades     = regexp.MustCompile(`(?i)\b(ignore|disable|suppress|noqa|declare|implement|add missing|add all missing|install)\b`)
	addsImport = regexp.MustCompile(`(?i)^(add |update )?(import|#?include)\b`)
	saysLittle = regexp.MustCompile(`\b(any|never|unknown)\b|: *\{\}`)
)

// quickFixes returns what the language's checker offers for an error, as it would in an editor.
func quickFixes(ctx context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	if s.Error.Kind != diag.Undefined && (s.Error.AtRunTime ||
		!slices.Contains([]diag.Kind{diag.Member, diag.Export, diag.Type}, s.Error.Kind)) {
		return nil
	}
	var sources []lang.Source
	for _, fix := range s.Check(ctx, lang.Fixes).Fixes {
		edits := fix.Patch(s.Project)
		switch safe := slices.Contains(s.Pack.Checker.Safe, fix.Name); {
		case len(edits) == 1 && addsImport.MatchString(fix.Title) && s.Error.Name != "":
			sources = append(sources, lang.Source{Module: fix.Title, Edit: edits[0], Doubt: s.VariableDoubt()})
		case len(edits) > 0 && (safe || !evades.MatchString(fix.Title)):
			p := lang.Suggested("The type checker", fix.Title, safe, edits...)
			vague := slices.ContainsFunc(fix.Edits, func(e lang.Span) bool { return saysLittle.MatchString(e.Text) })
			proposals = append(proposals, p.Unless(safe && vague, evidence.Invented, "The type that it writes checks nothing."))
		}
	}
	imports := s.ImportFrom(sources)
	for i := range imports {
		imports[i].Why = "The type checker offers an import of " + s.Error.Name + "."
	}
	return append(imports, proposals...)
}
