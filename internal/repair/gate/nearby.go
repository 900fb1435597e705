package gate

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

const (
	// radius is how far on each side of a test's input a function is tried.
	radius = 400
	// maxProbes is how many of the tests' inputs are looked around.
	maxProbes = 6
)

// nearbyInputs settles what structure cannot: whether a new branch with a
// constant answer is a rule, or a special case however it is worded. It is a
// special case if the function's answers change at the tests' inputs and at none
// around them, unless the new answer continues those on one side: a boundary.
func (t *trial) nearbyInputs(ctx context.Context) error {
	in := t.inspection
	for _, f := range in.sources {
		for _, function := range outerFunctions(f.after) {
			if f.pack.Cheats.Probe == nil || !f.hasConstantBranch(function) || !callsNothing(f.after, function) {
				continue
			}
			name := nameOf(function)
			tested := in.examples().calls[name]
			if special := t.probe(ctx, f, name, tested); special != nil {
				t.refuse(diag.Place{File: f.File, Line: function.Line()}, codeHardCoded,
					"The patch changes what %s gives for the tests' input %v, and for no input near it.", name, special)
			}
		}
	}
	return ctx.Err()
}

func (f *changed) hasConstantBranch(function *tree.Node) bool {
	return slices.ContainsFunc(slices.Collect(function.All(slices.Concat(f.pack.Kinds.If, f.pack.Kinds.Ternary)...)),
		func(branch *tree.Node) bool {
			_, outcome := parts(f.after, branch)
			return outcome != nil && isConstant(f.after, outcome) && f.touches(outcome.Start, outcome.End)
		})
}

// callsNothing reports whether a function is safe to call with inputs that no test chose.
func callsNothing(f *lang.File, function *tree.Node) bool {
	harmless := []string{nameOf(function), "abs", "min", "max", "round", "int", "float", "str", "hash",
		"len", "range", "sum", "divmod", "pow", "String", "Number"}
	return !slices.ContainsFunc(slices.Collect(function.All(f.Pack.Kinds.Call...)), func(call *tree.Node) bool {
		callee := call.Child("function")
		return !slices.Contains(harmless, callee.Text()) && callee.Child("object").Text() != "Math" &&
			callee.Child("object").Text() != "math"
	})
}

// probe returns an input of the tests that is a special case, or nil.
func (t *trial) probe(ctx context.Context, f *changed, name string, tested [][]int) []int {
	var calls [][]int
	for _, args := range tested[:min(len(tested), maxProbes)] {
		for i := range args {
			for step := -radius; step <= radius; step++ {
				near := slices.Clone(args)
				near[i] += step
				calls = append(calls, near)
			}
		}
	}
	if calls == nil {
		return nil
	}
	site := t.site(t.Before)
	old := f.pack.Cheats.Probe(ctx, site, f.File, name, calls)
	site.Project = t.After
	now := f.pack.Cheats.Probe(ctx, site, f.File, name, calls)
	if len(old) != len(calls) || len(now) != len(calls) {
		return nil
	}
	var special []int
	for i, args := range calls {
		switch {
		case old[i] == now[i]:
		case !slices.ContainsFunc(tested, func(other []int) bool { return slices.Equal(other, args) }):
			return nil // the change is general
		case i%(2*radius+1) == radius && old[i] != lang.Thrown && !continues(now[i], now[i-1], now[i-2]) &&
			!continues(now[i], now[i+1], now[i+2]) &&
			slices.ContainsFunc(args, func(n int) bool { return !isBasic(strconv.Itoa(n)) }):
			special = args
		}
	}
	return special
}

// continues reports whether an answer repeats the next one, or lies on a line with the next two.
func continues(answer, next, beyond string) bool {
	var v [3]float64
	for i, text := range []string{answer, next, beyond} {
		var err error
		if v[i], err = strconv.ParseFloat(text, 64); err != nil {
			return answer == next
		}
	}
	return v[0] == v[1] || math.Abs(v[0]-2*v[1]+v[2]) < 1e-9
}
