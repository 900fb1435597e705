package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// items returns the parts of a list of arguments or values, or nil.
func (m *mutator) items(n *tree.Node) []*tree.Node {
	if n.Is(m.Nodes.Macro...) && len(n.Parts()) <= 4 {
		var items []*tree.Node
		for _, part := range n.Parts() {
			if part.Sibling(-1).Is(",", "(", "[") && part.Sibling(1).Is(",", ")", "]") {
				items = append(items, part)
			}
		}
		return items
	}
	if n.Is(m.Nodes.List...) {
		return n.Parts()
	}
	return nil
}

// swappedItems lets two arguments, or two items of a list, change places.
func swappedItems(m *mutator, n *tree.Node) {
	items := m.items(n)
	for i := range items {
		for j := i + 1; j < len(items) && (len(items) <= 4 || j == i+1) && i < 12; j++ {
			misfit := min(m.misfit(m.kindOf(items[i]), m.kindOf(items[j])), 3)
			m.swap(2.2+0.2*float64(len(items)-2)+misfit/2, items[i], items[j])
		}
	}
}

// surplusItem drops an argument, or an item of a list.
func surplusItem(m *mutator, n *tree.Node) {
	items := m.items(n)
	if len(items) < 2 || len(items) > 24 || n.Field == "arguments" && len(items) < 4 && !m.Pack.Names.Dynamic {
		return
	}
	for _, item := range items {
		m.add(3.8, "`"+brief(item.Text())+"` left out", m.Remove(item))
	}
}

// surplusCall leaves a call's receiver or argument, or a sliced value, in its place.
func surplusCall(m *mutator, n *tree.Node) {
	if n.Parent.Is(m.Nodes.Effect) {
		return
	}
	if n.Is(m.Nodes.Slice...) && n.Child(m.kinds.Object) != nil ||
		n.Is(m.kinds.Index...) && (n.Part(-1).Is(m.Nodes.Range...) || m.Pack.Names.Dynamic) {
		m.put(3, n, n.Part(0).Text())
	}
	if !n.Is(m.kinds.Call...) {
		return
	}
	receiver := cmp.Or(n.Child(m.kinds.Object), n.Child("function").Child(m.kinds.Object))
	if receiver != nil && (len(receiver.Children) > 0 || m.Declared(receiver.Text(), n).Name != nil) {
		m.put(3.2, n, receiver.Text())
	}
	if args := n.Child("arguments").Parts(); len(args) <= 2 && n.Child("arguments").Is(m.Nodes.List...) {
		for _, arg := range args {
			named := arg.Child("name") != nil && arg.Child("value") != nil
			if !arg.Is(m.kinds.Function...) && !named {
				m.put(3.2+float64(len(args))/2, n, arg.Text())
			}
		}
	}
}

// missingCall passes a value through one of the library's everyday functions, or one of the file's.
func missingCall(m *mutator, n *tree.Node) {
	if !m.isValue(n) || n.Is(m.kinds.Number...) || n.Is(m.kinds.String...) || n.Is(m.kinds.Parens...) || m.kindOf(n) == truth {
		return
	}
	// A method that is called for its effect would then work on a copy.
	if n.Field == m.kinds.Object && (n.Parent.Up().Up().Is(m.Nodes.Effect) || n.Parent.Up().Is(m.Nodes.Effect)) {
		return
	}
	for i, wrapper := range m.Wrappers {
		takes, format, _ := strings.Cut(wrapper, " ")
		k := m.kindOf(n)
		if k != "" && !strings.Contains(takes, string(k)) || takes == string(number) && !m.isCounted(n) ||
			!strings.Contains(takes, string(number)) && n.Parent.Is(m.kinds.Index...) && n != n.Parent.Part(0) || !m.imports(format) {
			continue
		}
		value, cost := n.Text(), 3.8+0.12*float64(i)+m.misfit(k, k)*2
		if format[0] == '%' && (n.Is(m.Nodes.Cast...) || n.Is(m.kinds.Binary...)) {
			value = "(" + value + ")"
		}
		if !strings.Contains(format, "[2]") {
			m.put(cost, n, fmt.Sprintf(format, value))
			// Both sides of a comparison are treated alike.
			if other := n.Sibling(2); class(m.operator(n.Parent).Text()) == comparing && m.isVariable(n) && m.isVariable(other) {
				why := "`" + fmt.Sprintf(format, "…") + "` on both sides"
				m.add(cost+1, why, m.Replace(n, format, value), m.Replace(other, format, other.Text()))
			}
			continue
		}
		for _, name := range m.visible(n) {
			if other := m.kindOfName(name, n); (other == number || other == "") && name != value {
				m.put(cost+1.2, n, fmt.Sprintf(format, value, name))
			}
		}
	}
	for _, d := range m.Declarations() {
		if n.Is(m.kinds.Call...) && d.Scope == m.Root && len(lang.ParamList(d.By).Parts()) == 1 &&
			d.Name.Text() != lang.NameOf(m.scope.root) && strings.Contains(m.scope.root.Text(), d.Name.Text()) {
			m.put(5, n, d.Name.Text()+"("+n.Text()+")")
		}
	}
}

// imports reports whether the file has the package that a format begins with, where it must.
func (m *mutator) imports(format string) bool {
	pkg, _, qualified := strings.Cut(format, ".")
	if !qualified || strings.ContainsAny(pkg, "%([ ") || slices.Contains(m.Pack.Names.Builtins, pkg) {
		return true
	}
	imports := slices.Collect(m.Root.All(m.kinds.Import...))
	return slices.ContainsFunc(imports, func(n *tree.Node) bool { return strings.Contains(n.Text(), pkg) })
}
