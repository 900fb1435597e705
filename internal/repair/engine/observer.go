package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// A Bug is one cause of failure.
type Bug struct {
	ID string
	// Parent is the bug whose patch uncovered this one, or nil.
	Parent      *Bug
	Diagnostics []diag.Diagnostic
	// In is the version that shows it.
	In *Version
	automaton.Ticket
	// Alike counts the other errors that its patch has cured, and Impact is a model's note on it.
	Alike  int
	Impact string
	// HandOver, if set, says why the bug needs a person.
	HandOver *strategy.Candidate

	// Stop, if set, is why the model is not asked about it again.
	Stop string
	// Suspects holds the lines at which the cause of a failing test may lie, once they have been sought.
	Suspects []locate.Suspect
	// Implicated holds the lines at which an edit has cured the failure or got further, the best first.
	Implicated []locate.Line

	queue *queue
	due   automaton.Effect // what has not been carried out yet
	event automaton.Event  // what came of the last effect
	round *Round           // the one that waits for a verdict, or nil if another's patch cures the bug
}

// is reports whether a diagnostic is the bug's failure.
func (b *Bug) is(d diag.Diagnostic) bool { return d.Is(b.Diagnostics[0]) }

func (b *Bug) identity() string { return b.Diagnostics[0].Identity() }

// author returns the bug whose patch wrote the line at which this one fails, or nil.
func (b *Bug) author() *Bug {
	at := b.Diagnostics[0].Place
	for v := b.In; v.Previous != nil && b.Parent != nil; v = v.Previous {
		if v.edited(at) && v.line(at) == b.In.line(at) {
			return v.Round.Bug
		}
	}
	return nil
}

// follow moves a bug on to a later version that still shows it.
func (b *Bug) follow(v *Version) {
	if b.In == v {
		return
	}
	for _, group := range diag.Group(v.Report.Diagnostics) {
		if b.is(group[0]) {
			b.Diagnostics = group
			break
		}
	}
	b.In = v
}

// observe puts the last version's bugs on the board, and takes off those that have
// gone while they waited. Errors that may share a cause with one ahead of them are held back.
func (e *engine) observe(ctx context.Context) {
	e.board = slices.DeleteFunc(e.board, func(b *Bug) bool { return b.waits() && !e.Last.shows(b) })
	known := map[string]bool{}
	var ahead []diag.Diagnostic
	room := e.MaxBugs - len(e.Bugs)
	for _, bug := range e.board {
		if known[bug.Diagnostics[0].Identity()], ahead = true, append(ahead, bug.Diagnostics[0]); bug.waits() {
			room--
		}
	}
	for _, bug := range e.Bugs {
		if bug.Phase == automaton.Escalate {
			known[bug.Diagnostics[0].Identity()] = true
		}
	}
	for _, group := range diag.Group(e.Last.Report.Diagnostics) {
		d := group[0]
		if known[d.Identity()] || room <= 0 {
			continue
		}
		if !slices.ContainsFunc(ahead, d.Related) {
			room--
			ticket := automaton.Ticket{State: automaton.State{Attempts: e.Attempts}, Severity: d.Severity()}
			e.board = append(e.board, &Bug{ID: id.New("b"), Diagnostics: group, In: e.Last, Ticket: ticket})
		}
		known[d.Identity()], ahead = true, append(ahead, d)
	}
	e.triage(ctx)
}

// triage has the model rate the bugs, once, if some must wait for agents.
func (e *engine) triage(ctx context.Context) {
	if e.Triage == nil || e.rated || len(e.board)*automaton.Crew <= e.Agents {
		return
	}
	e.rated = true
	var failures []diag.Diagnostic
	for _, bug := range e.board {
		failures = append(failures, bug.Diagnostics[0])
	}
	for i, rating := range e.Triage(ctx, failures) {
		e.board[i].Severity, e.board[i].Impact = min(max(rating.Severity, 1), automaton.MaxSeverity), rating.Impact
	}
}

// reproduce begins the work on a bug that has been admitted.
func (e *engine) reproduce(ctx context.Context, bug *Bug) bool {
	bug.follow(e.Last)
	d := bug.Diagnostics[0]
	for v := e.Last; v.Previous != nil && bug.Parent == nil; v = v.Previous {
		if d.Kind == diag.Syntax && v.Round.Bug.is(d) || !v.Previous.shows(bug) {
			bug.Parent = v.Round.Bug
		}
	}
	bug.queue = e.newQueue(bug)
	e.Bugs = append(e.Bugs, bug)
	e.Notify("bug", bug.ID, Describe(d))
	if len(e.Strategies) == 0 && e.Model == nil && e.Last.Report.Environment == nil {
		e.suspects(ctx, bug)
	}
	return e.Last.shows(bug)
}

// Describe tells a diagnostic in one line, with the name that it is about.
func Describe(d diag.Diagnostic) string {
	if d.Kind == diag.Crash && !strings.Contains(d.Message, d.Type) {
		d.Message = d.Type + ": " + d.Message
	}
	if !strings.Contains(d.Message, d.Name) {
		d.Message += ": " + d.Name
	}
	switch {
	case d.File == "":
		return d.Message
	case d.Line == 0:
		return d.File + ": " + d.Message
	}
	return fmt.Sprintf("%s:%d: %s", d.File, d.Line, d.Message)
}
