package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/automaton"
	"github.com/darn/darn/internal/diag"
	"github.com/darn/darn/internal/id"
	"github.com/darn/darn/internal/locate"
	"github.com/darn/darn/internal/strategy"
)

// A Bug is one cause of failure.
type Bug struct {
	ID string
	// Parent is the bug whose patch uncovered this one, or nil.
	Parent      *Bug
	Diagnostics []diag.Diagnostic
	// In is the version that shows it.
	In    *Version
	State automaton.State
	// HandOver, if set, says why the bug needs a person.
	HandOver *strategy.Candidate

	// Stop, if set, is why the model is not asked about it again.
	Stop string
	// Suspects holds the lines at which the cause of a failing test may lie, once they have been sought.
	Suspects []locate.Suspect

	queue *queue
}

// is reports whether a diagnostic is the bug's failure.
func (b *Bug) is(d diag.Diagnostic) bool { return d.Identity() == b.Diagnostics[0].Identity() }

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

// observe returns the next bug of the last version, or nil if each has been
// given up. While the environment is at fault, code is not bent around it:
// only a misspelled module or a file that does not parse is worked.
func (e *engine) observe() *Bug {
	for _, group := range diag.Group(e.Last.Report.Diagnostics) {
		d := group[0]
		if slices.ContainsFunc(e.Bugs, func(b *Bug) bool { return b.State.Phase == automaton.Escalate && b.is(d) }) {
			continue
		}
		bug := &Bug{ID: id.New("b"), Diagnostics: group, In: e.Last, State: automaton.State{Attempts: e.Attempts}}
		for v := e.Last; v.Previous != nil && bug.Parent == nil; v = v.Previous {
			if d.Kind == diag.Syntax && v.Round.Bug.is(d) || !v.Previous.shows(bug) {
				bug.Parent = v.Round.Bug
			}
		}
		inCode := e.Last.Report.Environment == nil || d.Kind == diag.Module || d.Kind == diag.Syntax
		bug.queue = &queue{bug: bug, strategies: slices.DeleteFunc(slices.Clone(e.Strategies), func(s strategy.Strategy) bool { return !inCode && !s.Anywhere })}
		e.Bugs = append(e.Bugs, bug)
		e.Notify("bug", bug.ID, Describe(d))
		return bug
	}
	return nil
}

// maxLocated is how many failing tests of one version get suspects of their own. The rest share the last one's.
const maxLocated = 3

func (e *engine) suspects(ctx context.Context, bug *Bug) []locate.Suspect {
	site := e.Site
	site.Project = bug.In.Project
	tests, ok := locate.Tests(site, e.Packs, bug.In.Report, bug.Diagnostics[0])
	located := slices.DeleteFunc(slices.Clone(e.Bugs), func(b *Bug) bool { return b.In != bug.In || b.Suspects == nil })
	switch {
	case !ok || bug.Suspects != nil:
	case len(located) >= maxLocated:
		bug.Suspects = located[len(located)-1].Suspects
	default:
		e.Notify("trial", bug.ID, "Looking for the faulty line")
		bug.Suspects = append([]locate.Suspect{}, locate.Suspects(ctx, tests, e.Work)...)
	}
	return bug.Suspects
}

// Describe tells a diagnostic in one line.
func Describe(d diag.Diagnostic) string {
	switch {
	case d.File == "":
		return d.Message
	case d.Line == 0:
		return d.File + ": " + d.Message
	}
	return fmt.Sprintf("%s:%d: %s", d.File, d.Line, d.Message)
}
