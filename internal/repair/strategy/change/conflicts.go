package change

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/merge"
	"github.com/darn/darn/internal/repair/strategy"
)

// conflicts merges the files in conflict whose sides are independent, and hands over the others.
func conflicts(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	merged, e := map[string][]byte{}, evidence.For(evidence.UserDiff, "The two sides change different things, and both are kept.")
	var left []diag.Note
	var failing bool
	for _, file := range inConflict(p) {
		text, err := mergeFile(p, file)
		if lock, ok := lockOf(p.Packs, file); ok {
			var doubt string
			if text, doubt = relock(ctx, p, lock, file, merged, text); text != nil {
				err = nil
			}
			if doubt != "" {
				e = e.But(evidence.Unsafe, "%s", doubt)
			}
		}
		if err == nil {
			merged[file] = text
			continue
		}
		line, _ := source.Position(p.Project.Read(file), merge.Conflicts(p.Project.Read(file))[0].Start)
		left = append(left, diag.Note{File: file, Line: line, Message: fmt.Sprintf("A conflict: %v.", err)})
		failing = failing || p.First().File == "" || p.First().File == file || strings.Contains(p.Report.Output, path.Base(file))
		p.Tell(fmt.Sprintf("%s:%d still has conflict markers: %v.", file, line, err))
	}
	if changes := p.Project.With(merged).Since(p.Project); changes != nil {
		why := "The two sides of the conflict in " + listed(changes) + " are independent, so both are kept."
		candidates = append(candidates, strategy.Candidate{Patch: patch.From(changes), Why: why, Evidence: e, ByTool: true, TryFirst: true})
	}
	if failing || left != nil && len(merged) > 0 {
		why := fmt.Sprintf("The merge conflict at %s:%d needs a person: either side alone would lose someone's work.", left[0].File,
			left[0].Line)
		candidates = append(candidates, strategy.HandOver(why, left, nil))
	}
	return candidates
}

// inConflict returns the files that have markers, among those that git, the user's change or the errors point to.
// Lock files come last, since they are made from the others.
func inConflict(p *strategy.Problem) (files []string) {
	if p.Work != nil {
		files = slices.Clone(p.Work.Unmerged())
	}
	for d := range p.Work.All {
		for _, c := range d.Changes {
			if !strings.Contains("/"+c.File, "/testdata/") && !strings.Contains("/"+c.File, "/fixtures/") {
				files = append(files, c.File)
			}
		}
	}
	for _, d := range p.Report.Diagnostics {
		files = append(files, d.File)
	}
	for _, file := range p.Project.Files() {
		if path.Dir(file) == p.Dir && merge.ByLines(file) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	files = slices.DeleteFunc(slices.Compact(files), func(file string) bool { return merge.Conflicts(p.Project.Read(file)) == nil })
	isLock := func(file string) bool { _, ok := lockOf(p.Packs, file); return ok }
	locks := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !isLock(file) })
	return append(slices.DeleteFunc(files, isLock), locks...)
}

func lockOf(packs lang.Packs, file string) (lang.Lock, bool) {
	locks := lang.Gather(packs, func(p *lang.Pack) []lang.Lock { return p.Tools.Locks })
	at := slices.IndexFunc(locks, func(lock lang.Lock) bool { return lock.File == path.Base(file) })
	if at < 0 {
		return lang.Lock{}, false
	}
	return locks[at], true
}

// relock has the package manager bring a lock file up to date with the merged manifests. It starts from both sides'
// entries, if those could be merged, and else from one side's, which is a reason for doubt.
func relock(ctx context.Context, p *strategy.Problem, lock lang.Lock, file string, merged map[string][]byte, both []byte) ([]byte, string) {
	start, doubt := both, ""
	if start == nil {
		_, start, _ = merge.Sides(p.Project.Read(file))
		doubt = "The other side's versions in " + file + " are resolved anew, and may differ from those that it had."
	}
	project := p.Project.With(merged).With(map[string][]byte{file: start}).VouchedAs(p.Project)
	site := p.Site
	site.Project = project
	if out, err := site.Do(ctx, lang.Task{Dir: path.Dir(file), Line: lock.Update[0]}); err == nil && out.Exit == 0 {
		return out.Left.Read(file), doubt
	}
	return both, ""
}

// mergeFile returns nil with any error.
func mergeFile(p *strategy.Problem, file string) (text []byte, err error) {
	src, pack := p.Project.Read(file), p.Packs.For(file)
	for _, other := range p.Packs {
		if grammar, ok := other.Data[path.Ext(file)]; ok {
			pack = &lang.Pack{Grammars: map[string]tree.Grammar{path.Ext(file): grammar}, Kinds: other.Kinds, Roles: other.Roles}
		}
	}
	var ancestor []byte
	if p.Work != nil {
		ancestor = p.Work.Ancestor(file)
	}
	switch _, isLock := lockOf(p.Packs, file); {
	case lang.Generated(file, src) && !isLock:
		err = errors.New("the file is generated, so merge what it is made from and run its generator")
	case merge.ByLines(file):
		text, err = merge.Lines(file, src, ancestor)
	case pack != nil:
		text, err = merge.File(pack, file, src, ancestor)
	default:
		err = errors.New("darn cannot tell whether the two sides of such a file are independent")
	}
	if err != nil {
		return nil, err
	}
	return text, nil
}

// listed names some files, or the first few.
func listed(changes []patch.Change) string {
	return few(patch.From(changes).Files(), ", ")
}

// few joins the first three of some texts, and counts the rest.
func few(texts []string, separator string) string {
	if len(texts) > 3 {
		texts = append(texts[:3:3], fmt.Sprintf("and %d more", len(texts)-3))
	}
	return strings.Join(texts, separator)
}
