package memory

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang/role"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/delta"
)

// maxPattern is the size in bytes of the largest code that is made a pattern.
const maxPattern = 1000

// A Pattern is an edit with holes for what is particular to its place.
type Pattern struct {
	Language string `json:"language"`
	Before   Shape  `json:"before"`
	// After is the new code in pieces: text, and holes.
	After   []Shape  `json:"after"`
	Imports []string `json:"imports,omitempty"`
}

// A Shape is a hole, with its number from 1, or a token, or a node with parts.
type Shape struct {
	Hole  int     `json:"hole,omitempty"`
	Text  string  `json:"text,omitempty"`
	Kind  string  `json:"kind,omitempty"`
	Parts []Shape `json:"parts,omitempty"`
}

// Generalise returns the one pattern that makes all of some changes, apart from imports, or nil if there is none.
func Generalise(packs lang.Packs, changes []patch.Change) (pattern *Pattern) {
	var imports []string
	for _, c := range changes {
		pack := packs.For(c.File)
		if pack == nil || c.Old == nil || c.New == nil {
			return nil
		}
		old := pack.Parse(c.File, c.Old)
		for _, hunk := range c.Edits() {
			src, _ := patch.Patch{hunk}.Apply(c.File, c.Old) // it comes from this very text
			now := pack.Parse(c.File, src)
			if added := strings.TrimSpace(hunk.Text); delta.Import(now, now.Root.At(hunk.Start+strings.Index(hunk.Text, added))) != nil {
				imports = append(imports, added)
				continue
			}
			p := generalise(old, now)
			if p == nil || pattern != nil && !reflect.DeepEqual(p, pattern) {
				return nil
			}
			pattern = p
		}
	}
	if pattern != nil {
		pattern.Imports = slices.Compact(imports)
	}
	return pattern
}

// generalise makes a pattern of two files that differ in one place.
func generalise(old, now *lang.File) *Pattern {
	a, b := old.Root, now.Root
	// It goes down for as long as just one part differs, and then up to code that says where it applies.
	for len(a.Children) == len(b.Children) && a.Kind == b.Kind {
		var differing []int
		for i := range a.Children {
			if !slices.Equal(a.Children[i].Tokens(), b.Children[i].Tokens()) {
				differing = append(differing, i)
			}
		}
		if len(differing) != 1 {
			break
		}
		a, b = a.Children[differing[0]], b.Children[differing[0]]
	}
	kinds := old.Pack.Kinds
	for a.Parent != nil && !a.Is(slices.Concat(kinds.Call, kinds.Binary, kinds.Index, kinds.Assignment)...) && old.Statement(a) != a {
		a, b = a.Parent, b.Parent
	}
	if a == old.Root || a.Errors() > 0 || max(a.End-a.Start, b.End-b.Start) > maxPattern {
		return nil
	}
	g := generaliser{old: old, now: b}
	p := &Pattern{Language: old.Pack.Name, Before: g.shape(a, true)}
	done, dedent := b.Start, strings.NewReplacer("\r", "", "\n"+source.Indent(now.Src, b.Start), "\n").Replace
	for n := range b.All() {
		if hole := slices.Index(g.holes, n.Text()) + 1; hole > 0 && n.Start >= done && n.Named &&
			!lang.IsMember(n) && n.Field != "name" && !n.Up().Is(kinds.String...) {
			p.After, done = append(p.After, Shape{Text: dedent(string(now.Src[done:n.Start]))}, Shape{Hole: hole}), n.End
		}
	}
	p.After = append(p.After, Shape{Text: dedent(string(now.Src[done:b.End]))})
	return p
}

type generaliser struct {
	old   *lang.File
	now   *tree.Node
	holes []string // the text of each
}

// shape makes a hole of each variable, and of each argument that the new code keeps.
func (g *generaliser) shape(n *tree.Node, top bool) Shape {
	d := g.old.Declared(n.Text(), n)
	variable := n.Is(role.Variable) && !lang.IsMember(n) && n.Field != "name" && d.Name != nil &&
		delta.Import(g.old, d.Name) == nil && g.old.CallOf(n) == nil
	kept := n.Named && (n.Up().Field == "arguments" && !n.Is(role.NamedArgument) || n.Field == "value" &&
		n.Parent.Is(role.NamedArgument, role.Pair)) &&
		slices.ContainsFunc(slices.Collect(g.now.All(n.Kind)), func(other *tree.Node) bool { return other.Text() == n.Text() })
	if !top && (variable || kept) {
		if !slices.Contains(g.holes, n.Text()) {
			g.holes = append(g.holes, n.Text())
		}
		return Shape{Hole: slices.Index(g.holes, n.Text()) + 1}
	}
	if len(n.Tokens()) <= 1 {
		return Shape{Text: strings.Join(n.Tokens(), "")}
	}
	s := Shape{Kind: n.Kind}
	for _, child := range significant(n) {
		s.Parts = append(s.Parts, g.shape(child, false))
	}
	return s
}

func significant(n *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(c *tree.Node) bool { return c.IsComment() || c.Is(",", ";") })
}

// Apply returns the edits that make the pattern at a node, or nil if it does not match there.
func (p *Pattern) Apply(f *lang.File, n *tree.Node) patch.Patch {
	holes := map[int]*tree.Node{}
	if f.Pack.Name != p.Language || !p.Before.matches(n, holes) {
		return nil
	}
	var text strings.Builder
	for i, piece := range p.After {
		value := holes[piece.Hole]
		// An operation needs brackets unless it is a whole argument.
		next := cmp.Or(p.After[min(i+1, len(p.After)-1)].Text, ")")
		if value.Is(slices.Concat(f.Pack.Kinds.Binary, f.Pack.Kinds.Ternary)...) && !strings.ContainsAny(next[:1], ",)]") {
			text.WriteString("(" + value.Text() + ")")
		} else {
			text.WriteString(strings.ReplaceAll(piece.Text, "\n", "\n"+source.Indent(f.Src, n.Start)) + value.Text())
		}
	}
	edits := patch.Patch{f.Replace(n, "%s", text.String())}
	for _, line := range p.Imports {
		if !strings.Contains(string(f.Src), line) {
			edits = append(edits, f.AddImport(line))
		}
	}
	return edits
}

func (s Shape) matches(n *tree.Node, holes map[int]*tree.Node) bool {
	switch {
	case s.Hole > 0:
		holes[s.Hole] = cmp.Or(holes[s.Hole], n)
		return n.Named && holes[s.Hole].Text() == n.Text()
	case s.Kind == "":
		return strings.Join(n.Tokens(), "") == s.Text
	}
	return n.Kind == s.Kind && slices.EqualFunc(s.Parts, significant(n),
		func(part Shape, child *tree.Node) bool { return part.matches(child, holes) })
}
