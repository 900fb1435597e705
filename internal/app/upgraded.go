package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/research"
	"github.com/darn/darn/internal/repair/strategy"
	"github.com/darn/darn/internal/repair/strategy/upgrade"
)

// noticeUpgrade returns what is known of the upgrades that a failure is due to. It has none if the old packages fail in the same way.
func (r *run) noticeUpgrade(ctx context.Context, site lang.Site, red *diag.Report) *upgrade.Case {
	if red.Passed || red.TimedOut || r.web != nil || r.RepairMode == "none" {
		return &upgrade.Case{}
	}
	c := upgrade.Notice(ctx, site, all.Packs, r.work, red)
	if c == nil {
		return &upgrade.Case{}
	}
	packages := packagesOf(c.Upgrades)
	if len(packages) == 0 {
		return c
	}
	r.Progress(Event{Step: "run", Message: "Asking the earlier version: " + listed(direct(packages))})
	old, err := r.earlierStage(ctx, c, packages)
	if err == nil {
		r.closers = append(r.closers, old.close)
		err = c.Consult(ctx, site, old.site(), all.Packs)
	}
	if err != nil && !c.Concerns(all.Packs.Parse(site.Project, firstError(red).File)) {
		return &upgrade.Case{}
	}
	if err != nil {
		r.remarks = append(r.remarks, fmt.Sprintf("The earlier packages could not be installed, so only the new ones were asked: %v", err))
		return c
	}
	if len(packages) == len(c.Upgrades) && shows(c.Before, firstError(red)) {
		return &upgrade.Case{}
	}
	return c
}

func firstError(report *diag.Report) diag.Diagnostic { return diag.Group(report.Diagnostics)[0][0] }

// shows reports whether a run has an error. Its words may differ, since they can hold a time or the place of a package.
func shows(report *diag.Report, d diag.Diagnostic) bool {
	return slices.ContainsFunc(report.Diagnostics, func(other diag.Diagnostic) bool {
		return other.Is(d) || other.File == d.File && other.Line == d.Line && other.Kind == d.Kind && other.Name == d.Name
	})
}

// packagesOf leaves out the languages, of which darn installs no version.
func packagesOf(upgrades []*upgrade.Upgrade) []*upgrade.Upgrade {
	return slices.DeleteFunc(slices.Clone(upgrades), func(u *upgrade.Upgrade) bool { return u.Language })
}

// listed names a few upgrades, and counts the others.
func listed(upgrades []*upgrade.Upgrade) string {
	const most = 3
	var names []string
	for _, u := range upgrades[:min(len(upgrades), most)] {
		names = append(names, u.String())
	}
	if len(upgrades) > most {
		names = append(names, fmt.Sprint(len(upgrades)-most, " more"))
	}
	return strings.Join(names, " and ")
}

// earlierStage installs the packages that the project had before, under the code as it is now.
func (r *run) earlierStage(ctx context.Context, c *upgrade.Case, packages []*upgrade.Upgrade) (old *stage, err error) {
	if c.Base == nil {
		return r.heldBack(ctx, packages)
	}
	if old, err = r.ownStage().copy(ctx); err != nil {
		return nil, err
	}
	err = old.write(old.version.With(upgrade.Manifests(all.Packs, c.Base, old.version)).Changes())
	for i := 0; i < len(packages) && err == nil; i++ {
		err = old.edit(upgrade.Retarget(old.version, packages[i].Pack, packages[i].To, packages[i].From))
	}
	for i, u := range packages {
		isDone := slices.ContainsFunc(packages[:i], func(other *upgrade.Upgrade) bool {
			return other.Pack == u.Pack && other.To.Dir == u.To.Dir
		})
		if err == nil && !isDone {
			err = old.install(ctx, u.Pack, u.To.Dir, old.manager(u.Pack, u.To.Dir).Install)
		}
	}
	// A range that allows both versions leaves the new one installed.
	for _, u := range direct(packages) {
		if now := old.installed(ctx, u.Pack, u.To); err == nil && now != "" && lang.CompareVersions(now, u.To.Version) >= 0 {
			err = old.set(ctx, []move{{u.Pack, lang.Move{Package: u.From, To: u.From.Version}}}, true)
		}
	}
	if err != nil {
		old.close()
		return nil, err
	}
	return old, nil
}

