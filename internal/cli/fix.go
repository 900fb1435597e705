package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) fixCommand() *cobra.Command {
	var o fixFlags
	var log string
	cmd := &cobra.Command{
		Use:   "fix [flags] [COMMAND]",
		Short: "Repair the project until a command passes",
		Example: `  darn fix "npm test" --attempts 5     a first argument with a space is a shell line
  darn fix go test -run Parse ./...    otherwise all that follows is the command
  darn fix                             the command from darn.toml, or the usual one`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.complete(cmd, args, &o.Options); err != nil {
				return err
			}
			if log != "" {
				file, err := openInput(log)
				if err != nil {
					return usage("Name a file, or - for standard input.", "The log cannot be read: "+err.Error()+".")
				}
				defer file.Close()
				o.Log = file
			}
			return a.fix(cmd.Context(), o)
		},
	}
	o.addTo(cmd)
	cmd.Flags().StringVar(&log, "log", "",
		"start from this `file` of the command's output, and first run only what failed; - is standard input")
	return cmd
}

func (a *program) fix(ctx context.Context, o fixFlags) error {
	if err := o.check(); err != nil {
		return err
	}
	api, err := a.open(ctx)
	if err != nil {
		return err
	}
	result, err := api.Fix(ctx, o.Options)
	if err != nil {
		return err
	}
	a.show(result, func() { a.printResult(result) })
	approved, err := a.askToWrite(ctx, o.Options, result)
	if err != nil {
		return err
	}
	if result.StopReason == "interrupted" {
		a.exit = exitInterrupted
	} else if !result.Success || result.Review != nil && !approved {
		a.exit = exitNotFixed
	}
	a.finishRun(result, o.sarif)
	return nil
}

// finishRun writes the SARIF file, and says what has failed since the write.
func (a *program) finishRun(result *app.Result, sarif string) {
	a.warn(result.Warning)
	a.writeSARIF(sarif, sarifOfResult(result))
	if a.exit == exitBroken && result.Applied {
		a.warn("The patch is written. To take it back: darn undo " + result.Run)
	}
}

// fixFlags holds the flags of fix, which resume takes too.
type fixFlags struct {
	app.Options
	sarif string
}

// outOfRange makes each 0, which darn would take for a default, a number that it refuses.
func outOfRange(numbers ...*int) {
	for _, n := range numbers {
		*n = cmp.Or(*n, -1)
	}
}

// check keeps Fix from taking a value for a default.
func (o *fixFlags) check() error {
	outOfRange(&o.Attempts, &o.MaxBugs, &o.Agents, &o.MaxModelTokens)
	if o.ProviderRetries <= 0 {
		o.ProviderRetries--
	}
	return checkSARIF(o.sarif)
}

func (o *fixFlags) addTo(cmd *cobra.Command) {
	runFlags(cmd, &o.Options)
	f := cmd.Flags()
	f.IntVar(&o.Attempts, "attempts", defaults.Attempts, "patch-and-verify rounds per bug, 1 to 5 (also --max-repair-attempts)")
	f.IntVar(&o.Agents, "agents", defaults.Agents, "how many work at once; a bug takes three")
	f.IntVar(&o.MaxBugs, "max-bugs", defaults.MaxBugs, "the most bugs that one run takes on")
	f.StringSliceVar(&o.Strategies, "strategies", nil,
		"use only these `names`: change, recall, toolchain, syntax, names, template, search, model")
	f.StringSliceVar(&o.DisabledRules, "disable-rule", nil, "turn off the rule of this `name`, as results show it; repeatable")
	rules := func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
		return app.RuleNames(), cobra.ShellCompDirectiveNoFileComp
	}
	_ = cmd.RegisterFlagCompletionFunc("disable-rule", rules) // it exists
	f.StringVar(&o.Since, "since", "", "the `revision` at which your change began (default: where the branch left the main one, or HEAD)")
	f.BoolVar(&o.DryRun, "dry-run", false, "prove the patch and print it; write nothing")
	f.BoolVar(&o.NoIsolation, "no-isolation", false, "let the code that darn invents use the network and sockets, as yours may")
	f.BoolVar(&o.PullRequest, "pr", false, "offer the patch as a pull request on GitHub; write nothing here")
	f.BoolVar(&o.Partial, "partial", false, "also write proven progress when the command still fails")
	f.StringVar(&o.sarif, "sarif", "", "also write the errors and their fixes to this `file`, as SARIF")
	choice(cmd, &o.RepairMode, "repair-mode", defaults.RepairMode,
		"`mode` of repair; none only diagnoses, and the last three add a model", "deterministic", "none", "claude", "openai", "agent")
	choice(cmd, &o.Research, "research", defaults.Research, "`what` is read for a model", "none", "local", "web")
	f.StringVar(&o.Model, "model", "", "the model's `id` (also --claude-model)")
	choice(cmd, &o.Agent, "agent", "", "ask the coding agent of this `name` once darn's own strategies have run out", app.AgentNames()...)
	f.StringVar(&o.AgentCmd, "agent-cmd", "",
		"shell `line` of another coding agent: the task is on its standard input, and it edits its current folder")
	f.IntVar(&o.ProviderRetries, "provider-retries", defaults.ProviderRetries, "how often a request to a model is repeated, 0 to 10")
	o.ProviderTimeout = defaults.ProviderTimeout
	f.Var((*duration)(&o.ProviderTimeout), "provider-timeout", "limit on one request to a model, or one run of the agent")
	f.IntVar(&o.MaxModelTokens, "max-model-tokens", defaults.MaxModelTokens, "cap on a model's input and output, for the whole run")
	choice(cmd, (*string)(&o.MinConfidence), "min-confidence", string(defaults.MinConfidence),
		"a patch below this `grade` goes to review", "guess", "likely", "certain")
}
