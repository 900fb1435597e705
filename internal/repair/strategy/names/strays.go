package names

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// Bounds on the search for a slip that gave no error.
const (
	maxStrayFiles = 40
	maxStrays     = 200 // each is looked up in all the project's words
)

// A stray is a name that stands only once, and the known names that are near it.
type stray struct {
	at   *tree.Node
	near []string
}

// strays finds the slips that a dynamic language lets pass: a property that
// nothing has, or a variable that nothing reads beside one that is much like it.
func strays(ctx context.Context, p *strategy.Problem) (candidates []strategy.Candidate) {
	d := p.First()
	if d.File == "" && p.Report.TimedOut { // a loop without end names no place
		if i := slices.IndexFunc(p.Project.Files(), func(file string) bool { return p.Packs.For(file) != nil }); i >= 0 {
			d.File, d.AtRunTime = p.Project.Files()[i], true
		}
	}
	first := p.ErrorSite(d)
	if first == nil || !first.Pack.Names.Dynamic || !d.AtRunTime || d.Kind == diag.Syntax || first.Withdrawn() {
		return nil
	}
	pack, files := first.Pack, []string{d.File}
	for _, frame := range d.Stack {
		files = append(files, frame.File)
	}
	onStack := len(files)
	words, known := newVocabulary(ctx, p.Site, first.File), spell.Index{}
	known.Add(pack.Names.Members...)
	for word := range words {
		known.Add(word)
	}
	seen, judged := map[string]bool{}, 0
	for i, file := range append(files, pack.Neighbours(p.Project, d.File)...) {
		if seen[file] || pack.Grammar(file) == "" || pack.IsTest(file) || len(seen) >= maxStrayFiles || ctx.Err() != nil {
			continue
		}
		seen[file] = true
		s := &lang.ErrorSite{Site: p.Site, File: pack.Parse(file, p.Project.Read(file))}
		for _, found := range append(strayMembers(ctx, s.File, words, known), strayVariables(ctx, s.File)...) {
			unrelated := d.Kind == diag.Undefined && !slices.Contains(found.near, d.Name)
			if unrelated || ctx.Err() != nil || judged >= maxStrays || !found.isSlip() || !isSuspect(p, file, found.at) {
				continue
			}
			judged++
			for _, c := range found.candidates(s) {
				if i >= onStack {
					c.Cost += 0.3
				}
				candidates = append(candidates, c)
			}
		}
	}
	return strategy.By("silent-misspelling", candidates)
}

// isSuspect reports whether an edit is worth a run. Where many tests pass, most odd names are in order, and coverage
// tells which may not be.
func isSuspect(p *strategy.Problem, file string, n *tree.Node) bool {
	const manyTests, likeliest = 20, 40
	if p.Report.Count(diag.Passed) < manyTests || len(p.Suspects()) == 0 {
		return true
	}
	line := locate.Line{File: file, Line: n.Line()}
	return slices.ContainsFunc(p.Suspects()[:min(len(p.Suspects()), likeliest)], func(s locate.Suspect) bool { return s.Line == line })
}

// everyday reports whether a stray is the commonest sort of slip for a name. No error points at it, so no other counts.
func (s stray) everyday(meant string) bool {
	return spell.Slips(s.at.Text(), meant) <= 1 && len(meant) > 2 && spell.IsTypo(s.at.Text(), meant)
}

func (s stray) isSlip() bool { return slices.ContainsFunc(s.near, s.everyday) }

func (s stray) candidates(site *lang.ErrorSite) (candidates []strategy.Candidate) {
	typed := s.at.Text()
	for _, meant := range site.Neighbours(typed, s.near) {
		if s.everyday(meant.Name) && !meant.Has(evidence.RealWords) {
			candidates = append(candidates, strategy.Candidate{
				Patch: patch.Patch{site.Replace(s.at, "%s", meant.Name)}, Evidence: meant.Evidence,
				Why:  fmt.Sprintf("%s, which stands only on line %d of %s, should be %s.", typed, s.at.Line(), site.Path, meant.Name),
				Cost: spell.Slips(typed, meant.Name), Tentative: true,
			})
		}
	}
	return candidates
}

func strayMembers(ctx context.Context, f *lang.File, words vocabulary, known spell.Index) (found []stray) {
	names := f.Pack.Names
	for n := range f.Root.All(f.Pack.Kinds.Identifier...) {
		silent := lang.IsMember(n) && (names.Lenient || n.Parent.Field == "left") || n.Field == "key"
		if !silent || words[n.Text()].count != 1 || slices.Contains(names.Members, n.Text()) || ctx.Err() != nil {
			continue
		}
		near := known.Near(n.Text())
		members := slices.DeleteFunc(slices.Clone(near), func(meant string) bool {
			return !words[meant].member && !slices.Contains(names.Members, meant)
		})
		if len(members) == 0 {
			// A class of a library is often named as a variable is.
			members = slices.DeleteFunc(near, func(meant string) bool { return strings.EqualFold(n.Text(), meant) })
		}
		found = append(found, stray{n, members})
	}
	return found
}

func strayVariables(ctx context.Context, f *lang.File) (found []stray) {
	declared := spell.Index{}
	for _, d := range f.Declarations() {
		declared.Add(d.Name.Text())
	}
	for n := range f.Root.All(f.Pack.Kinds.Identifier[0]) {
		scope := f.Function(n)
		for outer := scope; outer != nil; outer = f.Function(outer.Parent) {
			scope = outer
		}
		typed := n.Text()
		if ctx.Err() != nil || !scope.Child("body").Contains(n) || lang.IsMember(n) || lang.ParamList(f.Function(n)).Contains(n) ||
			f.CountUses(typed, scope) > 1 {
			continue
		}
		// A name from outside the function is in order, unless it leaves one of the function's own unread. Other files may read the rest.
		own := f.Declared(typed, n).Name
		outside := !scope.Contains(own) && (own != nil || slices.Contains(f.Pack.Names.Builtins, typed))
		found = append(found, stray{n, slices.DeleteFunc(declared.Near(typed), func(meant string) bool {
			d := f.Declared(meant, n)
			return d.Name == nil || outside && (!scope.Contains(d.Name) || f.CountUses(meant, d.Scope) > 1)
		})})
	}
	return found
}
