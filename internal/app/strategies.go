package app

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/browse/walk"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/change"
	"github.com/darn/darn/internal/repair/strategy/names"
	"github.com/darn/darn/internal/repair/strategy/recall"
	"github.com/darn/darn/internal/repair/strategy/search"
	"github.com/darn/darn/internal/repair/strategy/settings"
	"github.com/darn/darn/internal/repair/strategy/syntax"
	"github.com/darn/darn/internal/repair/strategy/template"
	"github.com/darn/darn/internal/repair/strategy/toolchain"
	"github.com/darn/darn/internal/repair/strategy/wiring"
)

// strategyNames holds them as --strategies takes them.
var strategyNames = []string{"change", "recall", "toolchain", "syntax", "names", "template", "search", "model"}

// strategies returns the ways of repairing that the options allow, in the order in which they are asked.
func (r *run) strategies(ctx context.Context) []strategy.Strategy {
	routine := []strategy.Strategy{
		{Name: "toolchain", Propose: toolchain.Propose},
		{Name: "syntax", Propose: syntax.Propose},
		{Name: "names", Propose: names.Propose},
		{Name: "template", Propose: template.Propose},
	}
	// Those that have worked in this project go first. Without that knowledge the order is only slower.
	winners, _ := r.history.store.Winners(ctx)
	rank := func(s strategy.Strategy) int { return slices.Index(append(slices.Clip(winners), s.Name), s.Name) }
	slices.SortStableFunc(routine, func(a, b strategy.Strategy) int { return rank(a) - rank(b) })
	var web []strategy.Strategy
	if r.web != nil {
		web = []strategy.Strategy{{Name: "names", Propose: wiring.From(walk.Text)}}
	}
	searched := search.Applies
	if r.RepairMode != "deterministic" || r.Adapter != nil {
		searched = search.IsWrongAnswer // a guess at a crash would keep the model from its turn
	}
	mending := strategy.Strategy{Name: "change", Propose: r.upgrade.Propose, Anywhere: true}
	others := slices.Concat([]strategy.Strategy{
		{Name: "syntax", Propose: settings.Propose, Anywhere: true},
		{Name: "recall", Propose: recall.From(r.history.store)},
	}, routine, web, []strategy.Strategy{
		{Name: "change", Propose: change.StaleTests(r.MinConfidence != Guess), Costly: true},
		{Name: "toolchain", Propose: toolchain.Doubtful, Costly: true},
		{Name: "toolchain", Propose: toolchain.QuickFixes, Costly: true},
		{Name: "names", Propose: names.Doubtful, Costly: true},
		{Name: "search", Propose: search.Propose, Costly: true, Invents: true, Applies: searched},
	})
	if r.upgrade.Upgrades != nil {
		// After an upgrade, an edit that only the tests speak for hides what has changed.
		others = slices.DeleteFunc(others, func(s strategy.Strategy) bool { return s.Invents })
		for i := range others {
			others[i] = r.upgrade.Guard(others[i])
		}
	}
	list := append([]strategy.Strategy{{Name: "change", Propose: change.Propose, Anywhere: true}, mending}, others...)
	if r.upgrade.Deprecations {
		list = []strategy.Strategy{mending}
	}
	if r.RepairMode == "none" {
		return nil
	}
	list = slices.DeleteFunc(list, func(s strategy.Strategy) bool {
		return len(r.Strategies) > 0 && !slices.Contains(r.Strategies, s.Name)
	})
	list = append([]strategy.Strategy{{Propose: r.replay}}, list...)
	for i := range list {
		list[i] = list[i].Without(r.DisabledRules)
	}
	return list
}
