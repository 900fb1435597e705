package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// row returns the line of the table that a package has so far, or an empty one.
func (c *climb) row(g goal) *Upgrade {
	if at := slices.IndexFunc(c.total.Upgrades, func(u Upgrade) bool { return u.Name == g.Name }); at >= 0 {
		return &c.total.Upgrades[at]
	}
	return &Upgrade{}
}

// note records why a package does not reach its goal.
func (c *climb) note(g goal, why string) {
	target := ""
	if len(g.steps) > 0 {
		target = g.steps[len(g.steps)-1]
	}
	if row := c.row(g); row.Name != "" {
		row.Why = "Held back from " + target + ". " + why
		return
	}
	c.total.Upgrades = append(c.total.Upgrades, Upgrade{Name: g.Name, From: g.Version, To: target, Status: heldBack, Why: why})
}

// keep adds a step that has gone green to the whole.
func (c *climb) keep(step *Result, s *stage, moves []move) {
	for _, m := range moves {
		g, isIt := goal{Package: m.Package}, func(u *upgrade.Upgrade) bool { return u.To.Name == m.Name }
		if c.row(g).Name == "" {
			c.total.Upgrades = append(c.total.Upgrades, Upgrade{Name: m.Name, From: m.Version, Status: upgraded})
		}
		if c.row(g).To = m.To; step.Status == "repaired" && (len(moves) == 1 || slices.ContainsFunc(c.likeliest(), isIt)) {
			c.row(g).Status = mended
		}
		if sync := s.manager(m.pack, m.Dir).Sync; !slices.Contains(c.install, sync) {
			c.install = append(c.install, sync)
		}
	}
	c.add(step)
}

func (c *climb) add(step *Result) {
	t := c.total
	t.Fixes, t.Bugs, t.Remarks = append(t.Fixes, step.Fixes...), append(t.Bugs, step.Bugs...), append(t.Remarks, step.Remarks...)
	t.FinalOutput, t.Proof, t.Attempts = step.FinalOutput, step.Proof, len(t.Fixes)
	step.Cost.Trials, step.Cost.Ticks = step.Cost.Trials+t.Cost.Trials, step.Cost.Ticks+t.Cost.Ticks
	lowest := slices.Index(confidences, *cmp.Or(t.Confidence, new(Likely)))
	t.Cost, t.Confidence = step.Cost, &confidences[min(lowest, slices.Index(confidences, *cmp.Or(step.Confidence, new(Likely))))]
}

// finished returns the result of a climb that ends on a green stage.
func (c *climb) finished() *Result {
	t := c.total
	t.Cost.CommandRuns, t.Diff = int(c.runs.Load()), patch.Diff(c.at.version.Changes())
	switch {
	case t.Diff != "":
		t.Success, t.Status, t.StopReason = true, "repaired", "success"
		t.Proof = slices.Insert(t.Proof, 0, "The command passes before the upgrade, and after it with the new packages installed.")
		t.Install = strings.Join(c.install, " && ")
	case slices.ContainsFunc(t.Upgrades, func(u Upgrade) bool { return u.Status == heldBack }):
		t.StopReason, t.Cause = "no_improvement", "No upgrade goes green."
		t.Next = "darn upgrade NAME lists the uses that one of them breaks."
	default:
		t.Success, t.Status, t.StopReason, t.Confidence = true, "noop", "noop", nil
		t.Remarks = append(t.Remarks, "There is no version to raise.")
	}
	return t
}

// missed returns the result of named upgrades whose last step is not green. Its patch has all that was mended.
func (c *climb) missed(miss *attempt) *Result {
	t := c.total
	c.add(miss.Result)
	t.Status, t.StopReason, t.Next, t.NeedsPerson = "partial", miss.StopReason, miss.Next, miss.NeedsPerson
	t.Cause = "The upgrade of " + miss.Fixes[0].Analysis.Message + " breaks this. " + miss.Cause
	t.Diff = patch.Diff(miss.version.Changes())
	var reached []string
	for _, m := range miss.moves {
		if row := c.row(goal{Package: m.Package}); row.Status != heldBack {
			reached = append(reached, row.Name+"@"+row.To)
			row.To, row.Status, row.Why = m.To, heldBack, miss.Cause
		}
	}
	if reached != nil {
		t.Steps = append(t.Steps, "This much goes green: darn upgrade "+strings.Join(reached, " "))
	}
	return t
}
