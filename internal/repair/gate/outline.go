package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// mayBreak reports whether the code in a folder names anything whose declaration the patch changes.
// The bodies of functions are no part of that, unless a type is inferred from them.
func (in *inspection) mayBreak(dir string) bool {
	var names []string
	for _, change := range in.After.Since(in.Before) {
		// What a tool wrote is among no inspection's files, and counts here.
		f := &changed{Change: change, pack: in.Packs.For(change.File)}
		if f.pack == nil || f.pack.IsTest(f.File) {
			continue
		}
		f.after, f.newTests = f.parse(f.New)
		if f.before, f.oldTests = f.parse(f.Old); f.before.Root.Errors() > 0 {
			return true
		}
		names = append(names, f.reshaped()...)
	}
	if names == nil {
		return false
	}
	named := regexp.MustCompile(`\b` + lang.AnyOf(names) + `\b`)
	return slices.ContainsFunc(in.After.Files(), func(file string) bool {
		return (dir == "." || strings.HasPrefix(file, dir+"/")) && in.Packs.For(file) != nil && named.Match(in.After.Read(file))
	})
}

// reshaped returns the names of the old declarations that the new file does not have as they were.
func (f *changed) reshaped() (names []string) {
	now := map[string]bool{}
	for _, item := range items(f.after.Root) {
		now[outline(f.after, item)] = true
	}
	for _, item := range items(f.before.Root) {
		if now[outline(f.before, item)] || slices.ContainsFunc(f.oldTests, func(test *tree.Node) bool { return test.Contains(item) }) ||
			item.Is(f.pack.Kinds.Import...) && !strings.HasPrefix(item.Text(), "pub") {
			continue
		}
		item = nextItem(item)
		for name := range item.All(f.pack.Kinds.Identifier...) {
			isOwn := f.before.Declares(name) && name.Enclosing(f.pack.Kinds.Block...) == nil &&
				!f.before.Function(name).Child("parameters").Contains(name)
			if isOwn || name.Parent == item || item.Is(f.pack.Kinds.Import...) || name.Enclosing(role.ExportOfName) != nil {
				names = append(names, name.Text())
			}
		}
	}
	return names
}

// items returns what a file declares. The methods of a type that are declared apart from it are items of their own.
func items(root *tree.Node) (list []*tree.Node) {
	for _, n := range root.Parts() {
		if n.Is(role.Impl, role.InnerModule) && n.Child("body") != nil && n.Child("trait") == nil {
			list = append(list, items(n.Child("body"))...)
		} else {
			list = append(list, n)
		}
	}
	return list
}

// outline returns the code of a declaration, with its marks and without the bodies of its functions.
func outline(file *lang.File, n *tree.Node) string {
	inferred := file.Pack.Names.Dynamic && n.Parent.Child("return_type") == nil
	switch {
	case n.IsComment() || n.Field == "body" && n.Parent.Is(file.Pack.Kinds.Function...) && !inferred:
		return ""
	case len(n.Children) == 0:
		return strings.TrimSpace(n.Text())
	}
	var parts []string
	for _, child := range n.Children {
		parts = append(parts, outline(file, child))
	}
	if next := nextItem(n); next != n {
		parts = append(parts, lang.NameOf(next))
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
}
