package lang

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/tree"
)

// Flow names the nodes, beside those in Kinds, that decide which code runs.
type Flow struct {
	Break []string
	Jump  []string // continue and goto
	Case  []string // one arm of a switch
	// Entry holds the statements that are reached otherwise than from the one before, such as labels.
	Entry []string
	// Inert holds what stands among statements and does not run in its turn, such as a hoisted function.
	Inert []string
	// Wrapper holds the nodes that do just what their last part does, such as an else clause.
	Wrapper []string
	// Endless holds the loops that never end by themselves unless they have a header.
	Endless []string
	// Trap is the format of a statement that fails and prints "darn-trap-" and a number. It builds that
	// text from pieces, so that a compiler which quotes the line does not print it.
	Trap string
}

// Dead is code that can never run.
type Dead struct {
	Code  *tree.Node
	Cause *tree.Node // the statement that control does not get past, or the constant condition
}

// Unreachable returns the code that the file's structure alone keeps from running.
func (f *File) Unreachable() (dead []Dead) {
	kinds, flow := f.Pack.Kinds, f.Pack.Flow
	for n := range f.Root.All() {
		switch {
		case n == f.Root || n.Is(kinds.Block...) || n.Is(flow.Case...):
			cut, _ := f.sequence(n)
			dead = append(dead, cut...)
		case n.Is(kinds.If...) || n.Is(kinds.Ternary...) || n.Is(kinds.Loop...) || n.Is(kinds.Binary...):
			condition, yes, no := f.Branches(n)
			value, known := f.Truth(condition)
			if value {
				yes = no
			}
			for _, code := range yes {
				if known && code != nil {
					dead = append(dead, Dead{code, condition})
				}
			}
		}
	}
	return dead
}

// Branches returns what a node tests, the code that runs only if that holds, and the code that runs only if it does not.
func (f *File) Branches(n *tree.Node) (condition *tree.Node, yes, no []*tree.Node) {
	kinds := f.Pack.Kinds
	condition, body := n.Child("condition"), n.Child("consequence", "body")
	switch {
	case n.Is(kinds.Binary...) && n.Part(0).Sibling(1).Is("&&", "and"):
		return n.Part(0), n.Parts()[1:], nil
	case n.Is(kinds.Binary...) && n.Part(0).Sibling(1).Is("||", "or"):
		return n.Part(0), nil, n.Parts()[1:]
	case n.Is(kinds.Ternary...) && condition == nil:
		return n.Part(1), []*tree.Node{n.Part(0)}, []*tree.Node{n.Part(2)}
	case n.Is(kinds.Loop...) && condition == nil && len(n.Parts()) == 2:
		condition = n.Part(0) // a header whose parts have no roles
		if inner := condition.Child("condition"); inner != nil {
			condition = inner
		}
	}
	if condition == nil || body == nil || body.Start < condition.Start {
		return condition, nil, nil
	}
	for _, other := range n.Children {
		if other.Field == "alternative" {
			no = append(no, other)
		}
	}
	// Where the arms of a chain stand side by side, each rules out those after it.
	for next := n.Sibling(1); n.Field == "alternative" && next != nil; next = next.Sibling(1) {
		no = append(no, next)
	}
	return condition, []*tree.Node{body}, no
}

