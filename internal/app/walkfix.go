package app

import (
	"context"
	"fmt"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/webapp"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/engine"
	"github.com/darn/darn/internal/repair/gate"
)

// A webRun is what a run needs to repair the findings of a walk.
type webRun struct {
	app      webapp.App
	findings []Finding
	others   []Finding         // those that do not count
	over     map[string][]byte // files that count as newer than those on disk
	check    *webapp.Check
	changes  []patch.Change // of the last version
	left     []Finding      // those that the patch does not cure
}

// FixFindings repairs what a walk of an app that darn starts has found, as Fix does for a command. The
// patch may cure only some of the findings. The Result's NeedsPerson then tells the others.
func (a *API) FixFindings(ctx context.Context, w *Walk, o WalkOptions) (*Result, error) {
	app, err := a.find(ctx, w.App)
	if here, missing := a.Target(ctx, "", o.Dir); err != nil && missing == nil && here.Name == w.App {
		app, err = here, nil
	}
	if err != nil || app.Start == "" {
		return nil, Refuse("usage", "Register it: darn app add NAME --dir FOLDER --start COMMAND",
			"Only an app that darn can start can be repaired.")
	}
	result, _, err := a.repair(ctx, app, o, &webRun{findings: w.Findings})
	return result, err
}

// repair returns the result of a run, and what its patch changes.
func (a *API) repair(ctx context.Context, app App, o WalkOptions, web *webRun) (*Result, []patch.Change, error) {
	var err error
	if web.app, err = a.reach(app, &o); err != nil {
		return nil, nil, err
	}
	o.PullRequest = false
	r, ctx, err := a.openRun(ctx, o.Options)
	if err != nil {
		return nil, nil, err
	}
	defer r.end()
	r.redactor.Learn(o.secrets())
	web.app.Session.Notify = func(message string) { r.Progress(Event{Step: "walk", Message: message}) }
	web.app.Start, r.web = r.command, web
	result, err := r.fix(ctx)
	return result, web.changes, err
}

// repairFindings works on all the findings. If only some are cured, it proves their patches by themselves.
func (r *run) repairFindings(ctx context.Context, project *source.Project) (*engine.Outcome, error) {
	web := r.web
	project = project.With(web.over).Vouched()
	web.check, web.left = web.app.Check(web.findings, web.others), nil
	all, err := r.repairCheck(ctx, project)
	if err == nil {
		web.changes = all.Last.Project.Since(project)
	}
	if err != nil || all.Last.Report.Passed || all.Broken != "" {
		return all, err
	}
	cured := web.check.Cured(all.Last.Project, web.findings)
	if len(cured) == 0 || len(cured) == len(web.findings) {
		return all, nil
	}
	left := slices.DeleteFunc(slices.Clone(web.findings), func(f Finding) bool {
		return slices.ContainsFunc(cured, func(c Finding) bool { return c.ID == f.ID })
	})
	for _, round := range all.Last.Rounds() {
		r.earlier.Steps = append(r.earlier.Steps, r.stepOf(round))
	}
	web.check = web.app.Check(cured, slices.Concat(left, web.others))
	some, err := r.repairCheck(ctx, project)
	if err != nil || !some.Last.Report.Passed {
		return all, err
	}
	web.left, web.changes = left, some.Last.Project.Since(project)
	return some, nil
}

// ownChecks returns the project's build and its usual tests, as guards for which only what a patch breaks counts.
// A development server takes much that production does not.
func (r *run) ownChecks(project *source.Project) (guards []check.Check) {
	lines := []string{all.Packs.WebApp(project, r.place.Dir).Build, all.Packs.UsualCommand(project, r.place.Dir)}
	for _, line := range slices.Compact(lines) {
		if guard := r.command; line != "" && !slices.Contains(r.Guards, line) {
			guard.Line, guard.Env = line, []string{"CI=1"}
			guards = append(guards, &unbroken{Command: guard, base: project})
		}
	}
	return guards
}

// unbroken is a check that passes unless a version fails in a way in which the base does not.
type unbroken struct {
	check.Command
	base *source.Project
	// before holds the runs of the base, by whether they were isolated.
	before [2]*diag.Report
	// excused is true if the last run has failed, as the base's did.
	excused bool
}

func (u *unbroken) String() string {
	if u.excused {
		return u.Line + " # but for what fails without the patch too"
	}
	return u.Line
}

// Run implements check.Check.
func (u *unbroken) Run(ctx context.Context, project *source.Project) (*diag.Report, error) {
	with, err := u.Command.Run(ctx, project)
	if u.excused = false; err != nil || with.Passed {
		return with, err
	}
	without := &u.before[map[bool]int{true: 1}[project.Invented()]]
	if *without == nil {
		if *without, err = u.Command.Run(ctx, u.base.VouchedAs(project)); err != nil {
			return nil, err
		}
	}
	if u.excused = !(*without).Passed && len(gate.Broken(*without, with)) == 0; u.excused {
		return &diag.Report{Passed: true}, nil
	}
	return with, nil
}

// notes tells the findings that are left.
func (w *webRun) notes() (notes []Note) {
	for _, f := range w.left {
		note := Note{Message: fmt.Sprintf("%s: %s", f.Severity, f.Message)}
		if len(f.Frames) > 0 {
			note.File, note.Line = f.Frames[0].File, f.Frames[0].Line
		}
		notes = append(notes, note)
	}
	return notes
}
