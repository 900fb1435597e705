package patch

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestLineEditsMakeTheChange(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a\n", "b\n", "c\n", "\n"}), 1, 9)
	rapid.Check(t, func(t *rapid.T) {
		lines, want := text.Draw(t, "old"), strings.Join(text.Draw(t, "new"), "")
		edits := Change{Old: []byte(strings.Join(lines, "")), New: []byte(want)}.LineEdits()
		for i, e := range slices.Backward(edits) {
			if e.Text == "" || e.First > e.Last || i > 0 && edits[i-1].Last >= e.First {
				t.Fatalf("%+v", edits)
			}
			lines = slices.Replace(lines, e.First-1, e.Last, e.Text)
		}
		if got := strings.Join(lines, ""); got != want {
			t.Fatalf("%+v make %q", edits, got)
		}
	})
}
