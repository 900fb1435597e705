package search

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// The faults that are planted to measure tests. They are few for each line, keep every name in use so that they
// build, and each changes what the code does. The why of each completes "No test fails if …".
var planters = []func(*mutator, *tree.Node) []*edit{
	flippedOperator, forcedCondition, lostNegation, shiftedNumber, flippedBoolean, emptiedString, oppositeCall, skippedStep, wrongResult,
}

// faults returns those that can be planted in some lines, by line. Outside a function each takes a plain run, so a line gets one.
func (m *mutator) faults(lines map[int]bool) map[int][]*edit {
	found, dead := map[int][]*edit{}, m.Unreachable()
	for n := range m.Root.All() {
		if !lines[n.Line()] && !lines[m.operator(n).Line()] || !m.isComputed(n) || m.isIncidental(n) ||
			slices.ContainsFunc(dead, func(d lang.Dead) bool { return d.Code.Contains(n) }) {
			continue
		}
		for _, plant := range planters {
			for _, e := range plant(m, n) {
				if line, _ := source.Position(m.Src, e.patch[0].Start); lines[line] && (found[line] == nil || m.Function(n) != nil) {
					found[line] = append(found[line], e)
				}
			}
		}
	}
	return found
}

// loading matches the conditions that only say how a module is used.
var loading = regexp.MustCompile(`^\(?(__name__ ==|(\w+\.)?TYPE_CHECKING$|require\.main ===?|import\.meta\.)`)

// isIncidental reports whether a node is part of what no test is meant to check.
func (m *mutator) isIncidental(n *tree.Node) bool {
	if n.Is(m.Nodes.Effect) {
		n = cmp.Or(n.Part(0), n)
	}
	for ; n.Parent != nil && !n.Is(m.kinds.Block...); n = n.Parent {
		head := string(m.Src[n.Start:min(n.End, n.Start+120)])
		calls := n.Child("arguments") != nil || n.Part(-1).Is(m.Nodes.Macro...)
		if calls && m.Incidental.MatchString(head) || n.Field == "condition" && loading.MatchString(head) ||
			n.Is(m.kinds.Import...) || strings.HasPrefix(head, "__all__") {
			return true
		}
	}
	return false
}

func (m *mutator) swapped(n *tree.Node, text string) []*edit {
	return []*edit{m.mutant(m.Replace(n, "%s", text), "`%s` is `%s`", brief(n.Text()), brief(text))}
}

var flipped = map[string]string{
	"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "==", "===": "!==", "!==": "===",
	"in": "not in", "not in": "in", "is": "is not", "is not": "is", "&&": "||", "||": "&&", "and": "or", "or": "and",
	"+": "-", "-": "+", "*": "/", "/": "*", "//": "*", "%": "*", "<<": ">>", ">>": "<<", "&": "|", "|": "&", "^": "&",
	"+=": "-=", "-=": "+=", "*=": "/=", "/=": "*=", "|=": "&=", "&=": "|=", "++": "--", "--": "++", "..": "..=", "..=": "..",
}

// neutral holds the right operand with which an operator does what its flip does.
var neutral = map[string]string{
	"+": "0", "-": "0", "+=": "0", "-=": "0", "<<": "0", ">>": "0", "*": "1", "/": "1", "//": "1", "*=": "1", "/=": "1",
}

func flippedOperator(m *mutator, n *tree.Node) []*edit {
	op, right := m.operator(n), strings.TrimSuffix(strings.TrimPrefix(n.Part(-1).Text(), "-"), ".0")
	other, ok := flipped[op.Text()]
	idle, has := neutral[op.Text()]
	switch {
	case !ok || has && right == idle || m.chooses(n):
		return nil
	case op.Is("+", "+=", "%") && (m.kindOf(n.Part(0)) == text || m.kindOf(n.Part(-1)) == text):
		return nil
	case op.Is("==", "!=", "===", "!==", "in", "not in", "is", "is not") && m.heads(n):
		return nil // either forced outcome says more
	case n.Is(m.Nodes.Range...) && len(n.Parts()) < 2:
		return nil
	}
	if op.Is("in") && !m.Pack.Syntax.Offside {
		return nil
	}
	whole := string(m.Src[n.Start:op.Start]) + other + string(m.Src[op.End:n.End])
	return []*edit{m.mutant(m.Replace(op, "%s", other), "`%s` is `%s`", brief(n.Text()), brief(whole))}
}

// branching returns the if or the choice of which a node is the whole condition, or nil.
func (m *mutator) branching(n *tree.Node) *tree.Node {
	if n.Is(m.kinds.Parens...) || n.Is(m.Nodes.Header...) {
		return nil
	}
	for n.Up().Is(m.kinds.Parens...) || n.Up().Is(m.Nodes.Header...) && len(n.Parent.Parts()) == 1 {
		n = n.Parent
	}
	owner := n.Up()
	if !owner.Is(m.kinds.If...) && !owner.Is(m.kinds.Ternary...) {
		return nil
	}
	if condition, _, _ := m.Branches(owner); condition != n {
		return nil
	}
	return owner
}

