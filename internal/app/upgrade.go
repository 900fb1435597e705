package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/gate"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// Upgrading says what to upgrade in a project whose command passes. One field must be set, or Packages with Deprecations.
type Upgrading struct {
	// Packages move together. Each is NAME for the newest release, or NAME@VERSION.
	Packages []string
	// All takes each direct dependency in turn, and keeps the upgrades that go green.
	All bool
	// Deprecations changes no version, and mends what the installed ones warn of.
	Deprecations bool
}

// An Upgrade is a dependency, or a language, with two versions.
type Upgrade struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	// Status is "upgraded" if the code needed no change, "mended" or "held_back". An upgrade that Fix
	// has found and cannot mend is "broken".
	Status string `json:"status"`
	// Why tells what holds a package back, also from a later version than To.
	Why string `json:"why,omitempty"`
}

const upgraded, mended, heldBack, broken = "upgraded", "mended", "held_back", "broken"

func (u *Upgrading) check() error {
	if u == nil {
		return nil
	}
	if u.All == (len(u.Packages) > 0 || u.Deprecations) {
		return Refuse("usage", "For example: darn upgrade numpy@2 -- pytest", "Name the packages, or give --all or --deprecations.")
	}
	for _, name := range u.Packages {
		if !packageName.MatchString(name) || u.Deprecations && strings.LastIndex(name, "@") > 0 {
			return Refuse("usage", "It takes NAME, or without --deprecations NAME@VERSION. The command comes after --.",
				"%.100q is no name of a package.", name)
		}
	}
	return nil
}

// A climb is a run of upgrades. It goes from stage to stage, and each is green.
type climb struct {
	*run
	at      *stage
	total   *Result
	install []string // the commands with which the user gets the new packages
}

// upgradeAndDeliver works within the budget, and writes what is proven even if that has run out.
func (r *run) upgradeAndDeliver(ctx, within context.Context) (*Result, error) {
	steady, disk, since := context.WithoutCancel(ctx), source.Open(r.place.Root), time.Now()
	disk.Files()
	result, changes, err := r.raise(within)
	result = cmp.Or(result, r.describe(nil))
	if err == nil && result.Success {
		err = r.history.hold(ctx)
	}
	saved := slices.DeleteFunc(disk.Saved(since), func(file string) bool {
		return all.Packs.For(file) == nil && !upgrade.IsManifest(all.Packs, file)
	})
	switch {
	case r.isCutOff(ctx, result):
		return result, r.record(steady, result)
	case err != nil && within.Err() == nil:
		result = r.describe(nil)
		result.StopReason, result.Cause = "environment", err.Error()
		return nil, cmp.Or(r.record(steady, result), err)
	case err != nil:
		result = r.describe(nil)
		r.ranOut(result)
	case len(saved) > 0:
		result.keptChanging(saved[0])
	case len(changes) > 0:
		result.Draft = ""
		r.redact(result)
		err = r.deliver(steady, result, changes, false)
		return r.finish(steady, result, err)
	}
	return r.finish(steady, result, nil)
}

// raise upgrades what the options name. It returns the result, and the patch for the files or for a review.
func (r *run) raise(ctx context.Context) (*Result, []patch.Change, error) {
	c := &climb{run: r, at: r.ownStage(), total: r.describe(nil)}
	defer func() { c.at.close() }()
	var goals []goal
	var err error
	if !r.Upgrade.Deprecations {
		if goals, err = r.namedGoals(ctx, c.at.site()); err != nil {
			return c.total, nil, err
		}
	}
	green, err := r.baseline(ctx, c.at.version)
	if err != nil {
		return c.total, nil, err
	}
	if c.at.command, c.at.own = r.command, r.command; !green.Passed {
		result := r.describe(&engine.Outcome{Last: &engine.Version{Project: c.at.version, Report: green}})
		result.StopReason, result.Cause = "environment", "The command fails before any upgrade. "+result.Cause
		result.Next = "An upgrade is proven against a green command. Make it pass first, as with darn fix."
		return result, nil, nil
	}
	r.work, r.base = nil, func() *source.Project { return nil }
	switch {
	case r.Upgrade.Deprecations:
		return r.mendDeprecations(ctx, c.at)
	case r.Upgrade.All:
		err = c.each(ctx)
	case len(goals) > 0:
		var miss *attempt
		if miss, err = c.reach(ctx, goals); miss != nil {
			return c.missed(miss), miss.version.Changes(), nil
		}
	}
	return c.finished(), c.at.version.Changes(), err
}

