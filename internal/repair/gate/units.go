package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// A unit is a test, a helper of tests, or all the test code of a file that is in neither.
type unit struct {
	f          *changed
	file       *lang.File // the version that it is in
	node       *tree.Node // nil for the rest of a file
	start, end int
	name       string
	isTest     bool
	tokens     []string
	checks     []*tree.Node
}

// A pair is a unit before and after the change. One side may be nil.
type pair struct{ old, now *unit }

func (u *unit) holds(offset int) bool { return u != nil && u.start <= offset && offset < u.end }

func (u *unit) line() int {
	line, _ := source.Position(u.file.Src, u.start)
	return line
}

// edited reports whether the change has altered or deleted an old unit.
func (p pair) edited() bool {
	return p.old != nil && (p.now == nil || !slices.Equal(p.old.tokens, p.now.tokens))
}

// unitsOf returns the units of one version of a file. The rest comes last.
func unitsOf(f *changed, file *lang.File) (units []*unit) {
	rest := &unit{f: f, file: file}
	owner := func(n *tree.Node) *unit {
		if at := slices.IndexFunc(units, func(u *unit) bool { return u.holds(n.Start) }); at >= 0 {
			return units[at]
		}
		return rest
	}
	for _, test := range file.Tests() {
		for function := range test.All(file.Pack.Kinds.Function...) {
			if owner(function) == rest && !groupsTests(function) {
				units = append(units, newUnit(f, file, function))
			}
		}
	}
	var gather func(n *tree.Node)
	gather = func(n *tree.Node) {
		switch u := owner(n); {
		case u == rest && (n.Is(file.Pack.Kinds.Import...) || isRequire(n)):
		case u == rest && slices.ContainsFunc(units, func(inner *unit) bool { return n.Contains(inner.node) }):
			for _, child := range n.Children {
				gather(child)
			}
		case n.IsComment() && !file.Pack.IsTest(file.Path):
			u.tokens = append(u.tokens, n.Text()) // an example in the documentation
		default:
			u.tokens = append(u.tokens, meaning(file, n)...)
		}
	}
	for _, test := range file.Tests() {
		gather(test)
		for _, check := range checksIn(file, test) {
			owner(check).checks = append(owner(check).checks, check)
		}
	}
	return append(units, rest)
}

func newUnit(f *changed, file *lang.File, function *tree.Node) *unit {
	u := &unit{f: f, file: file, node: function, name: nameOf(function)}
	if function.Parent.Is(role.Decorated) {
		u.node = function.Parent
	} else if function.Child("name", "declarator") == nil {
		u.node = file.Statement(function)
	}
	first := u.node
	for first.Sibling(-1).Is(role.Attribute) {
		first = first.Sibling(-1)
	}
	u.start, u.end = first.Start, u.node.End
	if m := file.Pack.Tests.Head.FindSubmatch(file.Src[u.start:u.end]); m != nil {
		for _, name := range m[1:] {
			if len(name) > 0 && !u.isTest {
				u.name, u.isTest = string(name), true
			}
		}
	}
	return u
}

// meaning returns a node's tokens, less those that only style decides.
func meaning(file *lang.File, n *tree.Node) (tokens []string) {
	for _, token := range n.Tokens() {
		isDocstring := file.Pack.Syntax.Offside && strings.HasPrefix(token, `"""`) && !strings.Contains(token, ">>> ") &&
			strings.Contains(string(file.Src), ":\n    "+token)
		if token != "," && token != ";" && !isDocstring {
			tokens = append(tokens, strings.ReplaceAll(token, "'", `"`))
		}
	}
	if output := outputOf(n); output != "" {
		tokens = append(tokens, output)
	}
	return tokens
}

// pairs matches the old units with the new ones: by their code, then by their names, and then by likeness.
func (in *inspection) pairs() (pairs []pair) {
	var old, now []*unit
	for _, f := range in.files {
		if f.pack != nil {
			old, now = append(old, unitsOf(f, f.before)...), append(now, unitsOf(f, f.after)...)
		}
	}
	for _, fit := range []func(a, b *unit) float64{
		func(a, b *unit) float64 {
			return score(a.f == b.f && a.name == b.name && slices.Equal(a.tokens, b.tokens))
		},
		func(a, b *unit) float64 { return score(a.node != nil && slices.Equal(a.tokens, b.tokens)) },
		func(a, b *unit) float64 {
			if a.name != b.name || a.f != b.f && (a.name == "" || a.f.New != nil && b.f.Old != nil) {
				return 0
			}
			return 1 + score(a.f == b.f) + likeness(a.tokens, b.tokens)
		},
		func(a, b *unit) float64 {
			if a.node == nil || a.isTest != b.isTest {
				return 0
			}
			return likeness(a.tokens, b.tokens) - alikeEnough
		},
	} {
		old = slices.DeleteFunc(old, func(a *unit) bool {
			at, best := -1, 0.0
			for i, b := range now {
				if (a.node == nil) == (b.node == nil) {
					if s := fit(a, b); s > best {
						at, best = i, s
					}
				}
			}
			if at >= 0 {
				pairs, now = append(pairs, pair{a, now[at]}), slices.Delete(now, at, at+1)
			}
			return at >= 0
		})
	}
	for _, u := range old {
		pairs = append(pairs, pair{old: u})
	}
	for _, u := range now {
		pairs = append(pairs, pair{now: u})
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		x, y := cmp.Or(a.now, a.old), cmp.Or(b.now, b.old)
		return cmp.Or(cmp.Compare(x.f.File, y.f.File), x.start-y.start)
	})
	return pairs
}

// alikeEnough is the likeness from which a unit under another name is taken for the same.
const alikeEnough = 0.6

func score(fits bool) float64 {
	if fits {
		return 1
	}
	return 0
}

// likeness returns the share of their words that two pieces of code have in common.
func likeness(a, b []string) float64 {
	left, shared, all := map[string]int{}, 0, 0
	for _, token := range a {
		if isWord(token) {
			left[token]++
			all++
		}
	}
	for _, token := range b {
		if isWord(token) {
			if all++; left[token] > 0 {
				left[token]--
				shared += 2
			}
		}
	}
	return float64(shared) / float64(max(all, 1))
}

func isWord(token string) bool { return strings.Trim(token, "()[]{}<>=!&|+-*/%.:?#@") != "" }

// hunks returns those of the change that edit the old unit.
func (u *unit) hunks() patch.Patch {
	return slices.DeleteFunc(slices.Clone(u.f.hunks), func(h patch.Edit) bool {
		if u.node == nil {
			return !u.f.ofTests(h)
		}
		first, _ := source.LineAt(u.file.Src, u.start)
		return h.End <= first && h.Start != first || u.end <= h.Start
	})
}

// names reports whether a runner's id is that of the test, or of one of its cases.
func (u *unit) names(id string) bool {
	for from := 0; u != nil && u.isTest; {
		at := strings.Index(id[from:], u.name)
		if at < 0 {
			return false
		}
		before, after := id[:from+at], id[from+at+len(u.name):]
		begins := before == "" || strings.HasSuffix(before, "> ") || strings.ContainsAny(before[len(before)-1:], ":.#/")
		if begins && (after == "" || strings.ContainsAny(after[:1], "[/(") || strings.HasPrefix(after, " > ")) {
			return true
		}
		from += at + 1
	}
	return false
}
