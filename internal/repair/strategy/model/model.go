// Package model lets a model or a coding agent propose a patch. It is never
// believed: what it proposes is a candidate like any other.
package model

import (
	"context"
	"errors"
	"slices"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/repair/research"
	"github.com/darn/darn/internal/repair/strategy"
)

// An Adapter gets a proposal from one kind of proposer.
type Adapter interface {
	Name() string
	// Propose edits the workspace's draft. An error that wraps Fatal ends the run's use of the adapter.
	Propose(ctx context.Context, workspace *Workspace) error
}

// A Fatal error is one that another attempt would meet again.
type Fatal struct {
	Stop string // the run's stop reason
	Err  error
}

func (f *Fatal) Error() string { return f.Err.Error() }

// A Model is an adapter with what it is told.
type Model struct {
	Adapter    Adapter
	Redactor   *redact.Redactor
	Researcher *research.Researcher
	// Notes holds what is known of the project and what the user has said, a sentence each.
	Notes []string
	// Upgrade, if set, tells of the upgrade that has broken the code: each use, and how the two versions differ there.
	Upgrade func(ctx context.Context, p *strategy.Problem) research.Finding
	// Alike returns fixes of this project that were proven for failures like a problem's. It may be nil.
	Alike func(ctx context.Context, p *strategy.Problem) []string
}

// Attempt makes one attempt at a problem.
func (m *Model) Attempt(ctx context.Context, p *strategy.Problem, a strategy.Attempt) strategy.Answer {
	answer := strategy.Answer{Adapter: m.Adapter.Name(), Status: "failed"}
	workspace := &Workspace{problem: p, draft: p.Project, redactor: m.Redactor}
	found := m.Researcher.Look(ctx, p, a.Number)
	if m.Upgrade != nil {
		found = append(found, m.Upgrade(ctx, p))
	}
	answer.Research = m.Redactor.Text(found.Summary())
	workspace.write(ctx, m, a, found)
	p.Notify("Asking " + answer.Adapter)
	err := m.Adapter.Propose(ctx, workspace)
	answer.Said = m.Redactor.Text(workspace.Said)
	changes := workspace.draft.Since(p.Project)
	fatal, _ := errors.AsType[*Fatal](err)
	switch {
	case fatal != nil:
		answer.Stop, answer.Reason = fatal.Stop, m.Redactor.Text(err.Error())
	case err != nil:
		answer.Reason = m.Redactor.Text(err.Error())
	case len(changes) == 0:
		answer.Status, answer.Stop, answer.Reason = "noop", "noop", "it gave the same source back"
	default:
		answer.Status = "repaired"
		answer.Candidate = strategy.Candidate{Patch: patch.From(changes), Why: "Proposed by " + answer.Adapter + "."}
		if slices.ContainsFunc(changes, func(c patch.Change) bool { return !parses(ctx, p, c) }) {
			answer.Status, answer.Reason = "partial", "what it wrote does not parse"
		}
		if p.First().AtRunTime && p.Work.TakesBack(changes) {
			answer.Evidence = answer.But(evidence.StaleTest,
				"That takes back a change of your own: is the code wrong, or is the test stale?")
		}
	}
	return answer
}

func parses(ctx context.Context, p *strategy.Problem, c patch.Change) bool {
	pack := p.Packs.For(c.File)
	if pack == nil || c.New == nil {
		return true
	}
	if verdicts := pack.Syntax.Parse(ctx, p.Site, c.File, [][]byte{c.New}); len(verdicts) == 1 {
		return verdicts[0].Errors == 0
	}
	return tree.Parses(pack.Grammar(c.File), c.New)
}
