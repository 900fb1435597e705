package spell

import (
	"slices"
	"testing"

	"github.com/darn/darn/internal/base/evidence"
)

func TestEverydaySlipsAreNearest(t *testing.T) {
	for _, c := range [][3]string{
		{"Total", "total", "totals"}, {"pirce", "price", "pierces"}, {"cout", "count", "cost"}, {"valuue", "value", "values"},
	} {
		if Slips(c[0], c[1]) >= Slips(c[0], c[2]) {
			t.Errorf("%s is no nearer to %s than to %s", c[0], c[1], c[2])
		}
	}
	for _, c := range [][2]string{{"a", "b"}, {"min", "max"}, {"price", "price"}, {"width", "height"}} {
		if Near(c[0], c[1]) {
			t.Errorf("%s is near %s", c[0], c[1])
		}
	}
}

func TestASlipHasOneNearestNeighbour(t *testing.T) {
	typo := func(typed, meant string) evidence.Evidence { return Typo(typed, meant, nil) }
	if got := Neighbours("totl", []string{"totals", "total", "total", "sum"}, typo); len(got) != 2 ||
		got[0].Name != "total" || got[0].Grade() != evidence.Likely || !got[1].Has(evidence.Rival) {
		t.Errorf("got %+v", got)
	}
	for _, n := range Neighbours("resuls", []string{"result", "results"}, typo) {
		if !n.Has(evidence.Rival) {
			t.Errorf("got %+v", n)
		}
	}
}

func TestTheIndexFindsNamesOneSlipAway(t *testing.T) {
	x := Index{}
	x.Add("max_size", "min_size")
	for _, typed := range []string{"maxSize", "mx_size", "max_ssize", "max_szie", "max_sixe"} {
		if got := x.Near(typed); !slices.Equal(slices.Compact(got), []string{"max_size"}) {
			t.Errorf("%s: got %q", typed, got)
		}
	}
}