// heed makes a job one that mends an upgrade: every use must fit the new version, and the tests must do as they did with the old one.
func (r *run) heed(ctx context.Context, job *engine.Job) {
	c := r.upgrade
	if c.Upgrades == nil && !c.Deprecations {
		return
	}
	job.Judge.Check, job.Red = c.Surveying(job.Judge.Check, job.Site, all.Packs), c.Surveyed(ctx, job.Site, all.Packs, job.Red)
	if c.Old != nil {
		job.Judge.Oracle = c.Oracle
	}
	if ask := job.Model; ask != nil {
		job.Model = func(ctx context.Context, p *strategy.Problem, a strategy.Attempt) strategy.Answer {
			answer := ask(ctx, p, a)
			if why := upgrade.Objection(p, answer.Patch); why != "" {
				answer.Patch, answer.Status, answer.Reason = nil, "failed", why
			}
			return answer
		}
	}
}

// upgradeBrief tells a model of each use that an upgrade has broken.
func (r *run) upgradeBrief(ctx context.Context, p *strategy.Problem) research.Finding {
	notes, _ := r.upgrade.Explain(ctx, p)
	var text strings.Builder
	fmt.Fprintf(&text, "The project has upgraded %s. Mend every use. Drop no argument, and use no private name.\n",
		listed(r.upgrade.Upgrades))
	for _, n := range notes {
		fmt.Fprintf(&text, "%s:%d: %s\n", n.File, n.Line, n.Message)
	}
	return research.Finding{Source: "the two versions of the dependency", Query: r.upgrade.Upgrades[0].To.Name, Text: text.String()}
}

// explainUpgrade lists the uses that are left with what the library says of each. It returns the upgrades, the likeliest cause first.
func (r *run) explainUpgrade(ctx context.Context, result *Result, o *engine.Outcome) (suspects []*upgrade.Upgrade) {
	site := lang.Site{Project: o.Last.Project, Command: r.command.Line, Dir: r.place.Dir, Runner: r.command}
	notes, suspects := r.upgrade.Explain(ctx, &strategy.Problem{Site: site, Packs: all.Packs, Report: o.Last.Report})
	for _, n := range notes {
		n.Line = o.Last.OnDisk(diag.Place{File: n.File, Line: n.Line}).Line
		if !slices.ContainsFunc(result.NeedsPerson, func(other Note) bool { return other.File == n.File && other.Line == n.Line }) {
			result.NeedsPerson = append(result.NeedsPerson, Note(n))
		}
	}
	for _, u := range r.upgrade.Upgrades {
		if !slices.Contains(suspects, u) {
			suspects = append(suspects, u)
		}
	}
	return suspects
}

// describeUpgrade says which upgrade a fix has mended. For a miss it finds the one that is to blame, and a way to hold that back.
func (r *run) describeUpgrade(ctx context.Context, result *Result, o *engine.Outcome) {
	if o == nil || r.upgrade.Upgrades == nil {
		return
	}
	culprits, status := r.likeliest(), mended
	if result.Success && r.upgrade.Involved() == nil && r.upgrade.Old == nil {
		return // nothing shows that the upgrade was the cause
	}
	if !result.Success {
		culprits, status = r.blame(ctx, result, r.explainUpgrade(ctx, result, o), firstError(o.Last.First().Report)), broken
		result.Cause = "The upgrade of " + listed(culprits) + " breaks this. " + result.Cause
	}
	for _, u := range culprits {
		result.Upgrades = append(result.Upgrades, Upgrade{Name: u.To.Name, From: u.From.Version, To: u.To.Version, Status: status})
	}
}
