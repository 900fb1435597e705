package cli

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/shell"
)

func (a *program) upgradeCommand() *cobra.Command {
	o := fixFlags{Options: app.Options{Upgrade: &app.Upgrading{}}}
	cmd := &cobra.Command{
		Use:   "upgrade [flags] [NAME[@VERSION]…] [-- COMMAND]",
		Short: "Raise dependencies, and mend the code that they break",
		Example: `  darn upgrade numpy@2 -- pytest       to the newest 2.x
  darn upgrade react react-dom         together, with the usual command
  darn upgrade --all                   keep each upgrade that goes green
  darn upgrade --deprecations          mend today's warnings`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.Upgrade.Packages = args; cmd.ArgsLenAtDash() >= 0 {
				o.Upgrade.Packages, args = args[:cmd.ArgsLenAtDash()], args[cmd.ArgsLenAtDash():]
				if o.Command = shell.Join(args...); len(args) == 1 {
					o.Command = args[0]
				}
			}
			if err := a.complete(cmd, nil, &o.Options); err != nil {
				return err
			}
			return a.fix(cmd.Context(), o)
		},
	}
	o.addTo(cmd)
	f := cmd.Flags()
	f.SetInterspersed(true)
	f.BoolVar(&o.Upgrade.All, "all", false, "take each direct dependency in turn, and keep the upgrades that go green")
	f.BoolVar(&o.Upgrade.Deprecations, "deprecations", false, "change no version, and mend what the installed ones warn of")
	for _, name := range []string{"since", "only-new", "partial"} {
		_ = f.MarkHidden(name) // it exists, and means nothing where the command is green
	}
	return cmd
}

// printUpgrades shows the table of a run's upgrades.
func (a *program) printUpgrades(r *app.Result) {
	if len(r.Upgrades) == 0 {
		return
	}
	rows := [][]string{{"PACKAGE", "FROM", "TO", "STATUS", "WHY"}}
	for _, u := range r.Upgrades {
		why := u.Why
		if strings.HasSuffix(r.Cause, why) {
			why = ""
		}
		rows = append(rows, []string{u.Name, cmp.Or(u.From, "-"), cmp.Or(u.To, "-"), strings.ReplaceAll(u.Status, "_", " "), why})
	}
	a.out.table(rows)
	a.out.line("")
}
