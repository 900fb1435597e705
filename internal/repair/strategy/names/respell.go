package names

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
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
	name  string
	use   *tree.Node // nil if the name is not an identifier of the tree, as within a format
	words *vocabulary
	costs map[string]float64 // of the names that may have been meant
}

// respell replaces a name by the nearest ones that may stand in its place.
// known holds those that the toolchain has just listed.
func respell(s *lang.ErrorSite, known []string) (candidates []strategy.Candidate) {
	if s.Error.Name == "" {
		return nil
	}
	r := &respelling{ErrorSite: s, name: s.Error.Name, use: s.Named(), words: newVocabulary(s.Site, s.File), costs: map[string]float64{}}
	r.consider(inScope, known...)
	if known == nil {
		r.considerAll()
	}
	for _, meant := range slices.Sorted(maps.Keys(r.costs)) {
		c := strategy.Candidate{Patch: r.atUses(meant), Why: fmt.Sprintf("%s should be %s.", r.name, meant), Cost: r.costs[meant], Evidence: typo(r.name, meant)}
		if edit, odd := r.atDeclaration(meant); odd {
			// Either edit gives the same program, so the two are no rivals.
			candidates = append(candidates, strategy.Candidate{Patch: patch.Patch{edit}, Why: fmt.Sprintf("%s is declared as %s.", r.name, meant), Cost: c.Cost, Evidence: c.Evidence})
			c.Cost += 2
		}
		if len(c.Patch) > 0 {
			candidates = append(candidates, c)
		}
	}
	return strategy.By("misspelled-name", candidates)
}

// typo calls it a guess to take one short or numbered name for another.
func typo(typed, meant string) evidence.Evidence {
	letters := func(name string) string { return strings.TrimRight(name, "0123456789") }
	if !strings.EqualFold(typed, meant) && (max(len(typed), len(meant)) < 3 || letters(typed) == letters(meant)) {
		return evidence.Evidence{}
	}
	return evidence.For(evidence.Typo, "%s is near to %s.", typed, meant)
}

func (r *respelling) consider(extra float64, names ...string) {
	for _, name := range names {
		if cost := spell.Slips(r.name, name) + extra; cost < cmp.Or(r.costs[name], math.Inf(1)) {
			r.costs[name] = cost
		}
	}
}

func (r *respelling) considerAll() {
	names, isMember, assigned := r.Pack.Names, r.Error.Kind == diag.Member, r.isAssigned()
	r.consider(inLibrary, r.Error.Hints...)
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
			r.consider(inLibrary, strings.FieldsFunc(n.Text(), func(c rune) bool { return strings.ContainsRune(" \t\r\n\"'/.,;:(){}<>", c) })...)
		}
	}
	for _, d := range r.Declarations() {
		switch {
		case d.Scope.Is(r.Pack.Kinds.Class...) && isMember:
			r.consider(inScope, d.Name.Text())
		case !isMember && d.Scope.Contains(r.Node()):
			r.consider(inScope+r.misfit(d), d.Name.Text())
		}
	}
	for word := range r.words.code {
		switch {
		case assigned && (slices.Contains(names.Builtins, word) || slices.Contains(r.Pack.Syntax.Keywords, word)):
		case isMember && r.words.members[word]:
			r.consider(inLibrary, word)
		case r.words.homes[word] == r.Path && !r.words.members[word]:
			r.consider(inFile, word)
		case isMember || !r.words.members[word] || r.words.homes[word] != r.Path:
			r.consider(inProject, word)
		}
	}
}

func (r *respelling) isAssigned() bool {
	return r.use.Sibling(1).Is("=") || r.use.Up().Sibling(1).Is("=") && r.use.Parent.Is("expression_list")
}

// misfit is the cost of a declaration that comes too late, in a block that has
// ended, or is a function where none is called.
func (r *respelling) misfit(d lang.Declaration) (cost float64) {
	at := r.Node()
	if d.Scope.Is(r.Pack.Kinds.Function...) && (r.Statement(d.Name).Start > at.Start || r.Statement(d.Name).Contains(at) && d.Name.Field == "left") {
		cost += 0.4
	}
	if block := d.Name.Enclosing(r.Pack.Kinds.Block...); block != nil && !block.Contains(at) && !r.Pack.Names.FunctionScope {
		cost += 0.4
	}
	if d.By.Is(r.Pack.Kinds.Function...) && d.Name.Field == "name" != strings.HasPrefix(r.use.Sibling(1).Text(), "(") {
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
	if r.Error.Kind != diag.Export && slices.ContainsFunc(r.Declarations(), func(d lang.Declaration) bool { return slices.Contains(uses, d.Name) }) {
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

// atDeclaration returns the edit that gives a declaration the unknown name. It
// reports whether that is the likelier slip: nothing uses the declared name,
// and it is the rarer or the odder of the two.
func (r *respelling) atDeclaration(declared string) (patch.Edit, bool) {
	f, d := r.File, r.Declared(declared, r.Node())
	if home := r.words.homes[declared]; d.Name == nil && r.words.code[declared] == 1 {
		f = r.Pack.Parse(home, r.Project.Read(home))
		for _, n := range f.Uses(declared, f.Root) {
			if n.Sibling(1).Is("=", ":") || n.Up().Sibling(1).Is("=") || slices.ContainsFunc(f.Declarations(), func(d lang.Declaration) bool { return d.Name == n }) {
				d = lang.Declaration{Name: n, Scope: f.Root}
			}
		}
	}
	local := d.Scope.Is(r.Pack.Kinds.Function...)
	if d.Name == nil || len(f.Uses(declared, d.Scope)) > 1 || !local && r.words.code[declared] > 1 || d.Name.Enclosing(r.Pack.Kinds.Import...) != nil {
		return patch.Edit{}, false
	}
	uses := r.words.code[r.name]
	if local {
		uses = len(r.Uses(r.name, d.Scope))
	}
	return f.Replace(d.Name, "%s", r.name), uses > 1 || r.Pack.IsTest(r.Path) && !r.Pack.IsTest(f.Path) || r.words.oddness(declared, 1) > r.words.oddness(r.name, 1)
}
