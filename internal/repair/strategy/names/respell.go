package names

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/repair/strategy"
)

// What it adds to a name's cost, in slips, to be known only so well.
const (
	inScope   = 0.0
	inLibrary = 0.15
	inFile    = 0.6
	inProject = 0.8
)

// A respelling is the search for what was meant by one unknown name.
type respelling struct {
	*lang.ErrorSite
	base    *source.Project // the user's last revision
	name    string
	use     *tree.Node // nil if the name is not an identifier of the tree, as within a format
	listed  []string   // by the toolchain, as the members of the name's owner
	words   vocabulary
	costs   map[string]float64 // of the names that may have been meant
	visible []string           // those of them that are sure to be known at the use
}

// respell replaces a name by the nearest ones that may stand in its place.
func respell(ctx context.Context, p *strategy.Problem, s *lang.ErrorSite) (candidates []strategy.Candidate) {
	if s.Error.Name == "" {
		return nil
	}
	r := &respelling{
		ErrorSite: s, base: p.Work.Base(p.Project), name: s.Error.Name, use: s.Named(),
		words: newVocabulary(ctx, s.Site, s.File), costs: map[string]float64{},
	}
	// An error offers one name at most, which does not show that there is only one.
	if ask := s.Pack.Names.MembersOf; ask != nil && s.Error.Owner != "" && s.Error.Kind != diag.Undefined {
		r.listed = ask(ctx, s)
	}
	r.considerAll(ctx)
	near := slices.SortedFunc(maps.Keys(r.costs), func(a, b string) int {
		return cmp.Or(cmp.Compare(r.costs[a], r.costs[b]), cmp.Compare(a, b))
	})
	for i, meant := range near[:min(len(near), most)] {
		// Whatever is no further than an earlier name is its rival, and so must be tried if that one works.
		if first := slices.IndexFunc(near[:i], func(other string) bool { return r.noFurther(meant, other) }); first >= 0 {
			r.costs[meant] = r.costs[near[first]]
		}
		if c := r.candidate(meant); len(c.Patch) > 0 && ctx.Err() == nil {
			candidates = append(candidates, c)
		}
	}
	return strategy.By("misspelled-name", candidates)
}

func (r *respelling) noFurther(a, b string) bool {
	return spell.Distance(r.name, a) <= spell.Distance(r.name, b)
}

// candidate returns the edit that makes the unknown name and a known one agree. Its patch is empty if none may be made.
func (r *respelling) candidate(meant string) strategy.Candidate {
	c := strategy.Candidate{Patch: r.atUses(meant), Why: fmt.Sprintf("%s should be %s.", r.name, meant), Cost: r.costs[meant]}
	c.Evidence = r.Typo(r.name, meant, r.listed...)
	if r.Pack.Names.Foreign[r.name] == meant && !r.isOwn(r.Error.Owner) {
		c.Evidence = evidence.For(evidence.Rule, "%s is other languages' word for %s.", r.name, meant)
	}
	if r.measures(meant) {
		c.Evidence = evidence.For(evidence.Rule, "The code asks for the size of %s, and the collection in scope is %s.", r.name, meant)
	}
	// A keyword has no family of like names, so any non-word that is one slip from it is that slip.
	if slices.Contains(r.Pack.Syntax.Keywords, meant) && spell.Distance(r.name, meant) == 1 && len(meant) > 3 &&
		r.name == strings.ToLower(r.name) && !spell.IsWord(r.name) && len(spell.Words(r.name)) == 1 {
		c.Evidence = evidence.For(evidence.Typo, "%s is no word, and the keyword %s is its near neighbour.", r.name, meant)
	}
	if edit, e, ok := r.atDeclaration(meant); ok {
		c.Patch, c.Why, c.Evidence = patch.Patch{edit}, fmt.Sprintf("%s is declared as %s.", r.name, meant), e
	}
	if c.Has(evidence.RealWords) && r.inTest() {
		return strategy.Candidate{} // the test asks for something that is not written yet
	}
	if at := slices.IndexFunc(r.visible, func(other string) bool { return other != meant && r.noFurther(other, meant) }); at >= 0 {
		c.Evidence = spell.Ambiguous(c.Evidence, r.name, r.visible[at])
	}
	c.Tentative = c.Grade() == evidence.Guess && r.Error.Kind == diag.Undefined && !slices.Contains(r.visible, meant)
	return c
}

func (r *respelling) inTest() bool {
	return r.Pack.IsTest(r.Path) || r.InTest(r.use)
}

