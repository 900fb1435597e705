package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// functionLost refuses a patch that drops a function it has nothing to do with.
// One that is renamed or moved, or whose calls the patch rewrites, is not lost.
func functionLost(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		for _, function := range outerFunctions(f.before) {
			name := nameOf(function)
			if _, edited := f.hunkAt(function.Start); !edited || function.Errors() > 0 || in.lacked(name) || in.blamesName(f, function) {
				continue
			}
			if !in.survives(f, function) && !in.callsRewritten(function) {
				reasons = append(reasons, f.refuse(function.Line(), codeFunctionLost,
					"The patch drops the function %s, which nothing else in it accounts for.", name)...)
			}
		}
	}
	return reasons
}

func outerFunctions(f *lang.File) []*tree.Node {
	return slices.DeleteFunc(slices.Collect(f.Root.All(f.Pack.Kinds.Function...)), func(n *tree.Node) bool {
		return nameOf(n) == "" || f.Function(n.Parent) != nil
	})
}

// blamesName reports whether a tool objected to the function as such: as unused, say, or as declared twice.
func (in *inspection) blamesName(f *changed, function *tree.Node) bool {
	for _, d := range in.Red.Diagnostics {
		if d.File == f.File && !d.AtRunTime && strings.Contains(d.Message, nameOf(function)) {
			return true
		}
	}
	return false
}

// survives reports whether a patched file declares the function's name, or a new function with much the same body.
func (in *inspection) survives(f *changed, function *tree.Node) bool {
	name, body := nameOf(function), function.Child("body").Tokens()
	for _, other := range in.files {
		if other.pack == nil {
			continue
		}
		if slices.ContainsFunc(other.after.Declarations(), func(d lang.Declaration) bool {
			return d.Name.Text() == name && (other == f || !other.had(name))
		}) {
			return true
		}
		for n := range other.after.Root.All(other.pack.Kinds.Function...) {
			if nameOf(n) == name && (other == f || other.touches(n.Start, n.End)) ||
				other.touches(n.Start, n.End) && !other.had(nameOf(n)) && alike(body, n.Child("body").Tokens()) {
				return true
			}
		}
	}
	return false
}

func alike(a, b []string) bool {
	shared := 0
	for _, token := range a {
		if slices.Contains(b, token) {
			shared++
		}
	}
	return 4*shared >= 3*len(a)
}

// callsRewritten reports whether the patch puts other code where the function was used.
func (in *inspection) callsRewritten(function *tree.Node) bool {
	return slices.ContainsFunc(in.sources, func(other *changed) bool {
		return slices.ContainsFunc(other.before.Uses(nameOf(function), other.before.Root), func(use *tree.Node) bool {
			_, edited := other.hunkAt(use.Start)
			caller := other.before.Function(use)
			return edited && caller != nil && caller != function && other.keeps(nameOf(caller))
		})
	})
}
