package recall

import (
	"testing"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/memory"
	"github.com/darn/darn/internal/repair/strategy"
)

func TestAPrecedentHadAWitnessAndTheSameSortOfError(t *testing.T) {
	crash := diag.Diagnostic{Kind: diag.Crash, Type: "TypeError", Message: "a is null"}
	wrong := diag.Diagnostic{Kind: diag.Assertion, Type: "AssertionError", Message: "1 != 2"}
	for _, c := range []struct {
		was, now diag.Diagnostic
		grade    evidence.Grade
		want     bool
	}{
		{crash, diag.Diagnostic{Kind: diag.Crash, Type: "TypeError", Message: "b is null"}, evidence.Likely, true},
		{crash, diag.Diagnostic{Kind: diag.Crash, Type: "RangeError", Message: "a is null"}, evidence.Likely, false},
		{crash, crash, evidence.Guess, false},
		{wrong, wrong, evidence.Likely, false},
	} {
		p := &strategy.Problem{Site: lang.Site{Project: source.Open(t.TempDir())}, Diagnostics: []diag.Diagnostic{c.now}}
		if got := isPrecedent(p, record.Fix{Failure: memory.Describe("", c.was), Confidence: c.grade}); got != c.want {
			t.Errorf("%s fix of %q for %q: got %t", c.grade, c.was.Message, c.now.Type, got)
		}
	}
}
