package cli

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/shell"
)

var defaults = app.Options{}.WithDefaults()

var aliases = map[string]string{"max-repair-attempts": "attempts", "claude-model": "model"}

// A duration is a flag that takes "90s", or a bare number of milliseconds.
type duration time.Duration

func (d *duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return ""
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	if _, err := strconv.Atoi(text); err == nil {
		text += "ms"
	}
	value, err := time.ParseDuration(text)
	if *d = duration(value); err == nil && value <= 0 {
		return errors.New("it must be more than 0")
	}
	return err
}

// runFlags adds the flags of the commands that judge a patch.
func runFlags(cmd *cobra.Command, o *app.Options) {
	viewFlags(cmd, o)
	f := cmd.Flags()
	f.StringArrayVar(&o.Guards, "guard", nil, "another `command` that must still pass; repeatable")
	f.BoolVar(&o.OnlyNew, "only-new", false, "do not count the failures that the base revision has too")
	f.BoolVar(&o.EditTests, "edit-tests", false, "let a patch change what the tests check")
}

// viewFlags adds the flags of the commands that run the user's own.
func viewFlags(cmd *cobra.Command, o *app.Options) {
	f := cmd.Flags()
	f.SetInterspersed(false)
	f.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		return pflag.NormalizedName(cmp.Or(aliases[name], name))
	})
	o.Budget = defaults.Budget
	f.Var((*duration)(&o.Timeout), "timeout",
		"limit on one run of the command, 10s to 1h (default 60s, which stretches while a run makes progress)")
	f.Var((*duration)(&o.Budget), "budget", "limit on the whole run")
	f.StringSliceVar(&o.Allow, "allow", nil, "let this `program` run too; repeatable")
	f.StringArrayVar(&o.Writable, "writable", nil, "let the command really write this `path`; repeatable")
	f.BoolVar(&o.Offline, "offline", false, "take the network away from the command")
	choice(cmd, &o.Sandbox, "sandbox", "", "`kind` of scratch view, by default the best that works", "overlay", "bind", "copy")
}

// A word is a flag that takes one of a few, in any case.
type word string

func (w *word) Type() string   { return "string" }
func (w *word) String() string { return string(*w) }

func (w *word) Set(text string) error {
	*w = word(strings.ToLower(strings.TrimSpace(text)))
	return nil
}

func choice(cmd *cobra.Command, value *string, name, initial, help string, choices ...string) {
	*value = initial
	cmd.Flags().Var((*word)(value), name, help+": "+strings.Join(choices, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

// copyValue returns a function that gives a flag the value that a like one has now. That has been taken once, so it fits.
func copyValue(to, from *pflag.Flag) func() {
	if list, ok := from.Value.(pflag.SliceValue); ok {
		values := slices.Clone(list.GetSlice())
		return func() { _ = to.Value.(pflag.SliceValue).Replace(values) }
	}
	value := from.Value.String()
	return func() { _ = to.Value.Set(value) }
}

// complete reads the user's command from the arguments, and the settings.
func (a *program) complete(cmd *cobra.Command, args []string, o *app.Options) error {
	if err := readCommand(cmd, args, o); err != nil {
		return err
	}
	return a.completeSettings(cmd, o)
}

// readCommand reads the user's command from the arguments, and the flags that follow a shell line.
func readCommand(cmd *cobra.Command, args []string, o *app.Options) error {
	afterDash := cmd.ArgsLenAtDash() == 0
	switch {
	case len(args) == 0:
	case strings.TrimSpace(args[0]) == "":
		return usage("Leave it out to run the project's usual one.", "The command is empty.")
	case strings.ContainsAny(args[0], " \t\n") && (!afterDash || len(args) == 1):
		o.Command = args[0]
		if err := cmd.Flags().Parse(args[1:]); err != nil {
			return err
		}
		if rest := cmd.Flags().Args(); len(rest) > 0 {
			return usage("Put the whole command inside the quotes.", "Only flags may follow a shell line, and "+
				strconv.Quote(rest[0])+" is none.")
		}
	case !afterDash && slices.ContainsFunc(args, func(arg string) bool {
		return arg == "--dry-run" ||
			strings.HasPrefix(arg, "--dry-run=")
	}):
		return usage("If it is darn's, put it before the command. If it is the command's, put -- before the command.",
			"Whose --dry-run is it?")
	default:
		o.Command = shell.Join(args...)
	}
	return nil
}

// completeSettings gives the options what the command line has left open.
func (a *program) completeSettings(cmd *cobra.Command, o *app.Options) error {
	a.parsed = true
	command, err := a.applySettings(cmd)
	if o.Command != "" {
		delete(a.places, "command")
	}
	o.Command, o.Progress = cmp.Or(o.Command, command), a.progress
	return err
}
