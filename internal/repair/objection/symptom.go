package objection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/lex"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// opposites holds the tokens of which each turns a check the other way.
var opposites = [][2]string{
	{"==", "!="}, {"===", "!=="}, {"true", "false"}, {"<", ">"}, {"<", ">="}, {"<=", ">"}, {"<=", ">="},
}

// symptom objects to an edit that makes a failure go away by asking less of the data.
func symptom(c *Case, e edit) string {
	at := fmt.Sprintf("%s:%d", e.file.Path, e.node.Line())
	switch {
	case c.guardsNull(e):
		return "It puts up with a null at " + at + ", and leaves whatever made that null."
	case e.inverts() && e.condition() == nil && e.gains("true") != 0:
		return "It turns the truth value at " + at + " round, which someone may have chosen."
	case e.inverts():
		return "It inverts the check at " + at + "."
	case e.weakens():
		return "It weakens the check at " + at + "."
	case e.deletes():
		return "It deletes a term at " + at + ", which someone wrote for a reason."
	}
	if name := e.abandons(); name != "" {
		return "It goes round " + name + ", whose last use was at " + at + ". The fault may lie there."
	}
	return ""
}

// guardsNull lets a guard pass only where the test itself hands the null in.
func (c *Case) guardsNull(e edit) bool {
	facts := e.file.Pack.Runtime
	return facts.NullError != nil && facts.NullError.MatchString(c.Failure.Type+": "+c.Failure.Message) &&
		e.gains(append([]string{"null"}, facts.NullGuards...)...) > 0 && !passesNull(tokens(e.file.Pack, c.failingTest()))
}

// passesNull reports whether a null is an argument of a call that is itself no assertion.
func passesNull(test []lex.Token) bool {
	var callees []string
	for i, t := range test {
		switch {
		case t.Is("(") && i > 0:
			callees = append(callees, test[i-1].Text)
		case t.Is(")") && len(callees) > 0:
			callees = callees[:len(callees)-1]
		case t.Is("null") && len(callees) > 0 && test[i-1].Is("(", ",") && !asserts.MatchString(callees[len(callees)-1]):
			return true
		}
	}
	return false
}

var asserts = regexp.MustCompile(`(?i)^(?:assert|expect|to[A-Z]|!$)|equal`)

func (e edit) inverts() bool {
	old, now := e.operands(e.removed), e.operands(e.added)
	if e.gains("!")%2 != 0 && len(now) <= len(old) {
		return true
	}
	if slices.ContainsFunc(opposites, func(pair [2]string) bool { return e.turns(pair[0], pair[1]) || e.turns(pair[1], pair[0]) }) {
		return true
	}
	// The two sides of a comparison change places.
	return count(e.removed, "<", ">", "<=", ">=") == 1 && e.gains("<", "<=") == 0 && e.gains(">", ">=") == 0 &&
		!slices.Equal(old, now) && slices.Equal(slices.Sorted(slices.Values(old)), slices.Sorted(slices.Values(now)))
}

func (e edit) weakens() bool {
	oftener := e.turns("&&", "||") || e.gains("||") > 0
	if e.inRejection() {
		return !oftener && !e.turns("<", "<=") && !e.turns(">", ">=")
	}
	isCheck := e.condition() != nil || e.node.Enclosing(e.file.Pack.Kinds.Return...) != nil
	return isCheck && oftener || e.turns("===", "==") || e.turns("!==", "!=")
}

// condition returns the if statement in whose condition the edit lies, or nil.
func (e edit) condition() *tree.Node {
	if branch := e.node.Enclosing(e.file.Pack.Kinds.If...); branch.Child("condition").Contains(e.node) {
		return branch
	}
	return nil
}

// refusal matches the end of a branch that turns its input down.
var refusal = regexp.MustCompile(`(?i)\b(?:return\b.*\b(?:false|err\w*|\w+error|40[0-9]|denied|forbidden|invalid)\b|err\(|bail!)`)

// inRejection reports whether the edit lies in an assertion, or in the condition under which the code refuses to go on.
func (e edit) inRejection() bool {
	pack := e.file.Pack
	branch := e.condition()
	if branch == nil {
		return startsWith(pack.Tests.Assertion, e.file.Statement(e.node))
	}
	last := branch.Child("consequence")
	if last.Is(pack.Kinds.Block...) {
		last = last.Part(-1)
	}
	return refuses(pack, last)
}

func refuses(pack *lang.Pack, statement *tree.Node) bool {
	return statement.Is(pack.Kinds.Throw...) || startsWith(pack.Cheats.Exit, statement) || refusal.MatchString(statement.Text())
}

func startsWith(pattern *regexp.Regexp, statement *tree.Node) bool {
	return pattern != nil && statement != nil && pattern.MatchString(strings.TrimSpace(statement.Text()))
}

// deletes reports whether the edit takes operands away and brings none.
func (e edit) deletes() bool {
	old, now := e.operands(e.removed), e.operands(e.added)
	if e.node.Enclosing(e.file.Pack.Kinds.Import...) != nil || len(now) >= len(old) {
		return false
	}
	return !slices.ContainsFunc(now, func(operand string) bool { return !slices.Contains(old, operand) })
}

// abandons returns a name of the file that the edit leaves with no use, or "".
func (e edit) abandons() string {
	for _, name := range e.operands(e.removed) {
		lost := -e.gains(name)
		if lost <= 0 {
			continue
		}
		d := e.file.Declared(name, e.node)
		if d.Name == nil || e.node.Contains(d.Name) {
			continue
		}
		uses := e.file.Uses(name, d.Scope)
		if !d.Scope.Is(e.file.Pack.Kinds.Class...) {
			uses = slices.DeleteFunc(uses, lang.IsMember) // those are other things of that name
		}
		if len(uses)-lost == 1 { // only its declaration is left
			return name
		}
	}
	return ""
}
