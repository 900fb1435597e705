package merge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// File merges a file that has conflict markers. ancestor is the file before
// both sides, or nil. The error says, as the end of a sentence, why it cannot.
func File(pack *lang.Pack, file string, src, ancestor []byte) ([]byte, error) {
	base, ours, theirs, err := versions(src, ancestor)
	if err != nil {
		return nil, err
	}
	b, o, t := pack.Parse(file, base), pack.Parse(file, ours), pack.Parse(file, theirs)
	if o.Root.Errors() > b.Root.Errors() || t.Root.Errors() > b.Root.Errors() {
		return nil, errors.New("one side does not parse by itself")
	}
	m := merger{pack.Kinds}
	text, err := m.lists(whole(b), whole(o), whole(t))
	if err == nil && tree.Parse(pack.Grammar(file), []byte(text)).Errors() > b.Root.Errors() {
		err = errors.New("the two sides do not parse together")
	}
	return []byte(text), err
}

// versions returns a file before both sides, and as each has it.
func versions(src, ancestor []byte) (base, ours, theirs []byte, err error) {
	if base, ours, theirs = Sides(src); base == nil {
		base = ancestor
	}
	if base == nil {
		err = errors.New("what the file was before both sides is not known")
	}
	return base, ours, theirs, err
}

type merger struct{ kinds lang.Kinds }

// An item is a child of a node, with the blanks and the comma before it.
type item struct {
	*tree.Node
	gap string
}

// A list is a node's children, and what follows the last.
type list struct {
	node  *tree.Node
	items []item
	tail  string
}

func whole(f *lang.File) list { return listOf(f.Root, string(f.Src), 0) }

// listOf splits a text, which begins at an offset of the node's file.
func listOf(n *tree.Node, text string, offset int) list {
	l, done := list{node: n}, 0
	for _, child := range n.Children {
		if !child.Is(",") && strings.TrimSpace(child.Text()) != "" {
			l.items, done = append(l.items, item{child, text[done : child.Start-offset]}), child.End-offset
		}
	}
	l.tail = text[done:]
	return l
}

func clash(n *tree.Node, what string) error {
	line, _, _ := strings.Cut(n.Text(), "\n")
	return fmt.Errorf("%s `%s`", what, strings.TrimSpace(line))
}

// nodes merges three versions of one node.
func (m merger) nodes(base, ours, theirs *tree.Node) (string, error) {
	switch b, o, t := base.Text(), ours.Text(), theirs.Text(); {
	case b == o:
		return t, nil
	case b == t || o == t:
		return o, nil
	case ours.Kind != base.Kind || theirs.Kind != base.Kind || !m.divisible(base):
		return "", clash(base, "both sides change")
	}
	of := func(n *tree.Node) list { return listOf(n, n.Text(), n.Start) }
	return m.lists(of(base), of(ours), of(theirs))
}

// divisible reports whether changes to two parts of a node can be independent.
// Within one expression or simple statement they are not.
func (m merger) divisible(n *tree.Node) bool {
	holdsList := n.First(slices.Concat(m.kinds.Block, m.kinds.Import, []string{role.Unordered})...) != nil
	return len(n.Children) > 0 && !n.Is(m.kinds.String...) && (holdsList || n.Enclosing(m.kinds.Import...) != nil)
}

func (m merger) unordered(n *tree.Node) bool {
	groups := strings.HasPrefix(n.Up().Up().Up().Child("function").Text(), "describe")
	return n.Parent == nil || n.Is(role.Unordered) || n.Parent.Is(m.kinds.Class...) && n.Is(m.kinds.Block...) || groups
}

// name returns what a declaration, an import or a test is known by, or "".
func (m merger) name(n *tree.Node) string {
	if inner := n.Child("definition", "declaration"); inner != nil {
		n = inner
	}
	if n.Is(role.Statement, role.Declaring) && len(n.Parts()) == 1 {
		n = n.Part(0)
	}
	callee := n.Child("function").Text()
	switch {
	case n.Is(role.ImportFrom) && n.Child("source", "module_name") != nil:
		return n.Kind + " " + n.Child("source", "module_name").Text()
	case n.Is(m.kinds.Import...) && n.First(role.ImportGroup) != nil:
		return n.Kind
	case n.Enclosing(m.kinds.Import...) != nil || n.Is(role.ExportOfName, role.Shorthand):
		return n.Text()
	case callee == "test" || callee == "it" || callee == "describe":
		return "test " + n.First(m.kinds.String...).Text()
	case n.Is(role.Pair) || n.Is(role.Binding) && n.Child("left").Is(role.Variable):
		return n.Child("key", "left").Text()
	case n.Is(role.Impl):
		return "impl " + n.Child("trait").Text() + " " + n.Child("type").Text()
	case lang.NameOf(n) == "TEST" || lang.NameOf(n) == "TEST_F":
		return n.Child("declarator").Text()
	case n.Child("name", "declarator") != nil && !n.Is(m.kinds.Call...):
		return n.Child("receiver").First(role.TypeName).Text() + " " + lang.NameOf(n)
	}
	return ""
}

