package typescript

import (
	"bytes"
	"context"
	"encoding/json"
	"path"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolchainPart = lang.Toolchain{Suggest: suggest}

// A fix is ESLint's: its range counts UTF-16 units, from after any BOM.
type fix struct {
	Range [2]int
	Text  string
}

func (f fix) edit(file *lang.File) patch.Edit {
	offset := func(units int) int {
		at := len(file.Src) - len(bytes.TrimPrefix(file.Src, []byte(source.BOM)))
		for units > 0 && at < len(file.Src) {
			r, size := utf8.DecodeRune(file.Src[at:])
			at, units = at+size, units-utf16.RuneLen(r)
		}
		return at
	}
	return patch.Edit{File: file.Path, Start: offset(f.Range[0]), End: offset(f.Range[1]), Text: f.Text}
}

// suggest asks ESLint for its fixes of one rule in one file.
func suggest(ctx context.Context, s *lang.ErrorSite, safe bool) (proposals []lang.Proposal) {
	if s.Error.Tool != "eslint" || s.Error.Code == "" {
		return nil
	}
	var files []struct {
		Messages []struct {
			RuleID      string
			Line        int
			Fix         *fix
			Suggestions []struct {
				Desc string
				Fix  fix
			}
		}
	}
	argv := []string{"npx", "--no-install", "eslint", "--format=json", path.Join(s.Project.Root(), s.Path)}
	answer, err := s.Ask(ctx, lang.ToolCall{Argv: argv, Dir: s.Project.Above(s.Path, "package.json")})
	if err != nil || json.Unmarshal(answer.Stdout, &files) != nil || len(files) != 1 {
		return nil
	}
	var fixes []lang.Proposal
	for _, m := range files[0].Messages {
		if m.RuleID == s.Error.Code && m.Fix != nil && safe {
			fixes = append(fixes, lang.Suggested("ESLint", "its fix for "+m.RuleID, true, m.Fix.edit(s.File)))
		}
		for _, suggestion := range m.Suggestions {
			if m.RuleID == s.Error.Code && m.Line == s.Error.Line && !safe {
				proposals = append(proposals, lang.Suggested("ESLint", suggestion.Desc, false, suggestion.Fix.edit(s.File)))
			}
		}
	}
	return append(s.Merge(fixes), proposals...)
}
