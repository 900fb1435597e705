package cli

import (
	"cmp"
	"maps"
	"net"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) printIntent(in *app.Intent) {
	a.out.line("%s  %-11s %-9s %s  %s", in.ID, in.Status, *cmp.Or(in.Outcome, new("")), in.Finding, in.Evidence.Message)
	if in.Result != nil && in.Result.Detail != "" {
		a.out.line("    %s", in.Result.Detail)
	} else if in.Notes != "" {
		a.out.line("    %s", in.Notes)
	}
}

func (a *program) intentCommand() *cobra.Command {
	var mode, notes, walk string
	one := func(in *app.Intent, err error) error {
		return a.showOr(err, in, func() { a.printIntent(in) })
	}
	propose := a.apiCommand("propose FINDING", "Make an intent to repair a finding", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			return one(api.Propose(cmd.Context(), args[0], mode, notes))
		})
	propose.Flags().StringVar(&mode, "mode", "", "the `mode` of delivery (default: the app's own)")
	propose.Flags().StringVar(&notes, "notes", "", "`text` to keep with it")
	get := a.apiCommand("get INTENT", "Show an intent", 1, func(cmd *cobra.Command, api *app.API, args []string) error {
		return one(api.Intent(cmd.Context(), args[0]))
	})
	list := a.apiCommand("list", "List the intents, the newest first", 0, func(cmd *cobra.Command, api *app.API, _ []string) error {
		all, err := api.Intents(cmd.Context(), walk)
		return a.showOr(err, map[string]any{"intents": all}, func() {
			if len(all) == 0 {
				a.out.line("There is no intent yet.")
			}
			for _, in := range all {
				a.printIntent(in)
			}
		})
	})
	list.Flags().StringVar(&walk, "walk", "", "only those of the walk with this `id`")
	cmd := &cobra.Command{Use: "intent", Short: "Deliver the fix of a finding to its app"}
	cmd.AddCommand(propose, a.applyCommand(), get, list, a.closeCommand())
	return cmd
}

func (a *program) applyCommand() *cobra.Command {
	var file, from string
	cmd := a.apiCommand("apply INTENT", "Deliver a file's whole new content, and take it back if the app is not well",
		1, func(cmd *cobra.Command, api *app.API, args []string) error {
			content, err := readPatch(from)
			if err != nil {
				return usage("Give --content a file, or - for standard input.", "The new content cannot be read: "+err.Error()+".")
			}
			d, err := api.Apply(cmd.Context(), args[0], file, content, "")
			if err != nil {
				return err
			}
			verdict := "Applied"
			if !d.Success {
				a.exit, verdict = exitNotFixed, "Not applied"
			}
			a.show(d, func() { a.out.line(a.out.paint(bold, "%s")+" (%s, %s). %s", verdict, d.Mode, d.Restart, d.Detail) })
			a.warn(d.Warning)
			return nil
		})
	cmd.Flags().StringVar(&file, "file", "", "the `path` to write, from the app's folder")
	cmd.Flags().StringVar(&from, "content", "", "the `file` that has the new content; - is standard input")
	return cmd
}

func (a *program) closeCommand() *cobra.Command {
	var c app.Closure
	cmd := a.apiCommand("close FINDING", "Close a finding, for later walks too", 1,
		func(cmd *cobra.Command, api *app.API, args []string) (err error) {
			c.Finding = args[0]
			c, err = api.CloseFinding(cmd.Context(), c)
			return a.showOr(err, c, func() { a.out.line("%s is closed as %s.", c.Finding, c.Resolution) })
		})
	choice(cmd, &c.Resolution, "resolution", "", "`why` it is closed", "fixed", "wont_fix", "duplicate", "not_a_bug")
	cmd.Flags().StringVar(&c.Notes, "notes", "", "`text` to keep with it")
	cmd.Flags().StringVar(&c.Intent, "intent", "", "the `id` of the intent that repaired it")
	return cmd
}

func (a *program) cycleCommand() *cobra.Command {
	var o app.CycleOptions
	var flags walkFlags
	cmd := a.apiCommand("cycle WALK", "Propose intents for a walk's worst findings; with --execute, repair and deliver them",
		1, func(cmd *cobra.Command, api *app.API, args []string) (err error) {
			if o.WalkOptions, err = flags.options(a, cmd); err != nil || o.MaxFindings == 0 {
				return cmp.Or(err, usage("It takes 1 or more.", "--max-findings cannot be 0."))
			}
			c, err := api.Cycle(cmd.Context(), args[0], o)
			if err != nil {
				return err
			}
			if o.Execute && slices.ContainsFunc(c.Intents, func(in *app.Intent) bool {
				return in.Status == "failed" ||
					in.Status == "rolled_back"
			}) {
				a.exit = exitNotFixed
			}
			a.show(c, func() {
				for _, in := range c.Intents {
					a.printIntent(in)
				}
				for _, finding := range slices.Sorted(maps.Keys(c.Skipped)) {
					a.out.line(a.out.paint(faint, "Skipped %s: %s"), finding, c.Skipped[finding])
				}
				a.out.line("%s", c.Note)
			})
			a.warn(c.Warning)
			return nil
		})
	flags.addTo(cmd, "dry-run", "partial", "sarif")
	cmd.Flags().StringVar(&o.Baseline, "baseline", "", "take only what the walk with this `id` does not have")
	cmd.Flags().IntVar(&o.MaxFindings, "max-findings", 10, "the most findings to take on")
	cmd.Flags().BoolVar(&o.Execute, "execute", false, "repair each, apply it, walk again, and close what is resolved")
	return cmd
}

func (a *program) ticketsCommand() *cobra.Command {
	var to, project string
	var dryRun bool
	cmd := a.apiCommand("tickets WALK", "File a walk's findings in a tracker, each once", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			tickets, err := api.Tickets(cmd.Context(), args[0], to, project, dryRun)
			return a.showOr(err, map[string]any{"tickets": tickets}, func() {
				for _, t := range tickets {
					if a.out.line(a.out.paint(bold, "%s"), t.Title); dryRun {
						a.out.line("%s", t.Evidence)
					} else {
						a.out.line("    %s: %s", map[bool]string{true: "Filed", false: "There already"}[t.Filed], t.URL)
					}
				}
				a.out.line("Tickets: %d.", len(tickets))
			})
		})
	choice(cmd, &to, "to", "", "the `tracker`", "github", "jira", "linear")
	cmd.Flags().StringVar(&project, "project", "", "`where` in it: owner/name, a project's key or a team's id")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the tickets, and file nothing")
	return cmd
}

func (a *program) runCommand() *cobra.Command {
	var address string
	cmd := a.apiCommand("run NAME", "Keep an app running behind a proxy, so that fixes reach it as canaries",
		1, func(cmd *cobra.Command, api *app.API, args []string) error {
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return usage("Name a free one with --listen.", "The address cannot be used: "+err.Error()+".")
			}
			defer listener.Close()
			a.log.line("Serving %s at http://%s", args[0], listener.Addr())
			return api.Run(cmd.Context(), args[0], listener, os.Stderr)
		})
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:8080", "the `address` of the proxy")
	return cmd
}
