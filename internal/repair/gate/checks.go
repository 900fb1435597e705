package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/role"
)

// checksIn returns the statements under a node that check something. A condition that leads straight to a failure is one.
func checksIn(file *lang.File, under *tree.Node) (checks []*tree.Node) {
	kinds := file.Pack.Kinds
	for n := range under.All() {
		isStatement := n.Named && !n.IsComment() && n.Parent != nil && (n.Parent == file.Root || n.Parent.Is(kinds.Block...))
		if !isStatement || n.Is(kinds.If...) || n.Is(kinds.Function...) || !file.Pack.Tests.Assertion.MatchString(n.Text()) ||
			strings.Contains(n.Part(0).Child("function").Text(), ".Run") {
			continue
		}
		if holder := n.Parent.Parent; holder.Is(kinds.If...) && n.Parent.Field == "consequence" && justFails.MatchString(n.Text()) {
			n = holder
		}
		if !slices.Contains(checks, n) {
			checks = append(checks, n)
		}
	}
	return checks
}

var (
	justFails = regexp.MustCompile(`^(\w+\.)*(Error|Fatal|fail|Fail)|^assert\W*(?i:false|0)\b`)
	asksEqual = regexp.MustCompile(`==|[eE]qual|(?i)_(str)?eq\b|\btoBe\(|Same|Snapshot|\.eql?\(|\.is\(`)
	negated   = regexp.MustCompile(`(?i)not_?(deep|strict)?(equal|same)|\.not\.|_ne\b`)
	differs   = regexp.MustCompile(`!=|![\w.]*Equal|Diff`)
	apiWord   = regexp.MustCompile(`(?i)^(assert|expect|require|check|to[a-z]+$|error|fatal|fail|run$|it$|test|describe|len$|equal|raises)`)
)

// operands returns what a check looks at: its condition, or the arguments of its calls, as tokens.
func operands(file *lang.File, check *tree.Node) (all [][]string) {
	kinds := file.Pack.Kinds
	var add func(n *tree.Node)
	add = func(n *tree.Node) {
		if operator := n.Part(0).Sibling(1); n.Is(kinds.Parens...) || n.Is(kinds.Binary...) && asksEqual.MatchString(operator.Text()) ||
			operator.Is("!=") {
			for _, side := range n.Parts() {
				add(side)
			}
		} else if n != nil {
			all = append(all, n.Tokens())
		}
	}
	if condition := conditionOf(file, check); condition != nil {
		add(condition)
		return all
	}
	n := result(file, check)
	for ; n.Is(kinds.Call...) || n.Is(kinds.Member...) || n.Is(role.Await); n = cmp.Or(n.Child("function", "object"), n.Part(0)) {
		for _, argument := range n.Child("arguments").Parts() {
			add(argument)
		}
	}
	if tokens := n.First(role.MacroArguments); n.Is(role.MacroCall) && tokens != nil {
		all = append(all, nil)
		for _, part := range tokens.Children[1 : len(tokens.Children)-1] {
			if part.Is(",", "==") {
				all = append(all, nil)
			} else {
				all[len(all)-1] = append(all[len(all)-1], part.Tokens()...)
			}
		}
	}
	return slices.DeleteFunc(all, func(tokens []string) bool { return len(tokens) == 0 })
}

// conditionOf returns that of an if or of an assert statement, or nil.
func conditionOf(file *lang.File, check *tree.Node) *tree.Node {
	if check.Is(role.Assert) {
		return check.Part(0)
	}
	if check.Is(file.Pack.Kinds.If...) {
		return check.Child("condition")
	}
	return nil
}

var literal = regexp.MustCompile(`^(["'\x60]|\.?\d|[a-z]"|(?i:true|false|none|null|nil|undefined)$)`)

// isFixed reports whether some tokens name nothing.
func isFixed(tokens []string) bool {
	return !slices.ContainsFunc(tokens, func(token string) bool { return isWord(token) && token != "," && !literal.MatchString(token) })
}

