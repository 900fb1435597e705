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

// writeSARIF writes one result for each bug, if a path is given. Lines are
// those of the version in which the bug was seen.
func writeSARIF(path string, r *app.Result) error {
	if path == "" {
		return nil
	}
	run := sarif.NewRunWithInformationURI("darn", "https://github.com/darn/darn")
	for i, fix := range r.Fixes {
		if i+1 < len(r.Fixes) && r.Fixes[i+1].Bug == fix.Bug {
			continue
		}
		e := fix.Analysis
		rule := cmp.Or(e.Type, "Error")
		run.AddRule(rule).WithDescription(rule)
		result := run.CreateResultForRule(rule).WithLevel("error").WithMessage(sarif.NewTextMessage(e.Message))
		if fix.Result == "success" {
			properties := sarif.NewPropertyBag().Add("applied", r.Applied).Add("evidence", fix.Evidence)
			// Edits with a secret may not be shown, and with marks they would not apply.
			if r.RedactedDiff == "" {
				properties.Add("edits", fix.Edits)
			}
			result.WithMessage(sarif.NewTextMessage(e.Message + "\nProven fix: " + fix.Why)).WithProperties(properties)
		}
		if e.File != "" {
			where := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation((&url.URL{Path: e.File}).String())).
				WithRegion(sarif.NewRegion().WithStartLine(max(e.Line, 1)))
			result.AddLocation(sarif.NewLocationWithPhysicalLocation(where))
		}
	}
	report := sarif.NewReport()
	report.AddRun(run)
	var text bytes.Buffer
	if err := report.PrettyWrite(&text); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o666)
}
