package app

import (
	"slices"
	"strings"
	"testing"
)

func TestNotesBlockNothingAndComeWithTheirCures(t *testing.T) {
	note := Reason{Code: "new_value", File: "a.go", Line: 3, Message: "It was 1 and is 2.", Cure: "Check that 2 is meant."}
	const want = "note: a.go:3: It was 1 and is 2. [new_value]\n    Check that 2 is meant."
	if r := new(turn).reply(&Verdict{Verdict: "PASS", Notes: []Reason{note}}, "k"); r.Refusal != "" || !strings.Contains(r.Remark, want) {
		t.Errorf("got %+v", r)
	}
	if r := new(turn).reply(&Verdict{Verdict: "FAIL", Reasons: []Reason{{}}, Notes: []Reason{note}}, "k"); !strings.Contains(r.Refusal, want) {
		t.Errorf("got %+v", r)
	}
}

func TestALongRefusalFitsAndSaysWhatIsLeftOut(t *testing.T) {
	reasons := slices.Repeat([]Reason{{Message: strings.Repeat("x", 50_000)}}, 10)
	r := new(turn).reply(&Verdict{Verdict: "FAIL", Reasons: reasons}, "k")
	if len(r.Refusal) > 10_000 || !strings.Contains(r.Refusal, "And 7 more.") {
		t.Errorf("got %d bytes, ending in %s", len(r.Refusal), r.Refusal[len(r.Refusal)-200:])
	}
}