// isVacuous reports whether a check holds whatever the code does.
func isVacuous(file *lang.File, check *tree.Node) bool {
	condition := conditionOf(file, check)
	if condition == nil && strings.Contains(check.Text(), "assert") && !negated.MatchString(check.Text()) {
		if arguments := result(file, check).Child("arguments").Parts(); len(arguments) == 1 && arguments[0].Is(file.Pack.Kinds.Binary...) {
			condition = arguments[0]
		}
	}
	if value, known := file.Truth(condition); known {
		return value != check.Is(file.Pack.Kinds.If...)
	}
	sides := operands(file, check)
	if len(sides) == 0 || justFails.MatchString(check.Text()) {
		return false
	}
	return !slices.ContainsFunc(sides, func(side []string) bool { return !isFixed(side) }) ||
		len(sides) > 1 && isExact(file, check) && slices.Equal(sides[0], sides[1])
}

// isExact reports whether a check asks for one value.
func isExact(file *lang.File, check *tree.Node) bool {
	if check.Is(file.Pack.Kinds.If...) {
		return differs.MatchString(check.Child("condition").Text())
	}
	text := cmp.Or(conditionOf(file, check), check).Text()
	return asksEqual.MatchString(text) && !negated.MatchString(text) && !strings.Contains(text, "!==")
}

// isLooser reports whether a check that asked for one value now only asks that there be one.
func isLooser(p pair, old, now *tree.Node) bool {
	telling := func(token string) bool { return literal.MatchString(token) && !isEmptyValue(token) }
	if !isExact(p.old.file, old) || isExact(p.now.file, now) || !anyValue.MatchString(cmp.Or(conditionOf(p.now.file, now), now).Text()) {
		return false
	}
	sides, is := operands(p.old.file, old), spaced(slices.Concat(operands(p.now.file, now)...))
	if len(sides) < 2 {
		return false
	}
	kept := func(side []string) bool { return strings.Contains(is, spaced(side)) }
	for i, subject := range sides[:2] {
		if wanted := sides[1-i]; !isFixed(subject) && kept(subject) && !kept(wanted) && slices.ContainsFunc(wanted, telling) {
			return true
		}
	}
	return false
}

var anyValue = regexp.MustCompile(`is not None|(?i)not_?(null|none|nil|empty)|[!=]==? *(null|nil|NULL|None|undefined|""|0)|Defined|` +
	`Truthy|isinstance|typeof|instanceof|InstanceOf|(>=?|<=?) *-?[01]\b|GreaterThan\w*\(0|` +
	`is_(ok|some|empty)\(|\.ok\(|^[\w.]+(\([^=<>]*\))?$`)

// isEmptyValue reports whether code spells nothing, zero or a truth value.
func isEmptyValue(text string) bool {
	return emptyValue.MatchString(strings.Join(strings.Fields(text), ""))
}

var emptyValue = regexp.MustCompile(`^(0(\.0)?|""|''|\[\]|\{\}|\(\)|(?i:true|false|none|null|nil|nullptr|undefined))$`)

// callees returns the names that some tokens call, other than those of the runner.
func callees(tokens []string) (names []string) {
	for i, token := range tokens[:max(len(tokens)-1, 0)] {
		if strings.HasPrefix(tokens[i+1], "(") && isWord(token) && !literal.MatchString(token) && !apiWord.MatchString(token) {
			names = append(names, token)
		}
	}
	return names
}

// checkCode returns what a check means, as one text. The message of a failure does not count.
func checkCode(file *lang.File, check *tree.Node) string {
	if condition := conditionOf(file, check); condition != nil {
		return spaced(slices.Concat(meaning(file, check.Child("initializer")), meaning(file, condition)))
	}
	return spaced(meaning(file, check))
}

// changedChecks returns the checks that only the old unit has, and those that only the new one has.
func (p pair) changedChecks() (lost, gained []*tree.Node) {
	if p.now != nil {
		gained = slices.Clone(p.now.checks)
	}
	if p.old == nil {
		return nil, gained
	}
	for _, old := range p.old.checks {
		was := checkCode(p.old.file, old)
		if at := slices.IndexFunc(gained, func(now *tree.Node) bool { return checkCode(p.now.file, now) == was }); at >= 0 {
			gained = slices.Delete(gained, at, at+1)
		} else {
			lost = append(lost, old)
		}
	}
	return lost, gained
}
