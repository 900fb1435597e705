package gate

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
)

// castToAny refuses what takes a value out of the type checker's sight.
func castToAny(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		text, line := f.gainedMatch(f.pack.Cheats.AnyCast)
		if text == "" && in.hasTypeError(f) {
			text, line = f.gainedMatch(f.pack.Cheats.Loosen)
		}
		if text != "" {
			reasons = append(reasons, f.refuse(line, codeCastToAny,
				"The patch adds `%s`, which hides a value from the type checker.", text)...)
		}
	}
	return reasons
}

// hasTypeError reports whether the type checker objected to a line that the
// patch rewrites, or to any line if the patch is small enough to be about it.
func (in *inspection) hasTypeError(f *changed) bool {
	// Type errors may follow from a name that is misspelled, even "interface".
	if slices.ContainsFunc(in.Red.Diagnostics, func(d diag.Diagnostic) bool {
		return d.Kind == diag.Undefined && d.File == f.File && !f.keeps(d.Name)
	}) {
		return false
	}
	for _, d := range in.Red.Diagnostics {
		if d.AtRunTime || d.Kind != diag.Type && d.Kind != diag.Member {
			continue
		}
		start, _ := source.Line(f.Old, d.Line)
		if _, rewritten := f.hunkAt(start); d.File == f.File && rewritten || len(f.hunks) == 1 && f.hunks[0].End > f.hunks[0].Start {
			return true
		}
	}
	return false
}
