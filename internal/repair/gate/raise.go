package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// raiseRemoved refuses a patch that takes out an explicit raise: the one that
// failed, or any that leaves nothing in its place.
func raiseRemoved(in *inspection) (reasons []Reason) {
	lost := 0
	for _, f := range in.sources {
		lost += len(raises(f.before)) - len(raises(f.after))
	}
	for _, f := range in.sources {
		for _, raise := range raises(f.before) {
			hunk, edited := f.hunkAt(raise.Start)
			if lost <= 0 || !edited || f.New == nil || raise.Errors() > 0 || in.movedElsewhere(f.words(raise.Text())) {
				continue
			}
			failed := slices.Contains(in.failing(f), raise.Line()) && !unwritten.MatchString(raise.Text())
			if failed || f.addsNothing(hunk.Start, hunk.End, hunk.Text) && f.keeps(nameOf(f.before.Function(raise))) {
				reasons = append(reasons, f.refuse(raise.Line(), codeRaiseRemoved,
					"The patch takes out `%s`, so that what it guarded against goes unnoticed.", brief(raise.Text()))...)
				break
			}
		}
	}
	return reasons
}

func raises(f *lang.File) []*tree.Node {
	kinds := append([]string{role.Statement, role.Assert, role.MacroCall}, f.Pack.Kinds.Throw...)
	return slices.DeleteFunc(slices.Collect(f.Root.All(kinds...)), func(n *tree.Node) bool {
		text := n.Text()
		throws := n.Is(f.Pack.Kinds.Throw...) || n.Is(role.Assert) || strings.HasPrefix(text, "panic") || strings.HasPrefix(text, "abort(")
		return !throws || n.Parent.Is(role.Statement)
	})
}
