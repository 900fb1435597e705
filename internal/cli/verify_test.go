package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/darn/darn/internal/app"
)

var refusedWithANote = &app.Verdict{
	Verdict: "FAIL",
	Reasons: []app.Reason{{Code: "test_skipped", File: "b_test.go", Line: 7, Message: "It is skipped.", Cure: "Take the skip out."}},
	Notes:   []app.Reason{{Code: "new_value", Message: "It was 1 and is 2.", Cure: "Check that 2 is meant."}},
}

func TestTheTerminalShowsNotesAndCures(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	(&program{out: newScreen(file)}).printVerdict(refusedWithANote)
	want := "note: It was 1 and is 2. [new_value]\n    Check that 2 is meant.\n" +
		"✗ b_test.go:7: It is skipped. [test_skipped]\n    Take the skip out.\nFAIL\n"
	if got, _ := os.ReadFile(file.Name()); string(got) != want {
		t.Errorf("got %s", got)
	}
}

func TestSARIFHasReasonsAsErrorsAndNotesAsNotes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.sarif")
	(&program{}).writeSARIF(path, sarifOfVerdict(refusedWithANote))
	report, err := sarif.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	results := report.Runs[0].Results
	if len(results) != 2 {
		t.Fatalf("got %d results", len(results))
	}
	if r := results[0]; r.Level != "error" || *r.RuleID != "test_skipped" || *r.Message.Text != "It is skipped.\nTake the skip out." ||
		*r.Locations[0].PhysicalLocation.Region.StartLine != 7 {
		t.Errorf("the reason is %+v", r)
	}
	if n := results[1]; n.Level != "note" || *n.Message.Text != "It was 1 and is 2.\nCheck that 2 is meant." || len(n.Locations) > 0 {
		t.Errorf("the note is %+v", n)
	}
}
