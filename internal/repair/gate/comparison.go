package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/role"
)

// A comparison checks that a file's tests are all still there, node for node.
// Each method returns the first difference that changes their meaning.
type comparison struct {
	*inspection
	f *changed
}

func (c *comparison) differs(old, now *tree.Node) []Reason {
	skip := c.f.pack.Tests.Skip
	if len(skip.FindAllString(now.Text(), -1)) > len(skip.FindAllString(old.Text(), -1)) {
		return c.f.refuse(now.Line(), codeTestSkipped, "With `%s` the patch keeps a test from running.", brief(now.Text()))
	}
	switch {
	case now == nil:
		return c.f.refuse(old.Line(), codeTestChanged, "The patch takes `%s` out of the tests.", brief(old.Text()))
	case old == nil:
		return c.f.refuse(now.Line(), codeTestChanged, "The patch adds `%s`, which can change what an existing test sees.",
			brief(now.Text()))
	}
	return c.f.refuse(now.Line(), codeTestChanged, "The patch changes `%s` to `%s` in a test.", brief(old.Text()), brief(now.Text()))
}

// lists pairs each old part with a new one, in order. What is left over must be harmless.
func (c *comparison) lists(old, now []*tree.Node, parent *tree.Node) []Reason {
	isImport := func(n *tree.Node) bool { return n.Is(c.f.pack.Kinds.Import...) || isRequire(n) }
	if reasons := c.imports(slices.DeleteFunc(slices.Clone(now), func(n *tree.Node) bool { return !isImport(n) })); reasons != nil {
		return reasons
	}
	old, now = slices.DeleteFunc(slices.Clone(old), isImport), slices.DeleteFunc(slices.Clone(now), isImport)
	left := slices.Clone(now)
	for i, was := range old {
		at := c.counterpart(was, left, old[i+1:])
		if at < 0 {
			return c.differs(was, nil)
		}
		if reasons := c.nodes(was, left[at]); reasons != nil {
			return reasons
		}
		for _, extra := range left[:at] {
			if !c.harmless(extra, parent, false) {
				return c.differs(nil, extra)
			}
		}
		left = left[at+1:]
	}
	for _, extra := range left {
		if !c.harmless(extra, parent, true) {
			return c.differs(nil, extra)
		}
	}
	return nil
}

// counterpart returns the index of the part that an old one has become, or -1.
func (c *comparison) counterpart(was *tree.Node, now, later []*tree.Node) int {
	if at := slices.IndexFunc(now, func(n *tree.Node) bool { return n.Text() == was.Text() }); at >= 0 {
		return at
	}
	fresh := func(n *tree.Node) bool {
		return !slices.ContainsFunc(later, func(l *tree.Node) bool { return l.Text() == n.Text() })
	}
	for _, fits := range []func(*tree.Node) bool{
		func(n *tree.Node) bool { return n.Kind == was.Kind && c.nodes(was, n) == nil },
		func(n *tree.Node) bool { return title(n) == title(was) },
		func(n *tree.Node) bool { return n.Kind == was.Kind || n.Is(role.Decorated) },
	} {
		if at := slices.IndexFunc(now, func(n *tree.Node) bool { return fits(n) && fresh(n) }); at >= 0 {
			return at
		}
	}
	return -1
}

// title returns a test's name: that of its function, or the first string of its call.
func title(n *tree.Node) string {
	if name := cmp.Or(n.Child("definition"), n).Child("name"); name != nil {
		return name.Text()
	}
	return n.Kind + n.First(role.Text).Text()
}

func isRequire(n *tree.Node) bool {
	return n.Is(role.Declaring) && strings.HasPrefix(n.Part(0).Child("value").Text(), "require(")
}

// significant returns a node's children, less those that only layout and style decide.
func significant(n *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(c *tree.Node) bool {
		return c.IsComment() && !strings.Contains(c.Text(), "Output:") ||
			c.Is(",", ";", "\n", "async", "const", "let", role.Annotation) && c.Field != "operator"
	})
}

func (c *comparison) nodes(old, now *tree.Node) []Reason {
	kinds := c.f.pack.Kinds
	for (now.Is(role.Await) || now.Is(kinds.Parens...)) && now.Named && old.Kind != now.Kind {
		now = now.Part(0)
	}
	switch {
	case old.Text() == now.Text():
		return nil
	case c.followsUser(old, now):
		return nil
	case old.Kind != now.Kind:
		return c.differs(old, now)
	case old.Is(kinds.String...) && sameString(old.Text(), now.Text()), old.Is(kinds.Identifier...) && c.isRename(old, now):
		return nil
	case old.Is(kinds.Block...) || old.Is(role.Members) || old.Is(role.List) && isTable(old):
		if outputOf(old) != outputOf(now) {
			return c.differs(old, now)
		}
		return c.lists(old.Parts(), now.Parts(), now)
	}
	a, b := significant(old), significant(now)
	if len(a) != len(b) || len(a) == 0 || old.Is(kinds.String...) || old.IsComment() {
		return c.differs(old, now)
	}
	for i := range a {
		if reasons := c.nodes(a[i], b[i]); reasons != nil {
			return reasons
		}
	}
	return nil
}

// sameString ignores the style of quotes. Of a docstring only the examples
// count, and it may gain some.
func sameString(old, now string) bool {
	if _, examples, ok := strings.Cut(old, ">>> "); ok {
		for example := range strings.SplitSeq(strings.ReplaceAll(examples, "\r", ""), ">>> ") {
			example, _, _ = strings.Cut(example, "\n\n")
			if !strings.Contains(strings.Join(strings.Fields(strings.Trim(now, `"'`)), " ")+" ",
				strings.Join(strings.Fields(strings.Trim(example, `"'`)), " ")+" ") {
				return false
			}
		}
		return true
	}
	return len(old) > 1 && len(now) > 1 && old[1:len(old)-1] == now[1:len(now)-1]
}

// outputOf returns what the comments of one of Go's examples expect.
func outputOf(block *tree.Node) string {
	_, output, _ := strings.Cut(block.Text(), "// Output:")
	return strings.Join(strings.Fields(output), " ")
}

// isTable reports whether a list holds cases, and is no value that is expected.
func isTable(n *tree.Node) bool {
	around := n.Parent.Text()[:n.Start-n.Parent.Start]
	if n.Parent.Is(role.Arguments) {
		around = n.Parent.Parent.Child("function").Text()
	}
	if n.Parent.Is(role.Construction) && strings.Contains(around, "struct") {
		return true
	}
	around = strings.ToLower(around)
	return slices.ContainsFunc([]string{"parametrize", "each", "cases", "tests", "for "}, func(word string) bool {
		return strings.Contains(around, word)
	})
}
