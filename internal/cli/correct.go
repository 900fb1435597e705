package cli

import (
	"context"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
)

func (a *program) correctCommand() *cobra.Command {
	var run, bug string
	cmd := a.historyCommand(`correct "TEXT"`, "Halt a run, take back its mistaken edits, and say what is right",
		cobra.MinimumNArgs(1), func(ctx context.Context, h *app.History, text string) error {
			c, err := h.Correct(ctx, text, run, bug)
			if err != nil {
				return err
			}
			if !c.Applied {
				a.exit = exitNotFixed
			}
			a.show(c, func() { a.printCorrection(c) })
			a.warn(c.Warning)
			return nil
		})
	cmd.Example = `  darn correct "Wrong file! The rate is in rates.py"
  darn correct "Use a lookup table, not a constant"
  darn correct "Actually the rate is per box"`
	cmd.Flags().StringVar(&run, "run", "", "the run's `id` (default: the latest)")
	cmd.Flags().StringVar(&bug, "task", "", "the `id` of the one bug that it is about")
	return cmd
}

func (a *program) printCorrection(c *app.Correction) {
	s := a.out
	if !c.Applied {
		s.line(s.paint(bold, "Nothing was changed."))
		for _, question := range c.Questions {
			s.line("- %s", question)
		}
		return
	}
	s.line("Wrong: %s\nRight: %s", c.OriginalIntent, c.CorrectedIntent)
	for _, action := range c.Actions {
		s.line(s.paint(green, "✓")+" %s", action)
	}
	s.line("To go on: %s", c.Next)
}

func (a *program) resumeCommand() *cobra.Command {
	var f fixFlags
	var cmd *cobra.Command
	cmd = a.historyCommand("resume [RUN]", "Go on after a correction or an interruption, with the run's own settings",
		cobra.MaximumNArgs(1), func(ctx context.Context, h *app.History, run string) error {
			own, err := h.Resumption(ctx, run)
			if err != nil {
				return err
			}
			again := setAgain(cmd.Flags())
			own.ProviderRetries, own.Progress = max(own.ProviderRetries, 0), a.progress
			f.Options = own
			again()
			return a.fix(ctx, f)
		})
	f.addTo(cmd)
	cmd.Flags().SetInterspersed(true)
	return cmd
}

// setAgain returns a function that gives the flags of the command line their present values once more.
func setAgain(flags *pflag.FlagSet) func() {
	var setters []func()
	flags.Visit(func(f *pflag.Flag) { setters = append(setters, copyValue(f, f)) })
	return func() {
		for _, set := range setters {
			set()
		}
	}
}
