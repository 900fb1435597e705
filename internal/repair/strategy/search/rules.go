package search

import (
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// A template proposes the edits of one kind for a node.
type template struct {
	name     string
	propose  func(m *mutator, n *tree.Node)
	everyday bool // it is tried on the less suspect lines too
	doc      string
}

var templates = []template{
	{"wrong-operator", wrongOperator, true, "Puts an operator that is often mistaken for this one."},
	{"swapped-operands", swappedOperands, false, "Exchanges the two sides of an operator."},
	{"surplus-term", surplusTerm, false, "Drops one side of an operator."},
	{"missing-term", missingTerm, false, "Adds a term to a condition."},
	{"wrong-sign", wrongSign, true, "Adds or drops a negation."},
	{"off-by-one", offByOne, false, "Adds or takes 1 in a bound, an index or a result."},
	{"missing-operand", missingOperand, false, "Brings a variable into a result."},
	{"wrong-number", wrongNumber, true, "Puts a nearby or a usual number for another."},
	{"wrong-boolean", wrongBoolean, true, "Puts one truth value for the other."},
	{"wrong-string", wrongString, false, "Changes a string."},
	{"wrong-variable", wrongVariable, false, "Puts another variable that is in scope."},
	{"wrong-member", wrongMember, false, "Puts another field or function."},
	{"wrong-expression", wrongExpression, false, "Puts another expression of the function."},
	{"swapped-names", swappedNames, false, "Exchanges two variables."},
	{"swapped-items", swappedItems, false, "Exchanges two arguments, or two items of a list."},
	{"surplus-item", surplusItem, false, "Drops an argument, or an item of a list."},
	{"surplus-call", surplusCall, false, "Drops a call or a slice around a value."},
	{"missing-call", missingCall, false, "Passes a value through an everyday function."},
	{"surplus-statement", surplusStatement, false, "Takes out a statement, or the condition around one."},
	{"misplaced-statement", misplacedStatement, false, "Moves a statement."},
	{"missing-statement", missingStatement, false, "Adds a copy of a statement, or a step on a variable."},
	{"missing-guard", missingGuard, false, "Puts a condition around a step, or leaves early."},
	{"swapped-branches", swappedBranches, false, "Exchanges the two outcomes of a condition."},
}

// Rules lists the rules that this package's candidates name.
func Rules() []lang.Rule {
	rules := []lang.Rule{{Name: "take-back", Doc: "Takes back a small change of your own that is not committed."}}
	for _, t := range templates {
		rules = append(rules, lang.Rule{Name: t.name, Doc: t.doc})
	}
	return rules
}