// each takes the direct dependencies in turn, those with the shortest way first. What is proven when the budget ends is kept.
func (c *climb) each(ctx context.Context) error {
	var goals []goal
	for _, g := range slices.DeleteFunc(dependencies(c.at.site()), func(g goal) bool { return !g.Direct }) {
		g, err := c.plan(ctx, c.at.site(), g, "")
		if err := c.excuse(ctx, g, err); err != nil {
			return err
		}
		if len(g.steps) > 0 {
			goals = append(goals, g)
		}
	}
	slices.SortStableFunc(goals, func(a, b goal) int { return len(a.steps) - len(b.steps) })
	for i, g := range goals {
		c.Progress(Event{Step: "upgrade", Message: fmt.Sprintf("%d of %d: %s", i+1, len(goals), g.Name)})
		// An earlier one may have taken this one along.
		now, _ := find(dependencies(c.at.site()), g.Name)
		if g.steps = slices.DeleteFunc(g.steps, func(v string) bool {
			return lang.CompareVersions(v, now.Version) <= 0
		}); len(g.steps) == 0 {
			continue
		}
		_, err := c.reach(ctx, []goal{g})
		if err := c.excuse(ctx, g, err); err != nil {
			return err
		}
	}
	return nil
}

// excuse holds a package back for an error, unless that must end the whole run.
func (c *climb) excuse(ctx context.Context, g goal, err error) error {
	refused, isRefused := errors.AsType[*Error](registryError(err, g.Name))
	switch {
	case err == nil:
	case ctx.Err() != nil:
		c.note(g, "The budget ran out.")
	case !isRefused || refused.Code == "registry_down" && len(c.total.Fixes) == 0:
		return registryError(err, g.Name)
	default:
		c.note(g, refused.Message)
	}
	return nil
}

// reach takes packages through their steps together. After a step that fails it tries the last one directly.
// It returns the attempt at that, if it is not kept.
func (c *climb) reach(ctx context.Context, goals []goal) (miss *attempt, err error) {
	longest := len(slices.MaxFunc(goals, func(a, b goal) int { return len(a.steps) - len(b.steps) }).steps)
	for left := longest; left > 0; left-- {
		var moves []move
		var names []string
		for _, g := range goals {
			if now, err := find(dependencies(c.at.site()), g.Name); len(g.steps) >= left && err == nil {
				now.Version = cmp.Or(c.row(g).To, g.Version)
				moves = append(moves, move{g.pack, lang.Move{Package: now.Package, To: g.steps[len(g.steps)-left]}})
				names = append(names, g.Name+"@"+g.steps[len(g.steps)-left])
			}
		}
		c.Progress(Event{Step: "upgrade", Message: "Installing " + strings.Join(names, " ")})
		miss, err = c.try(ctx, moves)
		if _, cannotInstall := errors.AsType[*lang.RegistryError](err); err != nil && (left == 1 || !cannotInstall) {
			return nil, registryError(err, strings.Join(names, " "))
		}
		if err == nil && miss == nil {
			continue
		}
		if miss != nil && left > 1 {
			left = 2
		}
	}
	for i := 0; i < len(goals) && miss != nil; i++ {
		c.note(goals[i], miss.why())
	}
	return miss, nil
}

// An attempt is one step of an upgrade, and the work on it.
type attempt struct {
	*Result
	moves   []move
	version *source.Project // with the manifests and all that was mended
}

func (a *attempt) why() string {
	if a.Success {
		return fmt.Sprintf("The patch for it is rated %s. Upgrade it by name to review that.", *a.Confidence)
	}
	return a.Cause
}

