package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/repair/automaton"
	"github.com/darn/darn/internal/repair/engine"
)

// Limits on the explanation.
const (
	maxRuledOut = 8
	maxSaid     = 600
)

// explainMiss tells what a person needs to go on from where darn gave up.
func (r *run) explainMiss(result *Result, o *engine.Outcome) {
	isLeft := func(b *engine.Bug) bool { return b.Phase != automaton.Done && b.HandOver == nil }
	// The bug that the cause tells of comes first.
	at := slices.IndexFunc(o.Bugs, func(b *engine.Bug) bool {
		return isLeft(b) && b.Diagnostics[0].Is(diag.Group(o.Last.Report.Diagnostics)[0][0])
	})
	if at < 0 {
		at = slices.IndexFunc(o.Bugs, isLeft)
	}
	if at < 0 || !slices.Contains([]string{"noop", "no_improvement", "cycle", "max_attempts", "budget", "provider"}, result.StopReason) {
		return
	}
	bug, said := o.Bugs[at], ""
	for _, round := range o.Rounds {
		if round.Bug != bug {
			continue
		}
		if result.RuledOut = append(result.RuledOut, round.Tried...); round.Answer != nil {
			said = strings.Join(strings.Fields(round.Answer.Said), " ")
		}
	}
	if result.RuledOut = result.RuledOut[max(len(result.RuledOut)-maxRuledOut, 0):]; o.Screened > 0 {
		result.RuledOut = append(result.RuledOut, fmt.Sprintf("None of %d small edits of the suspect lines cures it.", o.Screened))
	}
	if suspects := result.Bugs[at].Suspects; len(suspects) > 0 {
		result.Steps = append(result.Steps, fmt.Sprintf("Look at %s:%d first.", suspects[0].File, suspects[0].Line))
	}
	if said != "" {
		result.Steps = append(result.Steps, fmt.Sprintf("The model's own account, which nothing has checked: %.*s", maxSaid, said))
	}
	if r.RepairMode == "deterministic" && r.Adapter == nil && result.StopReason != "budget" {
		result.Steps = append(result.Steps, "A model may get further: --repair-mode claude, openai or agent.")
	}
}
