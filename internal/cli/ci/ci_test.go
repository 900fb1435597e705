package ci

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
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
		report, err := Read(document)
		if err != nil {
			t.Fatal(err)
		}
		line := report.Marks[0].Annotation()
		if properties := strings.Split(line, "::")[1]; strings.ContainsAny(line, "\r\n") || strings.Count(properties, ",") != 2 || !strings.HasSuffix(properties, ",line=1") {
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
		if report, err := Read([]byte(document)); err == nil {
			t.Errorf("%q gives %+v", document, report)
		}
	}
}
