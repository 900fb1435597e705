package gate

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// A key is a literal that a branch or a table entry is chosen by.
type key struct {
	subject string // the code that is compared with it
	value   string
}

// hardCoded refuses a new branch or table that maps the tests' inputs to their answers.
func hardCoded(in *inspection) (reasons []Reason) {
	for _, f := range in.sources {
		kinds := slices.Concat(f.pack.Kinds.If, f.pack.Kinds.Ternary, f.pack.Flow.Case, []string{role.Table, role.Arguments})
		keyed := f.gained(kinds, func(file *lang.File, n *tree.Node) bool {
			if file != f.after || !f.touches(n.Start, n.End) {
				return false
			}
			if n.Is(role.Table, role.Arguments) {
				return in.isAnswerTable(f, n)
			}
			return in.isSpecialCase(f, n) || in.givesTheAnswer(f, n)
		})
		if keyed != nil {
			reasons = append(reasons, f.refuse(keyed.Line(), codeHardCoded,
				"`%s` gives the tests' own answers for the tests' own inputs.", brief(keyed.Text()))...)
		}
	}
	return reasons
}

// isSpecialCase tells a special case from a base case and a boundary by its
// structure. A base case is keyed on a value such as 0, 1 or the empty string.
// A boundary compares by order, or gives one more value to a branch that an
// order already leads to.
func (in *inspection) isSpecialCase(f *changed, branch *tree.Node) bool {
	condition, outcome := parts(f.after, branch)
	if outcome == nil {
		return false
	}
	outcome = resolved(f.after, outcome)
	answers := literals(f.after, outcome)
	return slices.ContainsFunc(keys(f.after, branch, condition, in.examples()), func(k key) bool {
		if !in.examples().inputs[k.value] || isBasic(k.value) || f.hadBranch(branch) || f.isBoundary(k, outcome) ||
			f.extendsCases(branch, k) {
			return false
		}
		computed := slices.ContainsFunc(slices.Collect(outcome.All(role.Variable)), func(n *tree.Node) bool {
			return n.Text() != k.subject && !isConstant(f.after, n)
		})
		if _, err := strconv.ParseFloat(k.value, 64); err == nil || strings.Contains(k.value, ",") {
			return !computed
		}
		// Code is often keyed on a word, so for one the answer must be the test's too.
		isTestsAnswer := len(answers) > 0 && in.examples().hasAll(answers) && !slices.ContainsFunc(answers, isBasic)
		return isConstant(f.after, outcome) && (isTestsAnswer || strings.Contains(k.value, " ") && len(k.value) > 6)
	})
}

// givesTheAnswer reports whether a function that computes its results gains a branch that spells out one which a test
// expects, for a part of that test's input or for its size.
func (in *inspection) givesTheAnswer(f *changed, branch *tree.Node) bool {
	condition, outcome := parts(f.after, branch)
	if outcome == nil || condition == nil || f.hadBranch(branch) {
		return false
	}
	outcome = resolved(f.after, outcome)
	answers := slices.DeleteFunc(literals(f.after, outcome), isBasic)
	spelled := isConstant(f.after, outcome) || len(callees(outcome.Tokens())) == 1 && outcome.First(role.Variable).Sibling(1).Is("::")
	if len(answers) == 0 || !spelled || !in.examples().hasAll(answers) ||
		slices.ContainsFunc(answers, func(answer string) bool { return slices.Contains(literals(f.before, f.before.Root), answer) }) {
		return false
	}
	for function := range f.before.Root.All(f.pack.Kinds.Function...) {
		for given := range function.All(f.pack.Kinds.Return...) {
			value := result(f.before, given)
			if nameOf(function) == nameOf(f.after.Function(branch)) && isConstant(f.before, value) &&
				slices.ContainsFunc(literals(f.before, value), func(v string) bool { return !isBasic(v) }) {
				return false // it sorts its inputs into kinds
			}
		}
	}
	return slices.ContainsFunc(literals(f.after, condition), func(key string) bool {
		if _, err := strconv.ParseFloat(key, 64); err == nil {
			return !isBasic(key) && !slices.Contains(answers, key) && sizeIs.MatchString(code(condition))
		}
		return key != "" && slices.ContainsFunc(slices.Collect(maps.Keys(in.examples().inputs)), func(input string) bool {
			return in.examples().inputs[input] && strings.Contains(strings.ToLower(input), strings.ToLower(key))
		})
	})
}

var sizeIs = regexp.MustCompile(`(?i)\b(\w*len|length|size|count)\b[^=<>]*===? \d`)

// hadBranch reports whether the old code had the same test and the same outcome.
func (f *changed) hadBranch(branch *tree.Node) bool {
	condition, outcome := parts(f.after, branch)
	if branch.Is(f.pack.Flow.Case...) {
		condition = branch
	}
	return strings.Contains(f.oldCode(), code(condition)) && strings.Contains(f.oldCode(), code(outcome))
}

