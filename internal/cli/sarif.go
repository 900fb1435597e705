package cli

import (
	"bytes"
	"cmp"
	"net/url"
	"os"
	"path/filepath"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/darn/darn/internal/app"
)

// checkSARIF refuses, before the run, a file that could not be written after it.
func checkSARIF(path string) error {
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return usage("Make the folder first.", "--sarif names a file in a folder that does not exist.")
	}
	return nil
}

// A sarifRun holds the results of one call of darn.
type sarifRun struct{ *sarif.Run }

func newSARIF() sarifRun {
	return sarifRun{sarif.NewRunWithInformationURI("darn", "https://github.com/darn/darn")}
}

// sarifOfVerdict has an error for each reason, and a note for each note.
func sarifOfVerdict(v *app.Verdict) sarifRun {
	run := newSARIF()
	for _, r := range v.Reasons {
		run.add(r.Code, "error", r.File, r.Line, r.Text())
	}
	for _, n := range v.Notes {
		run.add(n.Code, "note", n.File, n.Line, n.Text())
	}
	return run
}

// sarifOfResult has one result for each bug. Lines are those of the version in which the bug was seen.
func sarifOfResult(r *app.Result) sarifRun {
	run := newSARIF()
	for i, fix := range r.Fixes {
		if i+1 < len(r.Fixes) && r.Fixes[i+1].Bug == fix.Bug {
			continue
		}
		e := fix.Analysis
		result := run.add(cmp.Or(e.Type, "Error"), "error", e.File, e.Line, e.Message)
		if fix.Result == "success" {
			properties := sarif.NewPropertyBag().Add("applied", r.Applied).Add("evidence", fix.Evidence)
			// Edits with a secret may not be shown, and with marks they would not apply.
			if r.RedactedDiff == "" {
				properties.Add("edits", fix.Edits)
			}
			result.WithMessage(sarif.NewTextMessage(e.Message + "\nProven fix: " + fix.Why)).WithProperties(properties)
		}
	}
	return run
}

func (run sarifRun) add(rule, level, file string, line int, text string) *sarif.Result {
	run.AddRule(rule).WithDescription(rule)
	result := run.CreateResultForRule(rule).WithLevel(level).WithMessage(sarif.NewTextMessage(text))
	if file != "" {
		where := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation((&url.URL{Path: file}).String())).
			WithRegion(sarif.NewRegion().WithStartLine(max(line, 1)))
		result.AddLocation(sarif.NewLocationWithPhysicalLocation(where))
	}
	return result
}

// writeSARIF writes the file, if a path is given. The result has been printed, so a failure is only a warning and an exit code.
func (a *program) writeSARIF(path string, run sarifRun) {
	if path == "" {
		return
	}
	report := sarif.NewReport()
	report.AddRun(run.Run)
	var text bytes.Buffer
	err := report.PrettyWrite(&text)
	if err == nil {
		err = os.WriteFile(path, text.Bytes(), 0o666)
	}
	if err != nil {
		a.exit = exitBroken
		a.warn(err.Error())
	}
}
