package names

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/locate"
	"github.com/darn/darn/internal/repair/strategy"
)

// maxStrayFiles is how many files are searched for a slip that gave no error.
const maxStrayFiles = 40

// strays finds the slips that a dynamic language lets pass: a property that
// nothing has, or a variable that nothing reads beside one that is much like it.
func strays(p *strategy.Problem) (candidates []strategy.Candidate) {
	d := p.First()
	if d.File == "" && p.Report.TimedOut { // a loop without end names no place
		if i := slices.IndexFunc(p.Project.Files(), func(file string) bool { return p.Packs.For(file) != nil }); i >= 0 {
			d.File, d.AtRunTime = p.Project.Files()[i], true
		}
	}
	pack := p.Packs.For(d.File)
	if pack == nil || !pack.Names.Dynamic || !d.AtRunTime {
		return nil
	}
	files := []string{d.File}
	for _, frame := range d.Stack {
		files = append(files, frame.File)
	}
	onStack := len(files)
	files = append(files, pack.Neighbours(p.Project, d.File)...)
	words, seen := newVocabulary(p.Site, p.Parse(d.File)), map[string]bool{}
	for i, file := range files {
		if seen[file] || pack.Grammar(file) == "" || pack.IsTest(file) || len(seen) >= maxStrayFiles {
			continue
		}
		seen[file] = true
		f := p.Parse(file)
		for _, c := range append(strayMembers(f, words), strayVariables(f)...) {
			if i >= onStack {
				c.Cost += 0.3
			}
			if isSuspect(p, f, c.Patch[0]) {
				candidates = append(candidates, c)
			}
		}
	}
	return strategy.By("silent-misspelling", candidates)
}

// isSuspect reports whether an edit is worth a run. Where many tests pass, most odd names are in order, and coverage tells which may not be.
func isSuspect(p *strategy.Problem, f *lang.File, e patch.Edit) bool {
	const manyTests, likeliest = 20, 40
	if p.Report.Count(diag.Passed) < manyTests || len(p.Suspects()) == 0 {
		return true
	}
	line, _ := source.Position(f.Src, e.Start)
	return slices.ContainsFunc(p.Suspects()[:min(len(p.Suspects()), likeliest)], func(s locate.Suspect) bool { return s.Line == locate.Line{File: f.Path, Line: line} })
}

// rename returns the candidate for a slip, if it is of the everyday sort.
func rename(f *lang.File, n *tree.Node, meant string) []strategy.Candidate {
	slips := spell.Slips(n.Text(), meant)
	if slips > 1 || len(meant) < 3 || strings.Trim(n.Text(), "_") == strings.Trim(meant, "_") || typo(n.Text(), meant).Grade() == evidence.Guess {
		return nil
	}
	why := fmt.Sprintf("%s, which stands only on line %d of %s, should be %s.", n.Text(), n.Line(), f.Path, meant)
	return []strategy.Candidate{{Patch: patch.Patch{f.Replace(n, "%s", meant)}, Why: why, Cost: slips, Evidence: typo(n.Text(), meant), Tentative: true}}
}

func strayMembers(f *lang.File, words *vocabulary) (candidates []strategy.Candidate) {
	known := slices.Clone(f.Pack.Names.Members)
	for _, word := range slices.Sorted(maps.Keys(words.code)) {
		if !slices.Contains(f.Pack.Names.Members, word) {
			known = append(known, word)
		}
	}
	for n := range f.Root.All(f.Pack.Kinds.Identifier...) {
		silent := lang.IsMember(n) && (f.Pack.Names.Lenient || n.Parent.Field == "left") || n.Field == "key"
		if silent && words.code[n.Text()] == 1 && !slices.Contains(f.Pack.Names.Members, n.Text()) {
			for _, meant := range known {
				// A class of a library is often named as a variable is.
				if words.members[meant] || !strings.EqualFold(n.Text(), meant) || slices.Contains(f.Pack.Names.Members, meant) {
					candidates = append(candidates, rename(f, n, meant)...)
				}
			}
		}
	}
	return candidates
}

func strayVariables(f *lang.File) (candidates []strategy.Candidate) {
	for n := range f.Root.All("identifier") {
		scope := f.Function(n)
		for outer := scope; outer != nil; outer = f.Function(outer.Parent) {
			scope = outer
		}
		if scope == nil || lang.IsMember(n) || n.Parent == scope && n.Field == "name" || len(f.Uses(n.Text(), scope)) > 1 || n.Enclosing("parameters", "formal_parameters", "type") != nil {
			continue
		}
		// A name from outside the function is in order, unless it leaves a variable unread.
		outside := !scope.Contains(f.Declared(n.Text(), n).Name) && (f.Declared(n.Text(), n).Name != nil || slices.Contains(f.Pack.Names.Builtins, n.Text()))
		var seen []string
		for _, d := range f.Declarations() {
			meant := d.Name.Text()
			if d.Scope.Contains(n) && !slices.Contains(seen, meant) && spell.Near(n.Text(), meant) && (!outside || len(f.Uses(meant, d.Scope)) == 1 || spell.Slips(n.Text(), meant) < 0.7 && !strings.EqualFold(n.Text(), meant)) {
				seen, candidates = append(seen, meant), append(candidates, rename(f, n, meant)...)
			}
		}
	}
	return candidates
}
