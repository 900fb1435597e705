package app

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/engine"
)

// maxErrorOutput is how much of the failing output each attempt repeats, in bytes.
const maxErrorOutput = 8 << 10

// describe tells what the engine did. Nothing has been written yet.
func (r *run) describe(o *engine.Outcome) *Result {
	result := &Result{
		Run: r.id, Command: r.Command, Status: "failed", Fixes: []Attempt{}, Bugs: []Bug{},
		Cost: Cost{
			CommandRuns: int(r.runs.Load()), ModelCalls: r.meter.Calls, InputTokens: r.meter.Input, OutputTokens: r.meter.Output,
		}, EditTests: r.EditTests, Sandbox: r.command.Sandbox.Kind,
	}
	if o == nil {
		return result
	}
	last := o.Last
	result.Success, result.FinalOutput, result.Proof = last.Report.Passed, last.Report.Output, o.Proof
	result.Cost.Trials, result.Attempts = o.Trials+o.Screened, len(o.Rounds)
	result.Remarks, result.Cost.Ticks = slices.Concat(r.remarks, o.Remarks, r.hostRemarks()), o.Ticks
	kept := last.Rounds()
	for _, round := range o.Rounds {
		result.Fixes = append(result.Fixes, describeRound(round, slices.Contains(kept, round)))
	}
	for _, bug := range o.Bugs {
		result.Bugs = append(result.Bugs, describeBug(bug, result.Success))
	}
	if last.Previous != nil {
		result.Status, result.Diff = "partial", patch.Diff(last.Project.Changes())
		result.Confidence = new(Confidence(last.Grade().String()))
	}
	switch {
	case o.Broken != "":
		result.StopReason, result.Cause = "invariant", "darn has halted for a fault of its own: "+o.Broken+"."
		result.Next = "Nothing was written. Please report it, with " + r.place.RunDir(r.id) + "/runtime.log."
	case result.Success && last.Previous == nil:
		result.Status, result.StopReason = "noop", "noop"
	case result.Success:
		result.Status, result.StopReason = "repaired", "success"
	default:
		result.StopReason, result.Cause, result.Next = r.whyNot(o)
		r.handOver(result, o)
	}
	return result
}

// handOver adds what strategies have left to a person. The review's patch then holds their drafts too.
func (r *run) handOver(result *Result, o *engine.Outcome) {
	drafted := o.Last.Project
	for _, bug := range slices.Backward(o.Bugs) {
		if bug.HandOver == nil || bug.Phase == automaton.Done {
			continue
		}
		result.StopReason, result.Cause, result.Next = "noop", bug.HandOver.Why, "This needs a person."
		for _, note := range bug.HandOver.Person {
			if !slices.Contains(result.NeedsPerson, Note(note)) {
				result.NeedsPerson = append(result.NeedsPerson, Note(note))
			}
		}
		// A draft is made to the version that showed its bug.
		draft := bug.HandOver.Patch
		stale := slices.ContainsFunc(draft.Files(), func(file string) bool {
			return !source.Same(bug.In.Project.Read(file), drafted.Read(file))
		})
		if next, err := drafted.Apply(draft); err == nil && !stale {
			drafted = next
		}
	}
	r.drafted, result.Draft = drafted, patch.Diff(drafted.Since(o.Last.Project))
}

// whyNot explains a check that still fails.
func (r *run) whyNot(o *engine.Outcome) (stop, cause, next string) {
	report := o.Last.Report
	d := firstError(report)
	cause, next = causeOf(o.Last, d), "This needs a person. The whole output is in "+r.place.RunDir(r.id)+"/work-log.md."
	src := o.Last.Project.Read(d.File)
	var round *engine.Round
	if len(o.Rounds) > 0 {
		round = o.Rounds[len(o.Rounds)-1]
	}
	switch {
	case o.Flaky != "":
		return "flaky", o.Flaky + " both passes and fails on the same code.", "Make it steady first: until then a green run proves nothing."
	case report.Environment != nil:
		return "environment", report.Environment.Cause, "To cure it: " + report.Environment.Cure
	case o.Stop != "":
		return o.Stop, cause, "The model was given up: " + lastReason(o) + "."
	case report.TimedOut && report.Idle:
		return "timeout", "The command waits, as a prompt or a watch mode does.",
			"Name a command that ends by itself, such as `vitest run`, or raise --timeout."
	case report.TimedOut:
		limit := min(max(5*report.Duration, time.Minute), time.Hour).Round(time.Minute) / time.Minute
		return "timeout", "The command was still at work after " + report.Duration.Round(time.Second).String() + ".",
			fmt.Sprintf("If it only needs longer, add --timeout %dm --budget %dm.", limit, 5*limit)
	case bytes.Contains(src, []byte("\r")) && !bytes.Contains(src, []byte("\n")):
		return "noop", cause, "The lines of " + d.File + " end in a bare CR, which darn does not count. Save it with LF or CRLF."
	case r.RepairMode == "none":
		return "noop", cause, "Leave out --repair-mode none to look for a patch."
	case len(o.Bugs) >= r.MaxBugs:
		return "budget", cause, fmt.Sprintf("The limit of %d bugs was reached. Raise --max-bugs.", r.MaxBugs)
	case round != nil && round.Bug.Stop != "":
		return round.Bug.Stop, cause, next
	case round == nil || round.Strategy == "":
		return "noop", cause, next
	case round.Attempt == r.Attempts:
		return "max_attempts", cause, "More --attempts may find a patch. If not, this needs a person."
	}
	return "no_improvement", cause, next
}

