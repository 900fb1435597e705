package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn"
)

func (a *app) fixCommand() *cobra.Command {
	var o darn.Options
	var sarif string
	cmd := &cobra.Command{
		Use:   "fix [flags] [COMMAND]",
		Short: "Repair the project until a command passes",
		Example: `  darn fix "npm test" --attempts 5     a first argument with a space is a shell line
  darn fix go test -run Parse ./...    otherwise all that follows is the command
  darn fix                             the command from darn.toml, or the usual one`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.complete(cmd, args, &o); err != nil {
				return err
			}
			if o.Attempts == 0 || o.MaxBugs == 0 { // which to Fix would mean the default
				return usage("--attempts takes 1 to 5, and --max-bugs 1 or more.", "Neither --attempts nor --max-bugs can be 0.")
			}
			if err := checkSARIF(sarif); err != nil {
				return err
			}
			result, err := darn.Fix(cmd.Context(), o)
			if err != nil {
				return err
			}
			if result.StopReason == "interrupted" {
				a.exit = exitInterrupted
			} else if !result.Success || result.Review != nil {
				a.exit = exitNotFixed
			}
			if err := writeSARIF(sarif, result); err != nil {
				a.exit = exitBroken
				a.log.line("darn: %s", err.Error())
			}
			a.show(result, func() { a.printResult(result) })
			return nil
		},
	}
	runFlags(cmd, &o)
	f := cmd.Flags()
	f.IntVar(&o.Attempts, "attempts", 3, "patch-and-verify rounds per bug, 1 to 5 (also --max-repair-attempts)")
	f.IntVar(&o.MaxBugs, "max-bugs", 100, "the most bugs that one run takes on")
	f.StringSliceVar(&o.Strategies, "strategies", nil, "use only these `names`: change, toolchain, syntax, names, template, search")
	f.StringVar(&o.Since, "since", "", "the `revision` at which your change began (default: where the branch left the main one, or HEAD)")
	f.BoolVar(&o.DryRun, "dry-run", false, "prove the patch and print it; write nothing")
	f.BoolVar(&o.Partial, "partial", false, "also write proven progress when the command still fails")
	f.StringVar(&sarif, "sarif", "", "also write the errors and their fixes to this `file`, as SARIF")
	choice(cmd, &o.RepairMode, "repair-mode", "deterministic", "`mode` of repair; none only diagnoses", "deterministic", "none")
	choice(cmd, (*string)(&o.MinConfidence), "min-confidence", "guess", "a patch below this `grade` goes to review", "guess", "likely", "certain")
	return cmd
}
