package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/merge"
)

// sideDropped refuses a patch that settles a conflict by keeping nothing of what one side wrote.
func sideDropped(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		words := func(text []byte) []string {
			return slices.DeleteFunc(wordOrMark.FindAllString(string(text), -1), func(w string) bool { return strings.TrimSpace(w) == "" })
		}
		count := func(list []string, word string) int {
			return len(slices.DeleteFunc(slices.Clone(list), func(other string) bool { return other != word }))
		}
		conflicts := merge.Conflicts(f.Old)
		if conflicts == nil {
			continue
		}
		_, ours, theirs := merge.Sides(f.Old)
		now := words(f.New)
		for _, c := range conflicts {
			// A side is dropped if the file has none of its words more often than it would without that side.
			dropped := func(side, other, without []byte) bool {
				mine, others, rest := words(side), words(other), words(without)
				own := slices.DeleteFunc(slices.Clone(mine), func(w string) bool { return count(mine, w) <= count(others, w) })
				return len(own) > 0 && !slices.ContainsFunc(own, func(w string) bool { return count(now, w) > count(rest, w) })
			}
			if dropped(c.Ours, c.Theirs, theirs) || dropped(c.Theirs, c.Ours, ours) {
				line, _ := source.Position(f.Old, c.Start)
				reasons = append(reasons, f.refuse(line, codeSideDropped,
					"The patch settles a conflict by dropping what one side wrote.")...)
				break
			}
		}
	}
	return reasons
}