// lists merges the children of three versions of a node.
func (m merger) lists(base, ours, theirs list) (string, error) {
	o, t := m.align(base, ours), m.align(base, theirs)
	var out []item
	var texts []string
	for i := 0; i <= len(base.items); i++ {
		added, err := m.additions(base, i, o, t)
		if err != nil {
			return "", err
		}
		for _, it := range added {
			out, texts = append(out, it), append(texts, it.Text())
		}
		if i == len(base.items) {
			break
		}
		was, a, b := base.items[i], o.kept[i], t.kept[i]
		if a.Node == nil || b.Node == nil {
			if left := a.Text() + b.Text(); left != "" && left != was.Text() {
				return "", clash(was.Node, "one side changes what the other removes:")
			}
			continue
		}
		text, err := m.nodes(was.Node, a.Node, b.Node)
		if err != nil {
			return "", err
		}
		if a.gap == was.gap {
			a.gap = b.gap
		}
		out, texts = append(out, a), append(texts, text)
	}
	if err := m.distinct(out, ours, theirs); err != nil {
		return "", err
	}
	if ours.tail == base.tail {
		ours.tail = theirs.tail
	}
	return join(out, texts, ours, theirs) + ours.tail, nil
}

// additions returns what the two sides put before an item of the base.
func (m merger) additions(base list, i int, o, t alignment) ([]item, error) {
	ours, theirs := o.added[i], t.added[i]
	same := func(a, b item) bool { return a.Text() == b.Text() }
	if slices.EqualFunc(ours, theirs, same) {
		return ours, nil
	}
	free := m.unordered(base.node)
	if len(ours) > 0 && len(theirs) > 0 {
		for _, it := range slices.Concat(ours, theirs) {
			if !free || m.name(it.Node) == "" && !isNote(it.Node) {
				return nil, clash(it.Node, "both sides add code at one place, and its order may matter:")
			}
		}
		return m.sorted(base, append(slices.Clone(ours), withoutRepeats(theirs, ours)...)), nil
	}
	// What is put next to a statement may rely on it.
	for _, beside := range []int{i - 1, i} {
		if 0 <= beside && beside < len(base.items) && !free && (o.kept[beside].Node == nil) != (t.kept[beside].Node == nil) &&
			(len(ours) > 0) == (t.kept[beside].Node == nil) {
			return nil, clash(base.items[beside].Node, "one side adds code beside what the other removes:")
		}
	}
	return slices.Concat(ours, theirs), nil
}

// sorted puts new imports in the order of their names.
func (m merger) sorted(base list, added []item) []item {
	isImport := func(it item) bool {
		return base.node.Enclosing(m.kinds.Import...) != nil && !isNote(it.Node) || it.Is(m.kinds.Import...)
	}
	key := func(it item) string {
		name := cmp.Or(it.Child("source", "module_name", "path"), it.Node).Text()
		if it.Child("module_name") != nil {
			name = "~" + name // "from a import b" follows every "import c"
		}
		return strings.ToLower(name)
	}
	// A blank line parts groups, whose order is not that of their names.
	if slices.ContainsFunc(added, func(it item) bool { return !isImport(it) || strings.Count(it.gap, "\n") > 1 }) {
		return added
	}
	return slices.SortedStableFunc(slices.Values(added), func(a, b item) int { return strings.Compare(key(a), key(b)) })
}

// isNote reports whether a node only tells of the one after it.
func isNote(n *tree.Node) bool { return n.IsComment() || n.Is(role.Attribute, role.Decorator, ";") }

// withoutRepeats drops the items that the other side adds too, with their notes.
func withoutRepeats(items, others []item) (kept []item) {
	notes := 0
	for _, it := range items {
		switch {
		case isNote(it.Node):
			kept, notes = append(kept, it), notes+1
		case slices.ContainsFunc(others, func(other item) bool { return other.Text() == it.Text() }):
			kept, notes = kept[:len(kept)-notes], 0
		default:
			kept, notes = append(kept, it), 0
		}
	}
	return kept
}

// distinct refuses a name that the merge declares more often than either side.
func (m merger) distinct(out []item, ours, theirs list) error {
	count := func(items []item) map[string]int {
		names := map[string]int{}
		for _, it := range items {
			names[m.name(it.Node)]++
		}
		return names
	}
	all, o, t := count(out), count(ours.items), count(theirs.items)
	for _, it := range out {
		if name := m.name(it.Node); name != "" && all[name] > max(o[name], t[name]) && !it.Is(role.ImportFrom) {
			return clash(it.Node, "both sides declare")
		}
	}
	return nil
}

// join writes items out. One that was the first of its list and no longer is,
// or the other way round, gets the gap that its place calls for.
func join(items []item, texts []string, sides ...list) string {
	follows := func(list []item, i int) bool { return i > 0 && list[i-1].Named && list[i-1].Field != "module_name" }
	usual := map[bool]string{}
	wasLater := map[*tree.Node]bool{}
	for _, side := range sides {
		for i, it := range side.items {
			if wasLater[it.Node] = follows(side.items, i); it.Named && it.Field != "module_name" {
				usual[follows(side.items, i)] = it.gap
			}
		}
	}
	if _, ok := usual[true]; !ok {
		usual[true] = "\n"
	}
	var out strings.Builder
	for i, it := range items {
		if later := follows(items, i); it.Named && later != wasLater[it.Node] {
			it.gap = usual[later]
		}
		out.WriteString(it.gap + texts[i])
	}
	return out.String()
}