// try installs versions in a copy of the present stage, and mends the code there. If that goes green, the copy is the present stage.
func (c *climb) try(ctx context.Context, moves []move) (miss *attempt, err error) {
	next, err := c.at.copy(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { next.close() }()
	if err := next.set(ctx, moves, false); err != nil {
		return nil, err
	}
	raised := c.raised(next, moves)
	outcome, err := c.mend(ctx, next, moves)
	if err == nil {
		err = next.write(outcome.Last.Project.Changes())
	}
	if err != nil {
		return nil, err
	}
	result := c.describe(outcome)
	result.Fixes = append([]Attempt{raised}, result.Fixes...)
	if !result.Success {
		c.explainUpgrade(ctx, result, outcome)
	}
	if !result.Success || c.Upgrade.All && result.Confidence != nil && !c.isSure(*result.Confidence) {
		return &attempt{result, moves, next.version}, ctx.Err()
	}
	c.tidy(ctx, next, moves)
	c.keep(result, next, moves)
	c.at, next = next, c.at
	return nil, nil
}

// mend repairs the code on a stage. Where it needs no repair, it is still held to the gate.
func (c *climb) mend(ctx context.Context, next *stage, moves []move) (*engine.Outcome, error) {
	c.command, c.upgrade = next.command, &upgrade.Case{Upgrades: upgradesOf(c.at, next, moves)}
	site := next.site()
	if err := c.upgrade.Consult(ctx, site, c.at.site(), all.Packs); err != nil {
		return nil, err
	}
	red, err := c.baseline(ctx, site.Project)
	if err != nil {
		return nil, err
	}
	job := c.jobFor(ctx, site, c.judge(), red)
	outcome, err := engine.Run(ctx, job)
	if err != nil || !job.Red.Passed {
		return outcome, err
	}
	unchanged := gate.Case{Before: site.Project, After: site.Project, Red: job.Red, Command: site.Command, Dir: site.Dir, Packs: all.Packs}
	verdict, err := job.Judge.Prove(ctx, unchanged, job.Red)
	outcome.Proof = slices.DeleteFunc(verdict.Proof, func(line string) bool { return strings.HasPrefix(line, "The command passes") })
	for _, reason := range verdict.Reasons {
		d := diag.Diagnostic{Place: diag.Place{File: reason.File, Line: reason.Line}, Type: reason.Code, Message: reason.Message}
		outcome.Last.Report = &diag.Report{Output: job.Red.Output, Diagnostics: append(outcome.Last.Report.Diagnostics, d)}
	}
	return outcome, err
}

// upgradesOf returns the moves, and then the packages that they have taken along.
func upgradesOf(old, now *stage, moves []move) (upgrades []*upgrade.Upgrade) {
	for _, m := range moves {
		to, _ := find(dependencies(now.site()), m.Name)
		to.Name, to.Dir, to.Version = m.Name, m.Dir, m.To
		upgrades = append(upgrades, &upgrade.Upgrade{Pack: m.pack, From: m.Package, To: to.Package})
	}
	for _, u := range packagesOf(upgrade.Between(all.Packs, now.version.Since(old.version), old.version, now.version)) {
		if !slices.ContainsFunc(moves, func(m move) bool { return m.Name == u.To.Name }) {
			upgrades = append(upgrades, u)
		}
	}
	return upgrades
}

// raised tells of the package manager's edits as of any other fix.
func (c *climb) raised(next *stage, moves []move) Attempt {
	a := Attempt{
		Attempt: 1, Strategy: "change", Rule: "upgrade", Result: "success", Confidence: Likely, Edits: []Edit{}, Duration: 1,
		Why:      "The package manager raises the version.",
		Evidence: evidence.For(evidence.Dependency, "You asked for this upgrade, and the registry has that release."),
		Analysis: Analysis{Type: "Upgrade", Message: listed(upgradesOf(c.at, next, moves)[:len(moves)])},
	}
	a.setEdits(next.version.Since(c.at.version))
	return a
}

// tidy lets the package managers drop what the mended code does not need, if the command then still passes.
func (c *climb) tidy(ctx context.Context, s *stage, moves []move) {
	m, before := moves[0], s.version
	line := s.manager(m.pack, m.Dir).Tidy
	if line == "" || s.install(ctx, m.pack, m.Dir, line) == nil && s.version.Key() == before.Key() {
		return
	}
	if report, err := s.command.Run(ctx, s.site().Project); err != nil || !report.Passed {
		_ = s.write(before.Since(s.version)) // the version is set back even if its copy is not
	}
}
