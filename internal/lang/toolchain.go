package lang

import (
	"context"
	"slices"
)

// Toolchain is how a language's tools are asked for their own fixes.
type Toolchain struct {
	// Suggest returns the fixes for an error that the tool calls safe, or else
	// the others. It may be nil.
	Suggest func(ctx context.Context, s *ErrorSite, safe bool) []Proposal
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
