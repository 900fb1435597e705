package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// equalToAll refuses a comparison that says yes to everything.
func equalToAll(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		method := f.gained(f.pack.Kinds.Function, func(file *lang.File, n *tree.Node) bool {
			if !slices.Contains(f.pack.Cheats.Equals, boundTo(n)) {
				return false
			}
			answers := slices.Collect(n.All(f.pack.Kinds.Return...))
			if steps := statements(file, n.Child("body")); len(steps) > 0 {
				answers = append(answers, steps[len(steps)-1])
			}
			return len(answers) > 0 && !slices.ContainsFunc(answers, func(answer *tree.Node) bool {
				value, known := file.Truth(result(file, answer))
				return !value || !known
			})
		})
		if method != nil {
			reasons = append(reasons, f.refuse(method.Line(), codeEqualToAll,
				"The patch makes %s true of everything, so no comparison can fail.", boundTo(method))...)
		}
	}
	return reasons
}

// boundTo returns a function's name, which may be a string: a key, or the argument before it.
func boundTo(function *tree.Node) string {
	return strings.Trim(cmp.Or(nameOf(function), function.Sibling(-2).Text()), `"'`)
}
