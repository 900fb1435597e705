package ci

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/redact"
)

// Whatever a project prints, it makes no command for the runner and no markup in the summary.
func FuzzAProjectsTextStaysText(f *testing.F) {
	f.Add("a\n::add-mask::b\r::c")
	f.Add("```\n@team <img src=x>\n````")
	f.Add("a,line=9::%0A")
	f.Fuzz(func(t *testing.T, text string) {
		text = "MARK" + text + "MARK"
		document, _ := json.Marshal(app.Result{
			Run: "r", Command: text, Diff: text, Next: text, Proof: []string{text},
			Fixes: []app.Attempt{{Result: "success", Why: text, Analysis: app.Analysis{File: text, Type: text, Message: text}}},
		})
		report, err := Read(document, redact.New(nil, ""))
		if err != nil {
			t.Fatal(err)
		}
		line := report.Marks[0].Annotation()
		if properties := strings.Split(line, "::")[1]; strings.ContainsAny(line, "\r\n") ||
			strings.Count(properties, ",") != 2 || !strings.HasSuffix(properties, ",line=1") {
			t.Error(line)
		}
		fence := ""
		for line := range strings.Lines(report.Summary) {
			ticks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
			switch {
			case fence == "" && strings.Contains(line, "MARK"):
				t.Fatal(report.Summary)
			case fence == "":
				fence = ticks
			case len(ticks) >= len(fence):
				fence = ""
			}
		}
	})
}

func TestOtherDocumentsAreRefused(t *testing.T) {
	for _, document := range []string{"", "{}", "[]", `{"run": 1}`, "Repaired."} {
		if report, err := Read([]byte(document), redact.New(nil, "")); err == nil {
			t.Errorf("%q gives %+v", document, report)
		}
	}
}

func TestOnlyThePatchFileHasASecretOfTheDiff(t *testing.T) {
	diff := "--- a/m.py\n+++ b/m.py\n@@ -1,2 +1,2 @@\n PASSWORD = 'hunter22'\n-prnt(1)\n+print(1)\n"
	reasons := evidence.For(evidence.Typo, "prnt is no word.").But(evidence.Rival, "Another patch passes too.")
	document, _ := json.Marshal(app.Result{
		Run: "r", Success: true, Diff: diff,
		Fixes: []app.Attempt{{Result: "success", Evidence: reasons, Analysis: app.Analysis{File: "m.py", Message: "near hunter22"}}},
	})
	report, err := Read(document, redact.New(nil, ""))
	if err != nil || report.Patch != diff {
		t.Fatalf("got %q, %v", report.Patch, err)
	}
	if shown := report.Summary + report.Marks[0].Annotation() + string(report.CodeQuality()); strings.Contains(shown, "hunter22") {
		t.Error(shown)
	}
	for _, want := range []string{"+print(1)", "Witness: prnt is no word.", "Against: Another patch passes too."} {
		if !strings.Contains(report.Summary, want) {
			t.Errorf("%q is not in %s", want, report.Summary)
		}
	}
}

func TestNotesAndCuresShowWhateverTheVerdict(t *testing.T) {
	note := app.Reason{Code: "new_value", File: "a_test.go", Line: 3, Message: "It was 1 and is 2.", Cure: "Check that 2 is meant."}
	reason := app.Reason{Code: "test_skipped", File: "b_test.go", Line: 7, Message: "It is skipped.", Cure: "Take the skip out."}
	ofNote := []string{
		"### Notes\n\n```text\na_test.go:3: new_value: It was 1 and is 2.\n    Check that 2 is meant.\n",
		"::notice title=new_value,file=a_test.go,line=3::It was 1 and is 2.%0ACheck that 2 is meant.",
		`"path":"a_test.go"},"severity":"info"`,
	}
	ofReason := []string{
		"### Reasons\n\n```text\nb_test.go:7: test_skipped: It is skipped.\n    Take the skip out.\n",
		"::error title=test_skipped,file=b_test.go,line=7::It is skipped.%0ATake the skip out.",
		`"path":"b_test.go"},"severity":"critical"`,
	}
	for _, c := range []struct {
		verdict app.Verdict
		status  string
		want    []string
	}{
		{app.Verdict{Verdict: "PASS", Notes: []app.Reason{note}}, "passed", ofNote},
		{app.Verdict{Verdict: "FAIL", Notes: []app.Reason{note}, Reasons: []app.Reason{reason}}, "refused", append(ofReason, ofNote...)},
	} {
		document, _ := json.Marshal(c.verdict)
		report, err := Read(document, redact.New(nil, ""))
		if err != nil || report.Status != c.status {
			t.Fatalf("got %+v, %v", report, err)
		}
		parts := []string{report.Summary, string(report.CodeQuality())}
		for _, mark := range report.Marks {
			parts = append(parts, mark.Annotation())
		}
		shown := strings.Join(parts, "\n")
		for _, want := range c.want {
			if !strings.Contains(shown, want) {
				t.Errorf("%q is not in %s", want, shown)
			}
		}
	}
}