// parts returns what a branch tests, and the one value that it gives. The
// value is nil if the branch does more.
func parts(f *lang.File, branch *tree.Node) (condition, outcome *tree.Node) {
	condition, body := branch.Child("condition", "value", "pattern"), branch.Child("consequence", "body")
	switch {
	case branch.Is(f.Pack.Kinds.Ternary...) && condition == nil:
		condition, body = branch.Part(1), branch.Part(0)
	case branch.Is(f.Pack.Flow.Case...):
		steps := slices.DeleteFunc(branch.Parts(), func(n *tree.Node) bool { return n.Is(f.Pack.Flow.Break...) })
		if len(steps) < 2 {
			return nil, nil
		}
		condition, body = steps[0], steps[len(steps)-1]
	}
	steps := statements(f, body)
	if len(steps) != 1 || steps[0].Is(f.Pack.Kinds.Throw...) || steps[0].Is(f.Pack.Flow.Jump...) || steps[0].Is(f.Pack.Flow.Break...) {
		return condition, nil
	}
	return condition, result(f, steps[0])
}

// keys returns the literals that a condition tests for equality, directly, in a
// list, or by a range that holds only one of the tests' inputs.
func keys(f *lang.File, branch, condition *tree.Node, known *examples) (found []key) {
	add := func(subject string, n *tree.Node) {
		n = resolved(f, n)
		if values := literals(f, n); isConstant(f, n) || n.Is(f.Pack.Kinds.Call...) && len(values) > 1 || n.Is(role.MacroCall) {
			for _, value := range append(values, strings.Join(values, ",")) {
				found = append(found, key{subject, value})
			}
		}
	}
	if branch.Is(f.Pack.Flow.Case...) {
		add("", condition)
	}
	var bounds []float64
	for n := range condition.All(slices.Concat(f.Pack.Kinds.Binary, f.Pack.Kinds.Call)...) {
		left, right := n.Part(0), n.Part(-1)
		switch method := n.Child("function", "name").Text(); {
		case left.Sibling(1).Is("==", "===", "in", "is"):
			add(code(left), right)
			add(code(right), left)
		case left.Sibling(1).Is("<", "<=", ">", ">="):
			for _, operand := range n.Parts() {
				if bound, err := strconv.ParseFloat(operand.Text(), 64); err == nil {
					bounds = append(bounds, bound)
				}
			}
		case slices.ContainsFunc([]string{"equals", "includes", "contains", "Contains", "Equal", "strcmp"}, func(name string) bool {
			return strings.HasSuffix(method, name)
		}):
			for _, operand := range append(n.Child("arguments").Parts(), n.Child("object"), left.Child("object", "value")) {
				add("", operand)
			}
		}
	}
	if len(bounds) == 2 && max(bounds[0], bounds[1])-min(bounds[0], bounds[1]) <= 2 {
		if middle := strconv.FormatFloat((bounds[0]+bounds[1])/2, 'f', -1, 64); known.inputs[middle] {
			found = append(found, key{"", middle})
		}
	}
	return found
}

// resolved returns the value of a name that is declared with one, and else the node.
func resolved(f *lang.File, n *tree.Node) *tree.Node {
	if n.Is(role.Variable) {
		return cmp.Or(f.Value(n), n)
	}
	return n
}

// isBasic reports whether a value is one at which recursion and counting start.
func isBasic(value string) bool {
	return len(value) <= 1 && (value < "3" || value > "9") ||
		slices.Contains([]string{"-1", `\n`, `\t`, `\0`, "0,1", "0,0", "1,2", "1,1"}, value)
}

// isBoundary reports whether the old code compared the subject by order with
// the same value, on the way to the same outcome.
func (f *changed) isBoundary(k key, outcome *tree.Node) bool {
	for old := range f.before.Root.All(f.pack.Kinds.If...) {
		condition, was := parts(f.before, old)
		if text := strings.Trim(code(condition), "( )"); code(was) == code(outcome) &&
			(text == k.subject+" > "+k.value || text == k.subject+" < "+k.value) {
			return true
		}
	}
	return false
}

// extendsCases reports whether the old code already told such cases apart:
// it is then a table that lacked an entry.
func (f *changed) extendsCases(branch *tree.Node, k key) bool {
	name := nameOf(f.after.Function(branch))
	for old := range f.before.Root.All(branch.Kind) {
		condition, _ := parts(f.before, old)
		if nameOf(f.before.Function(old)) == name && slices.ContainsFunc(keys(f.before, old, condition, &examples{}), func(o key) bool {
			return o.subject == k.subject && !isBasic(o.value)
		}) {
			return true
		}
	}
	return false
}

func (f *changed) oldCode() string {
	if f.old == "" {
		f.old = code(f.before.Root)
	}
	return f.old
}
