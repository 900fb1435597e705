package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/browse/walk"
)

// walkFlags holds the flags of the commands that walk and repair.
type walkFlags struct {
	walk   app.WalkOptions
	repair fixFlags
}

// addTo adds them, and hides those that a command has no use for.
func (w *walkFlags) addTo(cmd *cobra.Command, unused ...string) {
	w.repair.addTo(cmd)
	o, f := &w.walk, cmd.Flags()
	for _, name := range append(unused, "only-new", "pr") {
		f.Lookup(name).Hidden = true
	}
	f.SetInterspersed(true)
	f.Lookup("offline").Usage = "keep the browser from every other machine"
	f.Lookup("timeout").Usage = "how long the app may take to start, 10s to 1h (default 60s)"
	f.Lookup("budget").Usage = "limit on the repair"
	f.StringVar(&o.Browser, "browser", "", "Chromium's `program` (default: one on PATH)")
	f.IntVar(&o.MaxStates, "max-states", 200, "the most states to visit")
	f.IntVar(&o.MaxDepth, "max-depth", 10, "the most steps from a start page")
	o.MaxTime = 5 * time.Minute
	f.Var((*duration)(&o.MaxTime), "max-time", "after this, no new step is taken")
	f.IntVar(&o.Tabs, "tabs", 4, "how many tabs are at work at once, 1 to 8")
	f.StringVar(&o.StorageState, "storage-state", "", "a login that Playwright has saved to this `file`")
	f.StringArrayVar(&o.Headers, "header", nil, "send this `line` to the app's origin, as \"Name: value\"; repeatable")
	f.StringArrayVar(&o.StartURLs, "start-url", nil, "also begin at this `path`; repeatable")
	f.BoolVar(&o.AllowWrites, "allow-writes", false, "let requests that change the app's data through")
	f.StringArrayVar(&o.AllowRequests, "allow-request", nil, "let this `request` through, as \"POST /api/search\"; repeatable")
}

func (w *walkFlags) options(a *program, cmd *cobra.Command) (app.WalkOptions, error) {
	if _, err := a.applySettings(cmd); err != nil {
		return w.walk, err
	}
	w.repair.Progress = a.progress
	w.takeLogin()
	return w.checked()
}

// takeLogin reads the account from the environment. As flags, it would show in the list of processes.
func (w *walkFlags) takeLogin() {
	w.walk.LoginUser, w.walk.LoginPassword = os.Getenv("DARN_LOGIN_USER"), os.Getenv("DARN_LOGIN_PASSWORD")
}

func (w *walkFlags) checked() (app.WalkOptions, error) {
	outOfRange(&w.walk.MaxStates, &w.walk.MaxDepth, &w.walk.Tabs)
	err := w.repair.check()
	w.walk.Options = w.repair.Options
	return w.walk, err
}

func (a *program) walkCommand() *cobra.Command {
	var flags walkFlags
	var fix bool
	cmd := a.apiCommand("walk [NAME|URL]", "Find what is broken in a web app, in a real browser", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			o, err := flags.options(a, cmd)
			if err != nil {
				return err
			}
			if args = append(args, ""); fix {
				return a.walkAndFix(cmd.Context(), api, args[0], o, flags.repair.sarif)
			}
			w, err := api.Walk(cmd.Context(), args[0], o)
			if err == nil {
				a.showWalk(w, w)
			}
			return err
		})
	cmd.Args = cobra.MaximumNArgs(1)
	flags.addTo(cmd)
	cmd.Flags().StringVar(&flags.walk.SaveTests, "save-tests", "", "write a Playwright test for each finding into this `folder`")
	cmd.Flags().BoolVar(&fix, "fix", false, "repair the findings, and walk again")
	cmd.Flags().StringVar(&flags.repair.Resume, "resume", "", "with --fix, go on from this `run`, and keep to its corrections")
	return cmd
}

