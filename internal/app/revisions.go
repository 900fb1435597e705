package app

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"path"
	"slices"
	"sync"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/id"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/lang/delta"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/engine"
)

// revisions is what git knows of the project. It is asked only when that is needed.
type revisions struct {
	work *delta.Work
	// base returns the project before the user's change, or nil if there is no such revision.
	base    func() *source.Project
	onlyNew func() check.OnlyNew
}

// openRevisions refuses a --since that names no revision, and an --only-new that has none to go by.
func (l *harness) openRevisions(ctx context.Context, disk *source.Project) error {
	at := func(revision string) *source.Project {
		files, err := l.place.At(ctx, revision)
		if err != nil {
			return nil
		}
		return disk.With(files).Vouched()
	}
	head := sync.OnceValue(func() *source.Project { return at("HEAD") })
	fork := sync.OnceValue(func() *source.Project { return at(l.place.Fork(ctx)) })
	if l.Since != "" {
		files, err := l.place.At(ctx, l.Since)
		if err != nil {
			return cmp.Or(ctx.Err(), error(Refuse("bad_revision", "Name a commit, branch or tag, such as HEAD.",
				"--since %s cannot be used: %v.", l.Since, err).about("since")))
		}
		if l.before != nil {
			files = l.before
		}
		base := disk.With(files).Vouched()
		fork = func() *source.Project { return base }
	}
	l.revisions = revisions{base: sync.OnceValue(func() *source.Project { return cmp.Or(fork(), head()) })}
	l.onlyNew = sync.OnceValue(func() check.OnlyNew {
		// What is installed is not the base's own, so an upgrade's failures would seem to be there too.
		installed := lang.Gather(all.Packs, func(p *lang.Pack) []string { return p.Ecosystem.Installed })
		upgraded := slices.ContainsFunc(disk.Since(l.base()), func(c patch.Change) bool {
			return slices.Contains(installed, path.Base(c.File))
		})
		if upgraded {
			l.Progress(Event{Step: "run", Message: "Dependencies have changed since the base revision, so no failure counts as inherited"})
			return l.command.Since(nil)
		}
		return l.command.Since(l.base())
	})
	if l.OnlyNew && l.base() == nil {
		return Refuse("bad_revision", "Commit the project first, or leave out --only-new.",
			"--only-new needs a git revision to compare with.")
	}
	if l.place.GitDir != "" {
		parent := sync.OnceValue(func() *source.Project { return at("HEAD~1") })
		l.work = &delta.Work{
			Lately: sync.OnceValue(func() *source.Project { return cmp.Or(at("HEAD~3"), parent()) }),
			Revisions: func(files []string) iter.Seq[*source.Project] {
				return func(yield func(*source.Project) bool) {
					if yield(head()) && yield(parent()) && yield(fork()) && len(files) > 0 && yield(l.work.Lately()) {
						yield(at(l.place.LastChange(ctx, files) + "~1"))
					}
				}
			},
			Unmerged: sync.OnceValue(func() []string { return l.place.Unmerged(ctx) }),
			Ancestor: func(file string) []byte { return l.place.Ancestor(ctx, file) },
		}
		packs := all.Packs.Until(ctx)
		l.work.Add(packs, disk, head)
		l.work.Add(packs, disk, fork)
	}
	return nil
}

// markInherited says which of the failures that are left the base revision has too.
func (r *run) markInherited(ctx context.Context, result *Result, o *engine.Outcome) {
	if o == nil {
		return
	}
	last := o.Last.Report
	inherited := last.Inherited
	switch {
	case r.OnlyNew || last.Passed || last.TimedOut || ctx.Err() != nil || r.upgrade.Upgrades != nil || r.base() == nil:
	case r.base().Key() == o.Last.Project.Key():
		inherited = last.Diagnostics
	case !slices.ContainsFunc(last.Diagnostics, func(d diag.Diagnostic) bool { return !isAboutNewName(r.base(), o.Last.Project, d) }):
	default:
		r.Progress(Event{Step: "run", Message: "Running the base revision"})
		if sifted, err := r.onlyNew().Sift(ctx, o.Last.Project, last); err == nil {
			inherited = sifted.Inherited
		}
	}
	result.Inherited, result.Cost.CommandRuns = notesOf(inherited), int(r.runs.Load())
	for i, d := range inherited {
		result.Inherited[i].Line = o.Last.OnDisk(d.Place).Line
	}
	for _, group := range diag.Group(inherited) {
		at := slices.IndexFunc(o.Bugs, func(b *engine.Bug) bool {
			return b.Phase != automaton.Done && b.Diagnostics[0].Identity() == group[0].Identity()
		})
		if at < 0 {
			left := &engine.Bug{
				ID: id.New("b"), Diagnostics: group, In: o.Last,
				Ticket: automaton.Ticket{State: automaton.State{Phase: automaton.Escalate}, Severity: group[0].Severity()},
			}
			at, result.Bugs = len(result.Bugs), append(result.Bugs, describeBug(left, false))
		}
		result.Bugs[at].Inherited = true
	}
}

// isAboutNewName reports whether an error is about a name that the base revision does not have there, and so cannot fail on.
func isAboutNewName(base, now *source.Project, d diag.Diagnostic) bool {
	files := []string{d.File}
	if d.Kind == diag.Link {
		files = slices.DeleteFunc(slices.Clone(now.Files()), func(file string) bool { return all.Packs.For(file) == nil })
	}
	has := func(project *source.Project) bool {
		return slices.ContainsFunc(files, func(file string) bool { return bytes.Contains(project.Read(file), []byte(d.Name)) })
	}
	return d.Kind != diag.Assertion && d.Kind != diag.Syntax && has(now) && !has(base)
}

func notesOf(failures []diag.Diagnostic) (notes []Note) {
	for _, d := range failures {
		if d.Test != "" {
			d.Message = d.Test + ": " + d.Message
		}
		notes = append(notes, Note{File: d.File, Line: d.Line, Message: d.Message})
	}
	return notes
}
