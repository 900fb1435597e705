package cfamily

import (
	"context"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolchainPart = lang.Toolchain{Suggest: suggest}

var (
	wholeStatement = regexp.MustCompile(`[=(]|\+\+|--|\w\s+[*\w]|\b(break|continue|return)\b`)
	header         = regexp.MustCompile(`^\s*(if|for|else|switch)\b.*\)\s*$`)
)

// suggest returns the edit that the compiler printed with the error. It has no
// grade, so it counts as safe unless it guesses at a name or at a bracket's place.
func suggest(_ context.Context, s *lang.ErrorSite, safe bool) []lang.Proposal {
	var edits patch.Patch
	for _, e := range s.Error.Suggested {
		src := s.Project.Read(e.From.File)
		start, end := source.Offset(src, e.From.Line, e.From.Column), source.Offset(src, e.To.Line, e.To.Column)
		edits = append(edits, patch.Edit{File: e.From.File, Start: start, End: end, Text: e.Text})
	}
	if edits == nil {
		return nil
	}
	text := strings.TrimSpace(edits[0].Text)
	// Where the next statement follows on the line, a comma may as well be lost.
	start, end := source.LineAt(s.Src, min(edits[0].Start, len(s.Src)))
	line := string(s.Src[start:end])
	balanced := strings.Count(line, "(") == strings.Count(line, ")") &&
		strings.Count(string(s.Src), "{") == strings.Count(string(s.Src), "}")
	endsLine := text == ";" && strings.Trim(string(s.Src[min(edits[0].End, end):end]), " \t}") == "" &&
		wholeStatement.MatchString(line) && !header.MatchString(line) && balanced
	if safe != (endsLine || s.Error.Kind == diag.Type || strings.HasPrefix(text, "#include")) {
		return nil
	}
	// It offers any name of its library that is at all alike.
	if len(s.Error.Hints) > 0 && s.Error.Name != "" {
		return nil
	}
	return []lang.Proposal{lang.Suggested("The compiler", "`"+text+"`", safe, edits...)}
}
