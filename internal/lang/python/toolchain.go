package python

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolchainPart = lang.Toolchain{Suggest: suggest}

// A position is ruff's: its column counts characters.
type position struct{ Row, Column int }

func (p position) offset(src []byte) int {
	start, end := source.Line(src, p.Row)
	line := []rune(string(src[start:end]))
	return min(start+len(string(line[:min(max(p.Column-1, 0), len(line))])), end)
}

// suggest asks ruff for its fixes of one rule in one file.
func suggest(ctx context.Context, s *lang.ErrorSite, safe bool) []lang.Proposal {
	if s.Error.Tool != "ruff" {
		return nil
	}
	var findings []struct {
		Fix struct {
			Applicability, Message string
			Edits                  []struct {
				Content string
				From    position `json:"location"`
				To      position `json:"end_location"`
			}
		}
	}
	argv := []string{tool(s.Site, "ruff"), "check", "--no-fix", "--output-format=json", "--select=" + s.Error.Code, "--", s.Path}
	if strings.Contains(s.Error.Code, "-") {
		argv = slices.Insert(argv, 2, "--preview") // only there do rules go by their names
	}
	answer, err := s.Ask(ctx, lang.ToolCall{Dir: ".", Argv: argv})
	if err != nil || json.Unmarshal(answer.Stdout, &findings) != nil {
		return nil
	}
	var fixes []lang.Proposal
	for _, f := range findings {
		if f.Fix.Applicability == map[bool]string{true: "safe", false: "unsafe"}[safe] {
			fix := lang.Suggested("ruff", f.Fix.Message, safe)
			for _, e := range f.Fix.Edits {
				fix.Patch = append(fix.Patch, patch.Edit{File: s.Path, Start: e.From.offset(s.Src),
					End: e.To.offset(s.Src), Text: e.Content})
			}
			fixes = append(fixes, fix)
		}
	}
	return s.Merge(fixes)
}
