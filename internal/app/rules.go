package app

import (
	"slices"

	"github.com/darn/darn/internal/base/spell"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/strategy/change"
	"github.com/darn/darn/internal/repair/strategy/names"
	"github.com/darn/darn/internal/repair/strategy/recall"
	"github.com/darn/darn/internal/repair/strategy/search"
	"github.com/darn/darn/internal/repair/strategy/settings"
	"github.com/darn/darn/internal/repair/strategy/syntax"
	"github.com/darn/darn/internal/repair/strategy/template"
	"github.com/darn/darn/internal/repair/strategy/toolchain"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
	"github.com/darn/darn/internal/repair/strategy/wiring"
)

// A RuleSet holds the rules of a strategy: those for one language, or with no Language those for any.
type RuleSet struct {
	Strategy, Language string
	Rules              []lang.Rule
}

// Rules lists every rule that a result can name.
func Rules() []RuleSet {
	sets := []RuleSet{
		{Strategy: "change", Rules: slices.Concat(change.Rules, upgrade.Rules)},
		{Strategy: "recall", Rules: recall.Rules},
		{Strategy: "toolchain", Rules: toolchain.Rules},
		{Strategy: "syntax", Rules: slices.Concat(syntax.Rules, settings.Rules)},
		{Strategy: "names", Rules: slices.Concat(names.Rules, wiring.Rules)},
		{Strategy: "template", Rules: template.Rules},
	}
	for _, pack := range all.Packs {
		sets = append(sets, RuleSet{Strategy: "template", Language: pack.Name, Rules: pack.Templates.Rules})
	}
	return append(sets, RuleSet{Strategy: "search", Rules: search.Rules()})
}

// RuleNames returns their names, sorted.
func RuleNames() (list []string) {
	for _, set := range Rules() {
		for _, rule := range set.Rules {
			list = append(list, rule.Name)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// checkRules refuses a name that no rule has.
func checkRules(list []string) error {
	known := RuleNames()
	for _, name := range list {
		if slices.Contains(known, name) {
			continue
		}
		hint := "A result names its rule in fixes[].rule, and docs/rules.md lists them all."
		if i := slices.IndexFunc(known, func(rule string) bool { return spell.Near(name, rule) }); i >= 0 {
			hint = "Did you mean " + known[i] + "? " + hint
		}
		return Refuse("usage", hint, "The value of --disable-rule cannot be used: there is no rule %q.", name)
	}
	return nil
}
