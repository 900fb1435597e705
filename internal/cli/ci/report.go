// Package ci puts what darn fix and darn verify print into the forms that CI services show.
package ci

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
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
}

// A Mark is a message at a line. Its File may be empty.
type Mark struct {
	File        string
	Line        int
	Title, Text string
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

func (r Report) listed(title string) string {
	var lines []string
	for _, m := range r.Marks {
		place := ""
		if m.File != "" {
			place = fmt.Sprintf("%s:%d: ", m.File, max(m.Line, 1))
		}
		lines = append(lines, place+m.Title+": "+m.Text)
	}
	return part(title, lines...)
}

func ofVerdict(v app.Verdict) Report {
	if v.Verdict == "PASS" {
		return Report{Status: "passed", Summary: "## The change has earned its green\n" + part("Proof", v.Proof...)}
	}
	r := Report{Status: "refused"}
	for _, reason := range v.Reasons {
		r.Marks = append(r.Marks, Mark{reason.File, reason.Line, reason.Code, reason.Message})
	}
	r.Summary = "## darn refuses the change\n" + r.listed("Reasons")
	return r
}

func ofResult(result app.Result, patch string) Report {
	r, head := Report{Status: "failed", Run: result.Run}, "darn has no patch that makes the command pass"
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
		mark := Mark{fix.Analysis.File, fix.Analysis.Line, cmp.Or(fix.Analysis.Type, "Error"), fix.Analysis.Message}
		if fix.Result == "success" {
			mark.Text += "\ndarn: " + fix.Why
		}
		r.Marks = append(r.Marks, mark)
	}
	r.Summary = "## " + head + "\n" + part("Command", result.Command) + r.listed("What is wrong")
	if r.Patch != "" {
		r.Summary += "\nTo take the patch, get the artifact and run `git apply darn.patch`.\n"
	}
	if result.Diff != "" {
		r.Summary += "\n### Patch\n\n" + markdown.Fenced("diff", cmp.Or(result.RedactedDiff, result.Diff), maxPatch)
	}
	r.Summary += part("Evidence", app.EvidenceLines(&result)...) + part("Proof", result.Proof...) +
		part("Ruled out", result.RuledOut...) + part("Next", append(result.Steps, result.Next)...)
	return r
}

// CodeQuality returns the marks as GitLab shows them in a merge request. It takes only those in a file.
func (r Report) CodeQuality() []byte {
	type object = map[string]any
	issues := []object{}
	for _, m := range r.Marks {
		if m.File != "" {
			issues = append(issues, object{
				"check_name": m.Title, "description": m.Text, "severity": "critical",
				"fingerprint": fmt.Sprintf("%.16x", sha256.Sum256(fmt.Append(nil, m))),
				"location":    object{"path": m.File, "lines": object{"begin": max(m.Line, 1)}},
			})
		}
	}
	text, _ := json.Marshal(issues) // it is plain data
	return text
}
