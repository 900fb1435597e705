package spell

import "testing"

func TestEverydaySlipsAreNearest(t *testing.T) {
	for _, c := range [][3]string{{"Total", "total", "totals"}, {"pirce", "price", "pierces"}, {"cout", "count", "cost"}, {"valuue", "value", "values"}} {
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