// isOwn reports whether the project declares a type, whose missing members are then not the library's.
func (r *respelling) isOwn(owner string) bool {
	return owner != "" && r.Error.Kind == diag.Member && slices.ContainsFunc(r.WithMentioning(owner), func(f *lang.File) bool {
		return f.TopLevel(owner).By.Is(f.Pack.Kinds.Class...)
	})
}

func (r *respelling) consider(extra float64, names ...string) {
	for _, name := range names {
		if cost := spell.Slips(r.name, name) + extra; cost < cmp.Or(r.costs[name], math.Inf(1)) {
			if r.costs[name] = cost; extra == inScope {
				r.visible = append(r.visible, name)
			}
		}
	}
}

func (r *respelling) considerAll(ctx context.Context) {
	names, isMember, assigned := r.Pack.Names, r.Error.Kind == diag.Member, r.isAssigned()
	r.consider(inLibrary, slices.Concat(r.Error.Hints, r.listed)...)
	if meant := names.Foreign[r.name]; meant != "" {
		r.costs[meant] = 1.2
	}
	if isMember {
		r.consider(inLibrary, names.Members...)
		if r.use.Sibling(-1).Is("::") {
			r.consider(inLibrary, names.Builtins...)
		}
	} else if !assigned {
		r.consider(inLibrary, names.Builtins...)
		r.consider(2*inLibrary, r.Pack.Syntax.Keywords...)
		for n := range r.Root.All(r.Pack.Kinds.Import...) {
			r.consider(inLibrary, wordsOf(n.Text())...)
		}
	}
	at := r.Node()
	for _, d := range r.Declarations() {
		switch {
		case ctx.Err() != nil:
			return
		case !spell.Near(r.name, d.Name.Text()):
		case d.Scope.Is(r.Pack.Kinds.Class...) && isMember:
			r.consider(inLibrary/2, d.Name.Text()) // of some class, and perhaps not this one
		case !isMember && d.Scope.Contains(at):
			r.consider(inScope+r.misfit(d, at), d.Name.Text())
		}
	}
	for word, m := range r.words {
		switch {
		case ctx.Err() != nil:
			return
		case assigned && (slices.Contains(names.Builtins, word) || slices.Contains(r.Pack.Syntax.Keywords, word)):
		case isMember && m.member:
			r.consider(inLibrary, word)
		case m.home == r.Path && !m.member:
			r.consider(inFile, word)
		case isMember || !m.member || m.home != r.Path || r.Error.Kind == diag.Export:
			r.consider(inProject, word)
		}
	}
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !lex.IsWord(c) })
}

func (r *respelling) isAssigned() bool {
	return r.use.Sibling(1).Is("=") || r.use.Up().Sibling(1).Is("=") && r.use.Parent.Is(r.Pack.Names.Patterns...)
}

// misfit is the cost of a declaration that comes too late, in a block that has
// ended, or is a function where none is called.
func (r *respelling) misfit(d lang.Declaration, at *tree.Node) (cost float64) {
	kinds, statement := r.Pack.Kinds, r.Statement(d.Name)
	if d.Scope.Is(kinds.Function...) && (statement.Start > at.Start || statement.Contains(at) && d.Name.Field == "left") {
		cost += 0.4
	}
	if block := d.Name.Enclosing(kinds.Block...); block != nil && !block.Contains(at) && !r.Pack.Names.FunctionScope {
		cost += 0.4
	}
	if d.By.Is(kinds.Function...) && d.Name.Field == "name" != strings.HasPrefix(r.use.Sibling(1).Text(), "(") {
		cost += 0.3
	}
	return cost
}

// uses returns the places of the same slip: each mention in the function, or
// in the file for a name that it imports, unless the name also means something there.
func (r *respelling) uses() []*tree.Node {
	if r.use == nil {
		return nil
	}
	scope := r.Function(r.use)
	if scope == nil || r.Error.Kind == diag.Export {
		scope = r.Root
	}
	uses := slices.DeleteFunc(r.Uses(r.name, scope), func(n *tree.Node) bool {
		return lang.IsMember(n) != lang.IsMember(r.use) || lang.IsMember(n) && n.Sibling(-2).Text() != r.use.Sibling(-2).Text()
	})
	if r.Error.Kind != diag.Export && slices.ContainsFunc(uses, r.Declares) {
		return []*tree.Node{r.use}
	}
	return uses
}

func (r *respelling) atUses(meant string) (edits patch.Patch) {
	for _, n := range r.uses() {
		edits = append(edits, r.Replace(n, "%s", meant))
	}
	start, end := source.Line(r.Src, r.Error.Line)
	if at := bytes.Index(r.Src[start:end], []byte(r.name)); edits == nil && at >= 0 {
		edits = patch.Patch{{File: r.Path, Start: start + at, End: start + at + len(r.name), Text: meant}}
	}
	return edits
}
