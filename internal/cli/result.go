package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/evidence"
)

// maxShown is how many errors, and how many candidates of each, are shown without --verbose.
const maxShown = 5

// stopWords puts each reason to stop in a person's words.
var stopWords = map[string]string{
	"noop": "darn has no patch for this", "no_improvement": "no patch helped", "cycle": "the patches went in a circle",
	"max_attempts": "the attempts are used up", "budget": "a limit was reached", "timeout": "the command did not end",
	"flaky": "a test is flaky", "environment": "the cause is outside the code", "provider": "the model could not be reached",
}

// printResult tells a person of a run: each error, the patch, its proof and what to do next.
func (a *program) printResult(r *app.Result) {
	s := a.out
	if r.Status == "noop" && len(r.Inherited) > 0 {
		a.printNotes("Inherited, and left:", r.Inherited)
		s.line(s.paint(green, "Nothing to fix:")+" %s has no new failure.", r.Command)
		return
	}
	if r.Status == "noop" {
		s.line(s.paint(green, "Nothing to fix:")+" %s", strings.Join(append([]string{r.Command + " passes."}, r.Remarks...), " "))
		return
	}
	left := 0
	for _, fix := range r.Fixes {
		if fix.Result != "success" {
			left++
		}
		if fix.Result == "success" || a.verbose || !r.Success && left <= maxShown {
			a.printAttempt(fix)
		}
	}
	if !r.Success && !a.verbose && left > maxShown {
		s.line("… and %d more; darn log --verbose %s shows them.\n", left-maxShown, r.Run)
	}
	if r.Diff != "" {
		s.diff(cmp.Or(r.RedactedDiff, r.Diff))
		s.line("")
	}
	a.printSuspects(r)
	for _, remark := range r.Remarks {
		s.line("%s", remark)
	}
	a.printNotes("For a person:", r.NeedsPerson)
	if r.Draft != "" {
		s.line(s.paint(bold, "A draft, which is not proven:"))
		s.diff(r.Draft)
		s.line("")
	}
	a.printNotes("Inherited, and left:", r.Inherited)
	a.printUpgrades(r)
	a.printProof(r.Proof)
	switch {
	case r.Install != "" && r.Applied:
		s.line(s.paint(bold, "Upgraded")+" (%s). To take it back: darn undo %s", string(*r.Confidence), r.Run)
		s.line("Your installed packages are as they were. To install the new ones: %s", r.Install)
	case r.Success && r.Applied:
		s.line(s.paint(bold, "Repaired")+" (%s). To take it back: darn undo %s", string(*r.Confidence), r.Run)
	case r.PullRequest != "":
		s.line(s.paint(bold, "Offered")+" (%s): %s", string(*r.Confidence), r.PullRequest)
	case r.Success:
		s.line(s.paint(bold, "Green, and not written")+" (%s).", string(*r.Confidence))
	case r.Applied:
		s.line(s.paint(bold, "Progress was written, and the command still fails")+
			" (%s). To take it back: darn undo %s", r.StopReason, r.Run)
	case r.Diff != "" && (r.StopReason == "noop" || r.StopReason == "no_improvement"):
		s.line(s.paint(bold, "Not fixed") + ": the patch goes only a part of the way. Your files are as they were.")
	default:
		s.line(s.paint(bold, "Not fixed")+": %s. Your files are as they were.", cmp.Or(stopWords[r.StopReason], r.StopReason))
	}
	if r.Cause != "" {
		s.line("Likeliest cause: %s", r.Cause)
	}
	if r.Next != "" {
		s.line("%s", r.Next)
	}
	for _, step := range r.Steps {
		s.line("- %s", step)
	}
	if r.Review != nil && r.Diff+r.Draft != "" && !r.Applied {
		still := ""
		if !r.Success && r.Upgrades != nil {
			still = ", although the command fails with it"
		}
		s.line("To write the patch as it is%s: darn review approve %s", still, *r.Review)
	}
}

// printSuspects shows where to look for the first bug that is left, if there is more to say than its own line.
func (a *program) printSuspects(r *app.Result) {
	at := slices.IndexFunc(r.Bugs, func(b app.Bug) bool { return b.State != "DONE" && !r.Success && len(b.Suspects) > 1 })
	if at < 0 {
		return
	}
	var notes []app.Note
	for _, s := range r.Bugs[at].Suspects {
		notes = append(notes, app.Note{File: s.File, Line: s.Line, Message: s.Source})
	}
	a.printNotes("Suspects, the likeliest first:", notes)
}

func (a *program) printNotes(title string, notes []app.Note) {
	if len(notes) == 0 {
		return
	}
	a.out.line(a.out.paint(bold, "%s"), title)
	for _, n := range notes {
		if a.out.line("  %s%s", place(n.File, n.Line, 0), n.Message); n.Hunk != "" {
			a.out.diff(n.Hunk)
		}
	}
	a.out.line("")
}

func (a *program) printAttempt(fix app.Attempt) {
	s, e := a.out, fix.Analysis
	if fix.Attempt == 1 || fix.Result == "success" {
		s.line(s.paint(bold, "%s")+s.paint(red, "%s:")+" %s", place(e.File, e.Line, e.Column), e.Type, e.Message)
		if e.Source != "" {
			expand := strings.NewReplacer("\t", "    ").Replace
			s.line(s.paint(faint, "%5d |")+" %s", e.Line, expand(e.Source))
			if 0 < e.Column && e.Column <= len(e.Source)+1 {
				s.line(s.paint(faint, "      |")+" %s"+s.paint(red, "^"),
					strings.Repeat(" ", ansi.StringWidth(expand(e.Source[:e.Column-1]))))
			}
		}
	}
	if fix.Result == "success" {
		s.line(s.paint(cyan, "  %s:")+" %s", strings.TrimSuffix(fix.Strategy+"/"+fix.Rule, "/"), fix.Why)
		a.printEvidence(fix.Evidence)
	}
	if r := fix.Rival; r != nil && fix.Result == "success" {
		s.line("  The rival:")
		if s.diff(r.Diff); r.Input != "" {
			s.line("  %s gives %s with the patch, and %s with the rival. If the first is right, add this test:", r.Input, r.Chosen, r.Other)
			s.line("      %s", r.Test)
		}
	}
	for i, tried := range fix.Tried {
		if a.verbose || fix.Result != "success" && i < maxShown {
			s.line(s.paint(faint, "  tried: %s"), tried)
		}
	}
	s.line("")
}

func (a *program) printEvidence(e evidence.Evidence) {
	s := a.out
	s.line(s.paint(cyan, "  witness:")+" %s", cmp.Or(e.Witness.Text, "None. Only the green command speaks for it."))
	for _, objection := range e.Against {
		s.line(s.paint(red, "  against:")+" %s", objection.Text)
	}
}

// place returns "file:line:column: ", less what is unknown.
func place(file string, line, column int) string {
	switch {
	case file == "":
		return ""
	case line == 0:
		return file + ": "
	case column == 0:
		return fmt.Sprintf("%s:%d: ", file, line)
	}
	return fmt.Sprintf("%s:%d:%d: ", file, line, column)
}

// printProof ticks what was checked, and marks what was not.
func (a *program) printProof(proof []string) {
	for _, sentence := range proof {
		mark := a.out.paint(green, "✓")
		if app.IsGap(sentence) {
			mark = "?"
		}
		a.out.line(mark+" %s", sentence)
	}
}
