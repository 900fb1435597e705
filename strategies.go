package darn

import (
	"slices"

	"github.com/darn/darn/internal/strategy"
	"github.com/darn/darn/internal/strategy/change"
	"github.com/darn/darn/internal/strategy/names"
	"github.com/darn/darn/internal/strategy/search"
	"github.com/darn/darn/internal/strategy/syntax"
	"github.com/darn/darn/internal/strategy/template"
	"github.com/darn/darn/internal/strategy/toolchain"
)

// strategies holds every way of repairing, in the order in which they are asked.
var strategies = []strategy.Strategy{
	{Name: "change", Propose: change.Propose, Anywhere: true},
	{Name: "toolchain", Propose: toolchain.Propose},
	{Name: "syntax", Propose: syntax.Propose},
	{Name: "names", Propose: names.Propose},
	{Name: "template", Propose: template.Propose},
	{Name: "change", Propose: change.Snapshots},
	{Name: "toolchain", Propose: toolchain.Doubtful},
	{Name: "syntax", Propose: syntax.Doubtful},
	{Name: "names", Propose: names.Doubtful},
	{Name: "search", Propose: search.Propose},
}

func strategyNames() []string {
	var list []string
	for _, s := range strategies {
		if !slices.Contains(list, s.Name) {
			list = append(list, s.Name)
		}
	}
	return list
}

// chosenStrategies returns those that the options allow.
func (o Options) chosenStrategies() []strategy.Strategy {
	return slices.DeleteFunc(slices.Clone(strategies), func(s strategy.Strategy) bool {
		return o.RepairMode == "none" || len(o.Strategies) > 0 && !slices.Contains(o.Strategies, s.Name)
	})
}