func (m *mutator) heads(n *tree.Node) bool { return m.branching(n) != nil }

// chooses reports whether a comparison only picks the greater or the lesser of its sides, or a sign, as in
// "if a > b { b = a }". Where the sides are equal, it does not matter which way it goes.
func (m *mutator) chooses(n *tree.Node) bool {
	owner := m.branching(n)
	if owner == nil || !m.operator(n).Is("<", "<=", ">", ">=") {
		return false
	}
	_, yes, no := m.Branches(owner)
	if len(no) == 0 {
		if siblings := owner.Up().Parts(); owner.Parent.Is(m.Nodes.Effect) {
			no = []*tree.Node{owner.Parent.Sibling(1)}
		} else if i := slices.Index(siblings, owner); i+1 < len(siblings) {
			no = siblings[i+1 : i+2]
		}
	}
	a, b := strings.Join(n.Part(0).Tokens(), ""), strings.Join(n.Part(-1).Tokens(), "")
	first, second := essence(yes), essence(no)
	switch {
	case first == a+"="+b || first == b+"="+a:
		return true
	case b == "0" && (first == a+"=-"+a || first == "-"+a && second == a || first == a && second == "-"+a):
		return true
	}
	// A bound that is given back may be the first of two.
	return first == a && second == b || first == b && (second == a || strings.HasSuffix(second, a) && strings.HasPrefix(second, "if"+a))
}

// essence returns the tokens of a branch without those that only wrap a value.
func essence(branch []*tree.Node) string {
	if len(branch) == 0 || branch[0] == nil {
		return ""
	}
	return strings.Join(slices.DeleteFunc(branch[0].Tokens(), func(t string) bool {
		return slices.Contains([]string{"{", "}", ";", ":", "return", "else", ""}, strings.TrimSpace(t))
	}), "")
}

func forcedCondition(m *mutator, n *tree.Node) []*edit {
	if _, known := m.Truth(n); known || !m.heads(n) || n.First(append([]string{m.Nodes.Effect}, m.Nodes.Pattern...)...) != nil {
		return nil
	}
	pair := m.forced(n)
	pair[0].why, pair[1].why = fmt.Sprintf("`%s` is always true", brief(n.Text())), fmt.Sprintf("`%s` is always false", brief(n.Text()))
	return pair
}

func lostNegation(m *mutator, n *tree.Node) []*edit {
	twice := n.Part(0).Is(m.Nodes.Unary...) || n.Parent.Is(m.Nodes.Unary...)
	if !n.Is(m.Nodes.Unary...) || !n.Children[0].Is("!", "not", "-") || m.heads(n) || twice || n.Part(0).Is(m.kinds.Number...) {
		return nil
	}
	return m.swapped(n, n.Part(0).Text())
}

// isSign reports whether a number stands for a whole class of them: a comparator's result, or an argument such as -1 for
// "no limit" and 64 for a size in bits.
func (m *mutator) isSign(n *tree.Node) bool {
	if n.Parent.Text() == "-1" {
		n = n.Parent
	}
	function := m.Function(n).Text()
	compares := strings.Contains(function, "return -1") && strings.Contains(function, "return 1")
	last := n.Parent.Field == "arguments" && n == n.Parent.Part(-1) && len(n.Parent.Parts()) > 1
	return compares && strings.TrimPrefix(n.Text(), "-") == "1" || last && slices.Contains([]string{"-1", "32", "64"}, n.Text())
}

// shiftedNumber leaves alone the bound of a choice, a sign, and a tolerance.
func shiftedNumber(m *mutator, n *tree.Node) []*edit {
	next := neighbours(n.Text())
	if !n.Is(m.kinds.Number...) || next == nil || m.chooses(n.Parent) || m.isSign(n) || strings.ContainsAny(n.Text(), "eE") {
		return nil
	}
	whole := n.Parent
	if whole.End-whole.Start > 60 {
		return m.swapped(n, next[1])
	}
	shifted := string(m.Src[whole.Start:n.Start]) + next[1] + string(m.Src[n.End:whole.End])
	return []*edit{m.mutant(m.Replace(n, "%s", next[1]), "`%s` is `%s`", brief(whole.Text()), brief(shifted))}
}

func flippedBoolean(m *mutator, n *tree.Node) []*edit {
	if !n.Is(m.Nodes.Boolean...) {
		return nil
	}
	return m.swapped(n, truths.Replace(n.Text()))
}