// causeOf tells an error of a version at its place in the user's files, and says if it shows only with darn's patch.
func causeOf(v *engine.Version, d diag.Diagnostic) string {
	hidden := !slices.ContainsFunc(v.First().Report.Diagnostics, d.Is)
	d.Place = v.OnDisk(d.Place)
	if len(d.Stack) > 0 && d.Kind != diag.Assertion && isName(d.Stack[0].Function) {
		d.Message += " (in " + d.Stack[0].Function + ")"
	}
	if hidden {
		return engine.Describe(d) + " [this shows once the patch so far is made]"
	}
	return engine.Describe(d)
}

var isName = regexp.MustCompile(`^[\w.]+$`).MatchString

func lastReason(o *engine.Outcome) string {
	for _, round := range slices.Backward(o.Rounds) {
		if round.Answer != nil {
			return round.Answer.Reason
		}
	}
	return ""
}

func describeRound(round *engine.Round, kept bool) Attempt {
	d, in := round.Bug.Diagnostics[0], round.Bug.In
	output := in.Report.Output
	if len(output) > maxErrorOutput {
		at := min(max(strings.Index(output, d.Message)-maxErrorOutput/4, 0), len(output)-maxErrorOutput)
		output = strings.ToValidUTF8(output[at:at+maxErrorOutput], "")
	}
	a := Attempt{
		Attempt: round.Attempt, Bug: round.Bug.ID, Strategy: round.Strategy, Error: output, Edits: []Edit{}, Result: "no_patch",
		Duration: max(round.Duration.Milliseconds(), 1), Rule: round.Rule, Why: round.Why, Tried: round.Tried, Rival: (*Rival)(round.Rival),
		Analysis: Analysis{
			File: d.File, Line: d.Line, Column: d.Column, Type: d.Type, Message: d.Message, Test: d.Test,
			SearchQuery: strings.Join(slices.Compact(strings.Fields(d.Tool+" "+d.Type+" "+d.Message)), " "),
		},
	}
	if round.Patch != nil {
		a.Confidence, a.Evidence = Confidence(round.Grade().String()), round.Evidence
	}
	a.Analysis.Source = lineOf(in.Project, d.Place)
	if answer := round.Answer; answer != nil {
		a.Research, a.Adapter = answer.Research, &AdapterReply{Name: answer.Adapter, Status: answer.Status, Reason: answer.Reason}
	}
	var changes []patch.Change
	if round.Version != nil {
		changes = round.Version.Changes()
	} else if tried, err := in.Project.Apply(round.Patch); err == nil {
		changes = tried.Since(in.Project)
	}
	a.setEdits(changes)
	switch {
	case kept:
		a.Result = "success"
	case round.Accepted:
		a.Result = "dropped"
	case round.Strategy != "" && len(a.Edits) > 0:
		a.Result = "failed"
	}
	return a
}

func (a *Attempt) setEdits(changes []patch.Change) {
	for _, change := range changes {
		for _, e := range change.Replacements() {
			a.Edits = append(a.Edits, Edit{File: e.File, Search: e.Search, Replace: e.Replace})
		}
	}
	if len(a.Edits) > 0 {
		a.Patch = &a.Edits[0]
	}
}

func lineOf(project *source.Project, at diag.Place) string {
	if at.Line == 0 {
		return ""
	}
	src := project.Read(at.File)
	start, end := source.Line(src, at.Line)
	return string(src[start:min(end, start+400)])
}

// maxSuspects is how many lines a result names for each bug.
const maxSuspects = 10

// describeBug calls every bug done once the check is green: another's patch may have cured it.
func describeBug(bug *engine.Bug, green bool) Bug {
	b := Bug{
		ID: bug.ID, State: bug.Phase.String(), Diagnostics: len(bug.Diagnostics) + bug.Alike, Suspects: []Suspect{},
		Severity: bug.Severity, Impact: bug.Impact, Ticks: bug.Ticks,
	}
	if green {
		b.State = automaton.Done.String()
	}
	if bug.Parent != nil {
		b.Parent = &bug.Parent.ID
	}
	d := bug.Diagnostics[0]
	b.Message = d.Message
	var frames []diag.Frame
	for _, at := range bug.Implicated {
		frames = append(frames, diag.Frame{Place: diag.Place{File: at.File, Line: at.Line}})
	}
	for _, s := range bug.Suspects[:min(len(bug.Suspects), maxSuspects)] {
		frames = append(frames, diag.Frame{Place: diag.Place{File: s.File, Line: s.Line.Line}})
	}
	// Only a wrong answer says nothing of where it went wrong.
	if pack := all.Packs.For(d.File); d.Stage() < diag.StageAnswer && (pack == nil || !pack.IsTest(d.File) || d.Name != "") {
		frames = slices.Insert(frames, 0, diag.Frame{Place: d.Place})
	}
	for _, frame := range slices.Concat(frames, []diag.Frame{{Place: d.Place}}, d.Stack) {
		if s := (Suspect{File: frame.File, Line: cmp.Or(bug.In.OnDisk(frame.Place).Line, 1),
			Source: strings.TrimSpace(lineOf(bug.In.Project, frame.Place))}); s.File != "" &&
			len(b.Suspects) < maxSuspects && !slices.Contains(b.Suspects, s) {
			b.Suspects = append(b.Suspects, s)
		}
	}
	return b
}

// keptChanging withdraws a patch whose proof no longer holds.
func (r *Result) keptChanging(file string) {
	r.Success, r.Status, r.StopReason, r.Proof = false, "failed", "environment", nil
	r.Cause, r.Next = file+" was saved while darn worked, so the patch is not proven for it.",
		"Nothing was written. Run darn again once the files are still."
}
