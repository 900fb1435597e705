package search

import (
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/base/tree"
)

// neighbours returns the numbers next to one, written as it is.
func neighbours(literal string) (texts []string) {
	whole, rest := literal, ""
	if at := strings.IndexFunc(literal, func(r rune) bool { return r != '-' && (r < '0' || r > '9') }); at >= 0 {
		whole, rest = literal[:at], literal[at:]
	}
	value, err := strconv.Atoi(whole)
	if err != nil || strings.HasPrefix(rest, "x") || strings.HasPrefix(rest, "b") {
		return nil
	}
	return []string{strconv.Itoa(value-1) + rest, strconv.Itoa(value+1) + rest}
}

// wrongNumber puts a nearby or a usual number for another.
func wrongNumber(m *mutator, n *tree.Node) {
	if !n.Is(m.kinds.Number...) {
		return
	}
	put := func(cost float64, literal string) {
		if literal[0] != '-' || !strings.HasSuffix(strings.TrimSpace(string(m.Src[:n.Start])), "-") {
			m.put(cost, n, literal)
		}
	}
	for _, next := range neighbours(n.Text()) {
		if put(1.6+float64(strings.Count(next, "-")), next); next != "0" {
			for _, beyond := range neighbours(next) {
				put(3.6+float64(strings.Count(beyond, "-")), beyond)
			}
		}
	}
	fraction := strings.Repeat(".0", strings.Count(n.Text(), "."))
	put(3.2, "0"+fraction)
	put(3.4, "1"+fraction)
	put(4.2, "2"+fraction)
	put(5, "10"+fraction)
	put(4, "-"+n.Text())
	for _, other := range nearest(slices.Collect(m.scope.root.All(n.Kind)), n) {
		put(4, other.Text())
	}
	for _, name := range m.visible(n) {
		m.put(4.2+m.misfit(number, m.kindOfName(name, n)), n, name)
	}
}

var truths = strings.NewReplacer("true", "false", "false", "true", "True", "False", "False", "True")

// wrongBoolean puts one truth value for the other.
func wrongBoolean(m *mutator, n *tree.Node) {
	kinds := m.Nodes.Boolean
	if !n.Is(kinds...) {
		return
	}
	m.put(1.6, n, truths.Replace(n.Text()))
	all := slices.DeleteFunc(slices.Collect(m.scope.root.All(kinds...)), func(other *tree.Node) bool { return !other.Named })
	for _, other := range nearest(all, n) {
		if other.Text() != n.Text() {
			m.swap(2.8, n, other)
		}
	}
	var edits patch.Patch
	for _, other := range all {
		edits = append(edits, m.Replace(other, "%s", truths.Replace(other.Text())))
	}
	m.add(3, "each truth value turned round", edits...)
}

// wrongString empties a text, changes its case, drops a character, or puts another of the function.
func wrongString(m *mutator, n *tree.Node) {
	literal := n.Text()
	if !n.Is(m.kinds.String...) || len(literal) < 2 || len(literal) > 40 || !strings.ContainsAny(literal[:1], `"'`) ||
		n.Parent.Is(m.Nodes.Effect) {
		return
	}
	quote, content := literal[:1], literal[1:len(literal)-1]
	single := quote == "'" && !m.Pack.Names.Dynamic
	put := func(cost float64, text string) {
		if (!single || len(text) == 1) && !strings.HasSuffix(text, `\`) {
			m.put(cost, n, quote+text+quote)
		}
	}
	put(2.2+float64(min(len(content), 6))/3, "")
	put(2.2+float64(min(len(content), 6))/3, " ")
	put(4, strings.ToUpper(content))
	put(4, strings.ToLower(content))
	for i := range min(len(content), 16) {
		put(4, content[:i]+content[i+1:])
	}
	if len(content) == 1 {
		put(4, content+content)
	}
	others := slices.DeleteFunc(slices.Collect(m.scope.root.All(n.Kind)), func(other *tree.Node) bool {
		return other.Text() == literal || len(other.Text()) > 40
	})
	for _, other := range nearest(others, n)[:min(len(others), 6)] {
		m.put(3.5, n, other.Text())
		m.swap(3.2, n, other)
	}
	// The tests may spell it as it is meant.
	for _, other := range m.strings {
		if len(other) > 2 && len(content) > 3 && spell.Near(content, other[1:len(other)-1]) {
			put(2.5, other[1:len(other)-1])
		}
	}
}
