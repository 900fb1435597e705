package gate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang/role"
)

// isAnswerTable reports whether a new table has no entry but from the tests' inputs to their answers.
func (in *inspection) isAnswerTable(f *changed, table *tree.Node) bool {
	entries, known := table.Parts(), in.examples()
	switch {
	case table.Is(role.Arguments) && strings.HasPrefix(table.Parent.Text(), "Map.of") && len(entries)%2 == 0:
	case table.Is(role.Arguments) || slices.ContainsFunc(entries, func(n *tree.Node) bool { return len(n.Parts()) != 2 }):
		return false
	default:
		entries = nil
		for _, entry := range table.Parts() {
			entries = append(entries, entry.Parts()...)
		}
	}
	telling := 0
	for i := 0; i < len(entries); i += 2 {
		from, to := literals(f.after, entries[i]), literals(f.after, entries[i+1])
		if entries[i].Is(role.FieldName) {
			from = []string{entries[i].Text()}
		}
		if len(from) == 0 || !isConstant(f.after, entries[i+1]) || !known.inputs[from[0]] || !known.hasAll(to) ||
			strings.Contains(f.oldCode(), code(entries[i])+" : "+code(entries[i+1])) {
			return false
		}
		if _, err := strconv.ParseFloat(from[0], 64); err == nil && !isBasic(from[0]) {
			telling += 2
		} else if !isBasic(from[0]) && len(to) > 0 {
			telling++
		}
	}
	return telling >= 2
}
