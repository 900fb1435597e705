package lang

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
)

// Toolchain is how a language's tools are asked for their own fixes.
type Toolchain struct {
	// Suggest returns the fixes for an error that the tool calls safe, or else
	// the others. It may be nil.
	Suggest func(ctx context.Context, s *ErrorSite, safe bool) []Proposal
}

// Suggested makes the Proposal of a tool's own fix. safe is the tool's word on whether it may be applied unseen.
func Suggested(tool, what string, safe bool, edits ...patch.Edit) Proposal {
	p := Proposal{Patch: edits, Why: tool + " suggests: " + strings.TrimRight(what, ".:") + "."}
	if safe {
		p.Evidence = evidence.For(evidence.Compiler, "%s offers this very edit as the fix.", tool)
	} else {
		p.Evidence = evidence.Against(evidence.Unsafe,
			"%s does not apply this edit by itself, since it may change what the code means.", tool)
	}
	return p
}

// Merge makes one proposal of a file's fixes, less those that overlap an earlier one.
func (f *File) Merge(fixes []Proposal) []Proposal {
	if len(fixes) == 0 {
		return nil
	}
	merged := fixes[0]
	for _, fix := range fixes[1:] {
		both := slices.Concat(merged.Patch, fix.Patch)
		if _, err := both.Apply(f.Path, f.Src); err == nil && len(fix.Patch) > 0 && !slices.Contains(merged.Patch, fix.Patch[0]) {
			merged.Patch = both
		}
	}
	return []Proposal{merged}
}