// walkAndFix shows the last walk, with the repair and the walk before it.
func (a *program) walkAndFix(ctx context.Context, api *app.API, target string, o app.WalkOptions, sarif string) error {
	known, err := api.Target(ctx, target, o.Dir)
	if err != nil || known.Start == "" {
		return cmp.Or(err, usage("Register it: darn app add NAME --dir FOLDER --start COMMAND",
			"Only an app that darn can start can be repaired."))
	}
	before, err := api.Walk(ctx, target, o)
	if err != nil {
		return err
	}
	if len(before.Findings) == 0 {
		a.showWalk(before, before)
		return nil
	}
	result, err := api.FixFindings(ctx, before, o)
	if err != nil {
		return err
	}
	if !a.json {
		a.printResult(result)
		a.out.line("")
	}
	o.Dir = known.Dir
	approved, err := a.askToWrite(ctx, o.Options, result)
	if err != nil {
		return err
	}
	after := before
	if result.Applied = result.Applied || approved; result.Applied {
		again, err := api.Walk(ctx, target, o)
		after, result.Warning = cmp.Or(again, before), cmp.Or(result.Warning, app.Warning(err))
	} else if ctx.Err() != nil {
		return ctx.Err()
	}
	a.showWalk(after, struct {
		*app.Walk
		Baseline string      `json:"baseline_walk_id"`
		Fix      *app.Result `json:"fix"`
	}{after, before.ID, result})
	a.finishRun(result, sarif)
	return nil
}

func (a *program) showWalk(w *app.Walk, document any) {
	if w.Failed() {
		a.exit = exitNotFixed
	}
	a.show(document, func() {
		s := a.out
		if len(w.Gaps) > 0 {
			s.line(s.paint(bold, "This walk has not seen the whole app."))
			for _, gap := range w.Gaps {
				s.line("  %s", gap.Message)
			}
			s.line("")
		}
		a.printFindings(w.Findings)
		for _, list := range []struct {
			title string
			items []walk.Omission
		}{{"Skipped", w.Skipped}, {"Unvisited", w.Unvisited}} {
			for i, o := range list.items {
				if i == maxShown && !a.verbose {
					s.line(s.paint(faint, "… and %d more"), len(list.items)-i)
					break
				}
				s.line(s.paint(faint, "%s %s: %s"), list.title, o.Name(), o.Reason)
			}
		}
		s.line(s.paint(bold, "Walk %s of %s: %s.")+" States: %d. Findings: %d. Time: %.1f s.\nReport: %s",
			w.ID, w.App, w.Verdict, w.States, len(w.Findings), float64(w.Duration)/1000, w.Report)
	})
}

func (a *program) printFindings(findings []app.Finding) {
	s := a.out
	for _, f := range findings {
		s.line(s.paint(red, "%-7s")+" %s %s", f.Severity, f.Message, s.paint(faint, f.ID))
		for i, step := range f.Steps() {
			s.line("        %d. %s", i+1, step)
		}
		if f.Stack != nil {
			top, _, _ := strings.Cut(*f.Stack, "\n")
			if len(f.Frames) > 0 {
				top = strings.TrimSuffix(place(f.Frames[0].File, f.Frames[0].Line, f.Frames[0].Column), ": ")
			} else if f.Severity == "blocker" {
				top = *f.Stack
			}
			s.line(s.paint(faint, "        %s"), top)
		}
		if f.Test != "" {
			s.line(s.paint(faint, "        Test: %s"), filepath.Base(f.Test))
		}
		s.line("")
	}
}

func (a *program) diffWalksCommand() *cobra.Command {
	return a.apiCommand("diff-walks BASELINE CURRENT", "Sort the findings of two walks", 2,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			d, err := api.Diff(cmd.Context(), args[0], args[1])
			if err != nil {
				return err
			}
			a.show(d, func() {
				for i, findings := range [][]app.Finding{d.Resolved, d.Persisted, d.Regressed, d.New, d.Unreached} {
					a.out.line(a.out.paint(bold, "%s: %d"), []string{
						"Resolved", "Persisted", "Regressed", "New", "Unreached",
					}[i], len(findings))
					a.printFindings(findings)
				}
			})
			return nil
		})
}
