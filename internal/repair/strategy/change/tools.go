package change

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// written runs a task on a version, and returns what it changed. A linter that
// leaves some findings fails, so the status does not count.
func written(ctx context.Context, site lang.Site, project *source.Project, t lang.Task) []patch.Change {
	site.Project = project
	answer, err := site.Do(ctx, t)
	if err != nil {
		return nil
	}
	return answer.Left.Since(project)
}

// edited leaves out the files that a tool created or deleted, such as its cache.
func edited(changes []patch.Change) []patch.Change {
	return slices.DeleteFunc(changes, func(c patch.Change) bool { return c.Old == nil || c.New == nil })
}

// runFixers runs the fixing form of each formatter and linter in the command:
// each by itself, and then all in turn, since one silent check reads like the next.
func runFixers(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	if d := p.First(); d.AtRunTime || d.Stage() < diag.StageTypes {
		return nil
	}
	together, layout := p.Project, true
	var lines []string
	for _, call := range p.Calls() {
		for _, pack := range p.Packs {
			for _, fixer := range pack.Tools.Fixers {
				task, ok := fixer.Of(call)
				if !ok {
					continue
				}
				changes := edited(written(ctx, p.Site, together, task))
				changes = slices.DeleteFunc(changes, func(c patch.Change) bool { return lang.Generated(c.File, c.Old) })
				if len(changes) == 0 {
					continue
				}
				together, _ = together.Apply(patch.From(changes)) // the edits come from these very files
				if together == nil {
					return candidates
				}
				together = together.VouchedAs(p.Project)
				layout, lines = layout && fixer.Layout, append(lines, "`"+task.Line+"`")
				c := strategy.Candidate{
					Patch: patch.From(together.Since(p.Project)), Why: "This is what " + few(lines, " and ") + " writes.",
					Evidence: evidence.For(evidence.Tool,
						"The project's own formatter wrote it."), ByTool: layout, Cost: float64(len(lines)),
				}
				if !layout {
					c.Evidence = evidence.For(evidence.Compiler, "The project's own linter wrote it, with the fixes that it calls safe.")
				}
				candidates = append(candidates, c)
			}
		}
	}
	return candidates
}

// locks brings a lock file up to date with its manifest. It adds no package
// that the manifest does not ask for.
func locks(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	calls := p.Calls()
	for _, pack := range p.Packs {
		for _, lock := range pack.Tools.Locks {
			if !lock.Behind.MatchString(p.Report.Output) || len(calls) == 0 {
				continue
			}
			from := path.Join(calls[len(calls)-1].Dir, lock.Manifest)
			if p.First().File != "" {
				from = p.First().File
			}
			dir := p.Project.Above(from, lock.Manifest)
			if file := path.Join(dir, lock.File); p.Project.Read(file) != nil && len(p.Project.Ignored([]string{file})) > 0 {
				why := fmt.Sprintf("%s is behind %s, and git ignores it, so no patch can mend it. Run `%s`.", file, lock.Manifest,
					lock.Update[0])
				return append(candidates, strategy.HandOver(why, nil, nil))
			}
			for _, line := range lock.Update {
				changes := written(ctx, p.Site, p.Project, lang.Task{Dir: dir, Line: line})
				changes = slices.DeleteFunc(changes, func(c patch.Change) bool {
					return path.Base(c.File) != lock.File && path.Base(c.File) != lock.Manifest
				})
				if len(changes) > 0 && !slices.ContainsFunc(changes, func(c patch.Change) bool { return declaresMore(lock, c) }) {
					why := lock.File + " is behind " + lock.Manifest + "; this is what `" + line + "` writes."
					candidates = append(candidates, strategy.Candidate{
						Patch: patch.From(changes), Why: why, ByTool: true, Cost: float64(len(candidates)),
						Evidence: evidence.For(evidence.Tool, "The project's own package manager wrote %s.", lock.File),
					})
				}
			}
		}
	}
	return candidates
}

func declaresMore(lock lang.Lock, c patch.Change) bool {
	if path.Base(c.File) != lock.Manifest {
		return false
	}
	return lock.Declared == nil || slices.ContainsFunc(lock.Declared(c.New), func(name string) bool {
		return !slices.Contains(lock.Declared(c.Old), name)
	})
}

// Stale reports installed packages that differ from the lock file. They can look
// like any fault of the source but one of syntax, or a finding of a linter that is not among them.
func Stale(ctx context.Context, site lang.Site, packs lang.Packs, red *diag.Report) *diag.Environment {
	for _, d := range red.Diagnostics {
		for _, pack := range packs {
			concerned := pack == packs.For(d.File) || d.File == "" && pack.Tools.Runs != nil && site.Runs(pack.Tools.Runs)
			if concerned && d.Kind != diag.Syntax && pack.Tools.Stale != nil {
				stale := pack.Tools.Stale(ctx, site, d.File)
				if stale != nil && (d.Kind == diag.Lint || d.Kind == diag.Unused) && !strings.Contains(stale.Cause, d.Tool) {
					return nil
				}
				return stale
			}
		}
	}
	return nil
}
