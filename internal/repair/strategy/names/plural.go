package names

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/tree"
)

// measures reports whether the unknown name is the singular of a collection in scope, and is only asked for its size.
// Where the code around has the collection in hand, it may mean one item of it.
func (r *respelling) measures(plural string) bool {
	if r.Error.Kind != diag.Undefined || plural != r.name+"s" || !slices.Contains(r.visible, plural) || r.use == nil {
		return false
	}
	kinds := r.Pack.Kinds
	for n := r.use.Parent; n != nil; n = n.Parent {
		if (n.Is(kinds.Loop...) || n.Is(kinds.Call...) || n.Is(kinds.Function...)) && r.CountUses(plural, n) > 0 {
			return false
		}
	}
	return r.CountUses(r.name, r.Root) == 1 && asksSize(r.use)
}

func asksSize(n *tree.Node) bool {
	size := []string{"len", "length", "size"}
	return n.Sibling(1).Is(".") && slices.Contains(size, n.Sibling(2).Text()) ||
		n.Sibling(1).Is(")") && slices.Contains(size, n.Up().Sibling(-1).Text())
}
