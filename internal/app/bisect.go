package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/repair/bisect"
	"github.com/darn/darn/internal/repair/engine"
)

const (
	// recentCommits is how far back Bisect looks where nothing says when the command last passed.
	recentCommits = 100
	// detours multiplies the bound, to give the most probes where states cannot be judged.
	detours = 6
)

// A Bisection names the hunk that broke a command. It is the document that "darn bisect --json" prints.
type Bisection struct {
	Run string `json:"run"`
	// Candidates counts the hunks, committed or not, and Probes the runs of the command.
	Candidates int `json:"candidates"`
	Probes     int `json:"probes"`
	// Bits holds the uncertainty that each probe has left.
	Bits []float64 `json:"bits"`
	// Culprit is nil if none was found. Summary then says why.
	Culprit *Culprit `json:"culprit"`
	Summary string   `json:"summary"`
}

// A Culprit is a hunk. Its line is that of the file as the commit left it.
type Culprit struct {
	// Commit is nil for a hunk that is not committed.
	Commit  *string `json:"commit"`
	Subject string  `json:"subject,omitempty"`
	File    string  `json:"file"`
	Line    int     `json:"line"`
	Diff    string  `json:"diff"`
	// Among is 1, unless the states before it could not be judged. It is then the last of so many suspects.
	Among int `json:"among"`
}

// Bisect finds the hunk since o.Since that brought the command's first failure. By default it goes back to
// where the branch left the main one, or else 100 commits. It writes nothing to the project.
func (a *API) Bisect(ctx context.Context, o Options) (*Bisection, error) {
	r, ctx, err := a.openRun(ctx, o)
	if err != nil {
		return nil, err
	}
	defer r.end()
	within, cancel := context.WithTimeout(ctx, r.Budget)
	defer cancel()
	b, result := &Bisection{Run: r.id, Bits: []float64{}}, r.describe(nil)
	if err := r.bisect(within, b, result); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		b.Summary = "The budget of " + r.Budget.String() + " ran out. Raise --budget, or name a later revision with --since."
	} else if err != nil {
		return nil, err
	}
	result.StopReason, result.Cause, result.Cost.CommandRuns = "noop", b.Summary, int(r.runs.Load())
	return redact.Value(r.redactor, b), r.record(context.WithoutCancel(ctx), result)
}

func (r *run) bisect(ctx context.Context, b *Bisection, result *Result) error {
	project := source.Open(r.place.Root)
	history, err := r.hunks(ctx, project)
	if err != nil {
		return err
	}
	b.Candidates = history.Len()
	tell := func(p bisect.Probe) {
		b.Probes, b.Bits = b.Probes+1, append(b.Bits, p.Bits)
		r.Progress(Event{Step: "probe", Message: p.String()})
	}
	red, err := r.baseline(ctx, project)
	if err != nil {
		return err
	}
	tell(bisect.Probe{Passed: red.Passed, Bits: math.Log2(float64(max(b.Candidates, 1)))})
	if result.FinalOutput = red.Output; red.Passed {
		result.Success, result.Status, b.Summary = true, "noop", "The command passes, so nothing has broken it."
		return nil
	}
	failure := diag.Group(red.Diagnostics)[0][0]
	found, err := history.Find(ctx, bisect.Search{
		Failure: failure, Run: r.command.Run, MaxProbes: detours * bisect.Bound(b.Candidates), Notify: tell,
	})
	if b.Summary = engine.Describe(failure) +
		"\nThis is older than the history that was searched. Name an earlier revision with --since."; err != nil || found.Left == 0 {
		return err
	}
	b.Culprit = &Culprit{Subject: found.Subject, File: found.File, Line: found.Line, Diff: found.Diff, Among: found.Left}
	by := "your change that is not committed"
	if found.Commit != "" {
		b.Culprit.Commit, by = &found.Commit, fmt.Sprintf("commit %.12s (%s)", found.Commit, found.Subject)
	}
	if b.Summary = fmt.Sprintf("%s\nThis came with %s, at %s:%d.", engine.Describe(failure), by, found.File, found.Line); found.Left > 1 {
		b.Summary += fmt.Sprintf(" Or it came with one of the %d hunks before that, whose states cannot be judged.", found.Left-1)
	}
	return nil
}

// hunks returns the history of the project, with the work that is not committed as its last step.
func (r *run) hunks(ctx context.Context, project *source.Project) (*bisect.History, error) {
	head, err := r.place.At(ctx, "HEAD")
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(Refuse("bad_revision", "Commit the project first.", "There is no history to search: %v.", err)))
	}
	since, most := cmp.Or(r.Since, r.place.Fork(ctx)), workspace.MaxCommits+1
	if since == "" {
		most = recentCommits
	}
	commits, err := r.place.Commits(ctx, since, most)
	if len(commits) > workspace.MaxCommits {
		err = fmt.Errorf("it has more than %d commits", workspace.MaxCommits)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), error(Refuse("bad_revision", "Name a recent commit, branch or tag with --since.",
			"The history cannot be searched: %v.", err)))
	}
	var steps []bisect.Step
	for _, c := range commits {
		steps = append(steps, bisect.Step{Commit: c.Hash, Subject: c.Subject, Changes: c.Changes})
	}
	return bisect.New(project, append(steps, bisect.Step{Changes: project.Since(project.With(head))})), nil
}