// Truth returns the value of a condition, if that is the same whatever its variables hold.
func (f *File) Truth(n *tree.Node) (value, known bool) {
	kinds, left, right := f.Pack.Kinds, n.Part(0), n.Part(-1)
	switch {
	case n == nil:
		return false, false
	case left == nil:
		if number, err := strconv.ParseFloat(n.Text(), 64); err == nil && n.Is(kinds.Number...) {
			return number != 0, true
		}
		word := cmp.Or(f.Pack.Runtime.Spellings[n.Text()], n.Text())
		return word == "true", word == "true" || word == "false" || word == "null"
	case left == right && (n.Is(kinds.Parens...) || n.Is(f.Pack.Flow.Wrapper...)):
		return f.Truth(left)
	case left == right && n.Children[0].Is("!", "not"):
		value, known = f.Truth(left)
		return !value, known
	case !n.Is(kinds.Binary...) || len(n.Parts()) != 2:
		return false, false
	}
	operator := left.Sibling(1)
	if operator.Is("&&", "and", "||", "or") {
		decisive := operator.Is("||", "or")
		a, knowsA := f.Truth(left)
		b, knowsB := f.Truth(right)
		if knowsA && a == decisive || knowsB && b == decisive || f.negates(left, right) || f.negates(right, left) {
			return decisive, true
		}
		return !decisive, knowsA && knowsB
	}
	if !left.Is(kinds.Number...) || !right.Is(kinds.Number...) {
		return false, false
	}
	a, errA := strconv.ParseFloat(left.Text(), 64)
	b, errB := strconv.ParseFloat(right.Text(), 64)
	results := map[string]bool{"==": a == b, "===": a == b, "!=": a != b, "!==": a != b, "<": a < b, "<=": a <= b, ">": a > b, ">=": a >= b}
	value, known = results[operator.Text()]
	return value, known && errA == nil && errB == nil
}

// negates reports whether one expression is the negation of another, which calls nothing.
func (f *File) negates(n, other *tree.Node) bool {
	return len(n.Children) == 2 && n.Children[0].Is("!", "not") && n.Part(0).Text() == other.Text() && n.First(f.Pack.Kinds.Call...) == nil
}

// sequence returns the dead statements of a list, and whether control never leaves the list at its end.
func (f *File) sequence(list *tree.Node) (dead []Dead, stops bool) {
	flow := f.Pack.Flow
	var cause *tree.Node
	for _, n := range list.Parts() {
		switch {
		case n.Is(flow.Entry...) || n.Is(flow.Case...):
			cause = nil
		case n.Is(flow.Inert...):
		case cause == nil && f.Stops(n):
			cause = n
		case cause != nil && !n.Is(flow.Break...): // a break after a return is a habit, and does nothing
			dead = append(dead, Dead{n, cause})
		}
	}
	return dead, cause != nil
}

// Stops reports whether control never passes from a statement to the next.
func (f *File) Stops(n *tree.Node) bool {
	kinds, flow := f.Pack.Kinds, f.Pack.Flow
	switch {
	case n == nil || n.Is(kinds.Binary...) || n.Is(kinds.Ternary...):
		return false
	case n.Is(kinds.Return...) || n.Is(kinds.Throw...) || n.Is(flow.Break...) || n.Is(flow.Jump...):
		return true
	case n.Is(flow.Wrapper...) || n.Is(kinds.Catch...):
		return f.Stops(n.Part(-1))
	case n.Is(kinds.Block...):
		_, stops := f.sequence(n)
		return stops
	case n.Is(kinds.If...):
		return f.stopsEitherWay(n)
	case n.Is(kinds.Try...):
		return f.Stops(n.Child("body")) && !slices.ContainsFunc(n.Parts(), func(c *tree.Node) bool {
			return c.Is(kinds.Catch...) && !f.Stops(c)
		})
	case n.Is(kinds.Loop...):
		condition, _, _ := f.Branches(n)
		value, known := f.Truth(condition)
		endless := value && known || n.Is(flow.Endless...) && len(n.Parts()) == 1
		return endless && !strings.Contains(n.Text(), "break") && !strings.Contains(n.Text(), "goto")
	}
	return f.Pack.Cheats.Exit.MatchString(n.Text())
}

// stopsEitherWay reports whether each branch of an if that can be taken stops.
func (f *File) stopsEitherWay(n *tree.Node) bool {
	condition, yes, no := f.Branches(n)
	value, known := f.Truth(condition)
	taken, other := len(yes) > 0 && f.Stops(yes[0]), len(no) > 0 && f.Stops(no[0])
	return (taken || known && !value) && (other || known && value)
}
