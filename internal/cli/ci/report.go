// Package ci puts what darn fix and darn verify print into the forms that CI services show.
package ci

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/markdown"
	"github.com/darn/darn/internal/base/redact"
)

// The most bytes of a patch and of another text in a summary. GitHub drops a summary of over 1 MiB.
const maxPatch, maxText = 400_000, 50_000

// A Report tells of one run or verdict.
type Report struct {
	// Status is "passed", "proven", "review", "failed", "refused" or "error".
	Status string
	Run    string
	// Patch is set only if the status is "proven".
	Patch string
	// Summary is Markdown, in which all of the project's text is fenced.
	Summary string
	Marks   []Mark

	secret bool // the patch has one
}

// A Mark is a message at a line. Its File may be empty.
type Mark struct {
	File        string
	Line        int
	Title, Text string
	// Note is true if it is no fault, and only asks a reviewer to look.
	Note bool
}

// Read makes the report of a document that --json has printed. Only its Patch may have a secret.
func Read(document []byte, redactor *redact.Redactor) (Report, error) {
	var kind struct {
		Error   *app.Error
		Verdict string
	}
	var verdict app.Verdict
	var result app.Result
	if err := errors.Join(json.Unmarshal(document, &kind), json.Unmarshal(document, &verdict),
		json.Unmarshal(document, &result)); err != nil {
		return Report{}, err
	}
	switch {
	case kind.Error != nil:
		text := redactor.Text(kind.Error.Message + "\n" + kind.Error.Hint)
		return Report{
			Status: "error", Summary: "## darn could not run\n" + part("Why", text),
			Marks: []Mark{{Title: kind.Error.Code, Text: text}},
		}, nil
	case kind.Verdict != "":
		return ofVerdict(redact.Public(redactor, verdict)), nil
	case result.Run != "":
		return ofResult(redact.Public(redactor, result), result.Diff), nil
	}
	return Report{}, errors.New("it is neither a result nor a verdict")
}

func part(title string, lines ...string) string {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if text == "" {
		return ""
	}
	return "\n### " + title + "\n\n" + markdown.Fenced("text", text, maxText)
}

func listed(title string, marks []Mark) string {
	var lines []string
	for _, m := range marks {
		place := ""
		if m.File != "" {
			place = fmt.Sprintf("%s:%d: ", m.File, max(m.Line, 1))
		}
		lines = append(lines, place+m.Title+": "+strings.ReplaceAll(m.Text, "\n", "\n    "))
	}
	return part(title, lines...)
}

func ofVerdict(v app.Verdict) Report {
	reasons, notes := marksOf(v.Reasons, false), marksOf(v.Notes, true)
	r := Report{Status: "refused", Marks: slices.Concat(reasons, notes)}
	r.Summary = "## darn refuses the change\n" + listed("Reasons", reasons) + listed("Notes", notes)
	if v.Verdict == "PASS" {
		r.Status, r.Summary = "passed", "## The change has earned its green\n"+listed("Notes", notes)+part("Proof", v.Proof...)
	}
	return r
}

func marksOf(reasons []app.Reason, note bool) (marks []Mark) {
	for _, r := range reasons {
		marks = append(marks, Mark{File: r.File, Line: r.Line, Title: r.Code, Text: r.Text(), Note: note})
	}
	return marks
}

func ofResult(result app.Result, patch string) Report {
	r, head := Report{Status: "failed", Run: result.Run, secret: result.RedactedDiff != ""}, "darn has no patch that makes the command pass"
	switch {
	case result.Success && result.Diff == "":
		r.Status, head = "passed", "The command passed when darn ran it"
	case result.Success && result.Review == nil:
		r.Status, r.Patch, head = "proven", patch, "darn has a proven patch"
	case result.Success:
		r.Status, head = "review", "darn has a patch that passes, and is not sure of it"
	}
	for i, fix := range result.Fixes {
		if i+1 < len(result.Fixes) && result.Fixes[i+1].Bug == fix.Bug {
			continue
		}
		e := fix.Analysis
		mark := Mark{File: e.File, Line: e.Line, Title: cmp.Or(e.Type, "Error"), Text: e.Message}
		if fix.Result == "success" {
			mark.Text += "\ndarn: " + fix.Why
		}
		r.Marks = append(r.Marks, mark)
	}
	r.Summary = "## " + head + "\n" + part("Command", result.Command) + listed("What is wrong", r.Marks)
	if r.Patch != "" {
		r.Summary += "\nTo take the patch, get the artifact and run `git apply darn.patch`.\n"
	}
	if result.Diff != "" {
		r.Summary += "\n### Patch\n\n" + markdown.Fenced("diff", cmp.Or(result.RedactedDiff, result.Diff), maxPatch)
	}
	r.Summary += part("Evidence", app.EvidenceLines(&result)...) + part("Proof", result.Proof...) +
		part("Ruled out", result.RuledOut...) + part("Next", append(result.Steps, result.Next)...) + part("Remarks", result.Remarks...)
	return r
}

// CodeQuality returns the marks as GitLab shows them in a merge request. It takes only those in a file.
func (r Report) CodeQuality() []byte {
	type object = map[string]any
	issues := []object{}
	for _, m := range r.Marks {
		severity := "critical"
		if m.Note {
			severity = "info"
		}
		if m.File != "" {
			issues = append(issues, object{
				"check_name": m.Title, "description": m.Text, "severity": severity,
				"fingerprint": fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, m))),
				"location":    object{"path": m.File, "lines": object{"begin": max(m.Line, 1)}},
			})
		}
	}
	text, _ := json.Marshal(issues) // it is plain data
	return text
}
