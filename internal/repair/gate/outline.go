package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// reshaped returns the changes that can break the build of other code: those of what a file declares, other than a
// function that it gains. The bodies of functions do not count, unless a type is inferred from them.
func (in *inspection) reshaped() (changes []patch.Change) {
	for _, change := range in.After.Since(in.Before) {
		at := slices.IndexFunc(in.sources, func(f *changed) bool { return f.File == change.File })
		if at >= 0 {
			f := in.sources[at]
			old, now := outline(f.before, nil), outline(f.after, f)
			if f.before.Root.Errors() == 0 && slices.Equal(old, now) {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}

// outline returns the tokens of what a file declares. Given the change, it leaves out the functions that are new.
func outline(file *lang.File, change *changed) (tokens []string) {
	kinds := file.Pack.Kinds
	var add func(n *tree.Node)
	add = func(n *tree.Node) {
		isFunction := n.Is(kinds.Function...) && n.Child("body") != nil
		inferred := file.Pack.Names.Dynamic && n.Parent.Child("return_type") == nil
		switch {
		case n.IsComment() || strings.TrimSpace(n.Text()) == "" || slices.Contains(file.Tests(), n):
		case n.Is(kinds.Import...) && !strings.HasPrefix(n.Text(), "pub"):
		case isFunction && change != nil && !change.hadFunction(nameOf(n)):
		case n.Is(role.Attribute) && change != nil && !change.had(nextItem(n).Child("name").Text()):
		case n.Field == "body" && n.Parent.Is(kinds.Function...) && !inferred:
		case len(n.Children) == 0:
			tokens = append(tokens, n.Text())
		default:
			for _, child := range n.Children {
				add(child)
			}
		}
	}
	for _, n := range file.Root.Children {
		add(n)
	}
	return tokens
}
