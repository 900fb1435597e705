package engine

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/repair/bisect"
	"github.com/darn/darn/internal/repair/correction"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxLocated is how many failing tests of one version get suspects of their own. The rest share the last one's.
const maxLocated = 3

func (e *engine) suspects(ctx context.Context, bug *Bug) []locate.Suspect {
	site := e.Site
	site.Project = bug.In.Project
	tests, ok := locate.Tests(site, e.Packs, bug.In.Report, bug.Diagnostics[0])
	located := slices.DeleteFunc(slices.Clone(e.Bugs), func(b *Bug) bool { return b.In != bug.In || b.Suspects == nil })
	switch {
	case !ok || e.NoTests || bug.Suspects != nil:
	case len(located) >= maxLocated:
		bug.Suspects = located[len(located)-1].Suspects
	default:
		e.Notify("trial", bug.ID, "Looking for the faulty line")
		var beside sync.WaitGroup
		if e.willInvent(ctx, bug) {
			beside.Go(func() { e.isolateAhead(ctx, bug.In) })
		}
		found := locate.Suspects(ctx, tests, e.Work, &e.trace)
		beside.Wait()
		bug.Suspects = e.bound(bug, e.bisected(ctx, bug, found))
	}
	return bug.Suspects
}

// willInvent reports whether a strategy that runs invented code has work to do on a bug.
func (e *engine) willInvent(ctx context.Context, bug *Bug) bool {
	return slices.ContainsFunc(e.Strategies, func(s strategy.Strategy) bool { return s.Invents && e.applies(ctx, s, bug) })
}

// bound leaves out the suspects in files that the user has ruled out.
func (e *engine) bound(bug *Bug, suspects []locate.Suspect) []locate.Suspect {
	return slices.DeleteFunc(append([]locate.Suspect{}, suspects...), func(s locate.Suspect) bool {
		return e.Corrections.ObjectToFiles(correction.Key(bug.Diagnostics[0]), []string{s.File}) != ""
	})
}

// linesPerRun is about how many lines a search gets through in the time of one run of the check.
const linesPerRun = 10

// bisected puts first the lines of the user's hunk that broke a test, if finding that is cheaper than a blind search.
func (e *engine) bisected(ctx context.Context, bug *Bug, suspects []locate.Suspect) []locate.Suspect {
	now := bug.In.Project
	if e.Work == nil || len(suspects) <= 3*linesPerRun || bug.In.Report.TimedOut {
		return suspects
	}
	base := e.Work.Base(cmp.Or(e.Work.Lately(), now))
	// The tests stay as they are: they are what judges.
	changes := slices.DeleteFunc(now.Since(base), func(c patch.Change) bool {
		pack := e.Packs.For(c.File)
		return pack == nil || pack.IsTest(c.File) || c.Old == nil || c.New == nil || !source.Same(now.Read(c.File), e.Project.Read(c.File))
	})
	history := bisect.New(now, []bisect.Step{{Changes: changes}})
	probes := bisect.Bound(history.Len())
	if deadline, ok := ctx.Deadline(); history.Len() < 2 || probes*linesPerRun > len(suspects) ||
		ok && time.Duration(4*probes)*bug.In.Report.Duration > time.Until(deadline) {
		return suspects
	}
	found, err := history.Find(ctx, bisect.Search{
		Failure: bug.Diagnostics[0], Run: e.run, MaxProbes: probes,
		Notify: func(p bisect.Probe) { e.Notify("probe", bug.ID, p.String()) },
	})
	if err != nil || found.Left != 1 {
		return suspects
	}
	top := suspects[0].Score
	for i, s := range suspects {
		if s.File == found.File && found.Line-1 <= s.Line.Line && s.Line.Line <= found.Line+found.Lines {
			suspects[i].Score += 2 * top
		}
	}
	slices.SortStableFunc(suspects, func(a, b locate.Suspect) int { return cmp.Compare(b.Score, a.Score) })
	return suspects
}
