package spell

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/darn/darn/internal/base/evidence"
)

// maxNeighbours is how many neighbours of one name are judged.
const maxNeighbours = 6

// A Neighbour is a known name that is near an unknown one, with the evidence that it was meant.
type Neighbour struct {
	Name string
	evidence.Evidence
}

// Neighbours returns the known names that are near an unknown one, the nearest first, each as typo judges it. A slip
// has one near neighbour, so a name gets the objection Rival unless it is nearer than all the others.
func Neighbours(typed string, known []string, typo func(typed, meant string) evidence.Evidence) (found []Neighbour) {
	costs := map[string]float64{}
	for _, name := range known {
		if Near(typed, name) {
			costs[name] = 10*float64(Distance(typed, name)) + Slips(typed, name)
		}
	}
	near := slices.SortedFunc(maps.Keys(costs), func(a, b string) int { return cmp.Or(cmp.Compare(costs[a], costs[b]), cmp.Compare(a, b)) })
	for i, name := range near[:min(len(near), maxNeighbours)] {
		n := Neighbour{name, typo(typed, name)}
		if i > 0 {
			n.Evidence = Ambiguous(n.Evidence, typed, near[0])
		} else if len(near) > 1 && Distance(typed, near[1]) == Distance(typed, name) {
			n.Evidence = Ambiguous(n.Evidence, typed, near[1])
		}
		found = append(found, n)
	}
	return found
}

// Ambiguous adds the objection that a name has another neighbour, which is no further from it.
func Ambiguous(e evidence.Evidence, typed, other string) evidence.Evidence {
	return e.But(evidence.Rival, "%s may as well be a slip for %s.", typed, other)
}

// Distance counts the letters in which two names differ, apart from case and underscores. A swap counts as one.
func Distance(a, b string) int { return edlib.OSADamerauLevenshteinDistance(folded(a), folded(b)) }

func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// An Index finds the names at a Distance of at most 1 from another, in a time that does not grow with their number.
type Index map[string][]string

// Add puts names into the index.
func (x Index) Add(names ...string) {
	for _, name := range names {
		if key := folded(name); !slices.Contains(x[key], name) {
			x[key] = append(x[key], name)
		}
	}
}

// Near returns the other names that are near one. A name may come twice.
func (x Index) Near(typed string) []string {
	found := slices.Clone(x[folded(typed)])
	for other := range oneSlip(folded(typed)) {
		found = append(found, x[string(other)]...)
	}
	return slices.DeleteFunc(found, func(name string) bool { return name == typed })
}

// oneSlip yields what a word becomes with one letter lost, added or wrong, or two swapped. It reuses the bytes.
func oneSlip(word string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var out []byte
		for i := range len(word) + 1 {
			try := func(skip int, letters ...byte) bool {
				if i+skip > len(word) {
					return true
				}
				out = append(append(append(out[:0], word[:i]...), letters...), word[i+skip:]...)
				return yield(out)
			}
			if !try(1) || i+1 < len(word) && !try(2, word[i+1], word[i]) {
				return
			}
			for c := byte('a'); c <= 'z'; c++ {
				if !try(0, c) || !try(1, c) {
					return
				}
			}
		}
	}
}
