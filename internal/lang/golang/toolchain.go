package golang

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/lang"
)

var toolchainPart = lang.Toolchain{Suggest: suggest}

// A finding is one of go vet's, in JSON.
type finding struct {
	Message string
	Fixes   []struct {
		Message string
		Edits   []struct {
			Filename, New string
			Start, End    int
		}
	} `json:"suggested_fixes"`
}

// suggest asks go vet, whose errors look like the compiler's. So it is asked
// early only if the command names it.
func suggest(ctx context.Context, s *lang.ErrorSite, safe bool) (proposals []lang.Proposal) {
	if s.Error.Kind != diag.Type || safe != strings.Contains(s.Command, "vet") {
		return nil
	}
	answer, _ := s.Ask(ctx, lang.ToolCall{Argv: []string{"go", "vet", "-json", "."}, Dir: path.Dir(s.Path)}) // no answer, no suggestion
	_, text, _ := bytes.Cut(slices.Concat(answer.Stdout, answer.Stderr), []byte("{"))
	var packages map[string]map[string][]finding
	if json.NewDecoder(strings.NewReader("{"+string(text))).Decode(&packages) != nil {
		return nil
	}
	for _, analyzers := range packages {
		for _, f := range slices.Concat(slices.Collect(maps.Values(analyzers))...) {
			for _, fix := range f.Fixes {
				p := lang.Suggested("go vet", fix.Message, true)
				for _, e := range fix.Edits {
					file, _ := s.Project.Resolve(".", e.Filename)
					p.Patch = append(p.Patch, patch.Edit{File: file, Start: e.Start, End: e.End, Text: e.New})
				}
				if f.Message == s.Error.Message {
					if len(f.Fixes) > 1 {
						p.Evidence = p.But(evidence.Rival, "go vet offers more than one fix.")
					}
					proposals = append(proposals, p)
				}
			}
		}
	}
	return proposals
}
