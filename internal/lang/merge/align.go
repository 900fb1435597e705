package merge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// An alignment tells one side's list in terms of the base's.
type alignment struct {
	kept  []item   // what each of the base's items has become; the Node is nil for one that is gone
	added [][]item // what is new before each, and at the end
}

// align pairs items by name, or else by text. Between two such pairs, those of
// one kind are the same item changed, if the side has as many as the base.
func (m merger) align(base, side list) alignment {
	keys := func(l list) string {
		var text strings.Builder
		for _, it := range l.items {
			text.WriteString(strings.ReplaceAll(cmp.Or(m.name(it.Node), it.Text()), "\n", "\x00") + "\n")
		}
		return text.String()
	}
	a := alignment{kept: make([]item, len(base.items)), added: make([][]item, len(base.items)+1)}
	old, i, rest := keys(base), 0, side.items
	for _, e := range append(udiff.Lines(old, keys(side)), udiff.Edit{Start: len(old), End: len(old)}) {
		for start := strings.Count(old[:e.Start], "\n"); i < start; i++ {
			a.kept[i], rest = rest[0], rest[1:]
		}
		gone, fresh := base.items[i:i+strings.Count(old[e.Start:e.End], "\n")], rest[:strings.Count(e.New, "\n")]
		if slices.EqualFunc(gone, fresh, func(a, b item) bool { return a.Kind == b.Kind }) {
			copy(a.kept[i:], fresh)
		} else {
			a.added[i] = append(a.added[i], fresh...)
		}
		i, rest = i+len(gone), rest[len(fresh):]
	}
	return a
}
