package strategy

import (
	"context"
	"iter"
	"slices"
	"testing"
)

func TestARuleThatIsOffHasNoPartInAnyCandidate(t *testing.T) {
	s := Strategy{Propose: func(context.Context, *Problem) iter.Seq[Candidate] {
		return slices.Values([]Candidate{{Rule: "off"}, {Rule: "on"}, Pause, {Rule: "on+off"}, {Rule: "off-by-one"}})
	}}
	var got []string
	for c := range s.Without([]string{"off"}).Propose(t.Context(), nil) {
		got = append(got, c.Rule)
	}
	if want := []string{"on", "", "off-by-one"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