// emptiedString leaves alone documentation, formats, and the names of modules.
func emptiedString(m *mutator, n *tree.Node) []*edit {
	literal := n.Text()
	if !n.Is(m.kinds.String...) || len(literal) < 2 || literal[0] != '"' && (literal[0] != '\'' || !m.Pack.Names.Dynamic) ||
		n.Parent.Is(m.Nodes.Effect) || n.Enclosing(m.Nodes.Macro...) != nil || strings.Contains(literal, "%") && !m.Pack.Names.Dynamic ||
		n.Field == "source" || n.Field == "tag" || n.Field == "path" || n.Parent.Up().Child("function").Text() == "require" {
		return nil
	}
	if len(literal) == 2 {
		return m.swapped(n, literal[:1]+"x"+literal[1:])
	}
	return m.swapped(n, literal[:1]+literal[:1])
}

var oppositeCalls = func() map[string]string {
	pairs := map[string]string{}
	for pair := range strings.SplitSeq("min max, Min Max, floor ceil, Floor Ceil, any all, some every, anyMatch allMatch, lower upper, "+
		"ToLower ToUpper, toLowerCase toUpperCase, to_lowercase to_uppercase, startswith endswith, startsWith endsWith, "+
		"starts_with ends_with, HasPrefix HasSuffix, TrimPrefix TrimSuffix, lstrip rstrip, is_some is_none, is_ok is_err", ", ") {
		a, b, _ := strings.Cut(pair, " ")
		pairs[a], pairs[b] = b, a
	}
	return pairs
}()

func oppositeCall(m *mutator, n *tree.Node) []*edit {
	if other, ok := oppositeCalls[n.Text()]; ok && len(n.Children) == 0 && m.CallOf(n) != nil {
		return m.swapped(n, other)
	}
	return nil
}

func skippedStep(m *mutator, n *tree.Node) []*edit {
	step := n
	if n.Is(m.Nodes.Effect) {
		step = n.Part(0)
	}
	acts := step.Is(m.kinds.Call...) || step.Is(m.kinds.Assignment...) && !m.initialises(step)
	if !acts || !m.beginsLine(n) || !m.isStep(n) || strings.HasPrefix(n.Text(), "super") || strings.HasPrefix(n.Text(), "_ = ") {
		return nil
	}
	return []*edit{m.mutant(m.Replace(n, "%s", m.guard(n, never, n.Text())), "`%s` is skipped", brief(n.Text()))}
}

// initialises reports whether an assignment may give something its first value, without which the code would not build or run.
func (m *mutator) initialises(assignment *tree.Node) bool {
	left := assignment.Child("left")
	switch {
	case !m.operator(assignment).Is("=") || left.Is(m.kinds.Index...):
		return false
	case m.Pack.Names.Dynamic || m.End == "":
		return !left.Is(m.kinds.Member...) && (m.isDeclared(left) || m.Pack.Syntax.Offside && len(left.Parts()) > 1)
	case left.Is(m.kinds.Member...) && left.Child(m.kinds.Object).Text() != "this":
		return false
	}
	d := m.Declared(cmp.Or(left.Child(m.kinds.Property), left).Text(), left)
	return left.Is(m.kinds.Member...) && m.Function(left).Child("type") == nil || // in a constructor
		d.By != nil && !strings.Contains(d.By.Text(), "=") && !m.Function(d.By).Child("parameters").Contains(d.By)
}

// wrongResult changes what a function gives back, where that is no literal.
func wrongResult(m *mutator, n *tree.Node) []*edit {
	function := m.Function(n.Parent)
	last := n.Up() == function.Child("body") && n == n.Parent.Part(-1) && m.Trials.Match != "" && !n.Is(m.Nodes.Effect)
	if !last && (!n.Parent.Is(m.kinds.Return...) || len(n.Parent.Parts()) != 1) {
		return nil
	}
	if n.Is(m.Nodes.Values...) && len(n.Parts()) == 1 {
		n = n.Part(0)
	}
	if _, literal := m.Truth(n); literal || n.Is(m.kinds.String...) || n.Text() == m.Nothing {
		return nil
	}
	switch result := function.Child("result", "type", "return_type").Text(); {
	case m.Nothing != "" && !strings.Contains(result, "void") && result != m.Nothing:
		// None is as good as False, and the value is still worked out.
		if m.kindOf(n) == truth || strings.Contains(result, "bool") {
			return m.swapped(n, m.Not+"("+n.Text()+")")
		}
		return m.swapped(n, m.Nothing)
	case m.Nothing != "":
	case m.kindOfText(result) == truth:
		return m.swapped(n, m.Not+"("+n.Text()+")")
	case m.kindOfText(result) == number && !strings.HasPrefix(result, "f"):
		return m.swapped(n, "("+n.Text()+") + 1")
	}
	return nil
}

// changedLines returns the lines in which the file differs from an old text by more than layout and comments.
func (m *mutator) changedLines(old []byte) map[int]bool {
	lines, tokens := map[int]bool{}, m.Pack.Syntax.Lexicon.Code(string(m.Src))
	for _, hunk := range (patch.Change{File: m.Path, Old: m.Src, New: old}).Edits() {
		written, _ := m.written(hunk, tokens)
		for _, t := range written {
			lines[m.Root.At(t.Start).Line()] = true
		}
	}
	return lines
}
