package cli

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/host/hook"
)

func (a *program) hookCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "hook", Short: "Have each commit, and each turn of a coding agent, judged"}
	cmd.AddCommand(a.hookInstallCommand(), a.hookUninstallCommand(), a.hookRunCommand())
	return cmd
}

func (a *program) hookInstallCommand() *cobra.Command {
	var o app.Options
	cmd := &cobra.Command{
		Use:   "install [TOOL[,TOOL]...] [flags] [COMMAND]",
		Short: "Set the hook up in this project, for " + strings.Join(hook.Tools(), ", "),
		Example: `  darn hook install                          for git, and each agent that has a folder here
  darn hook install claude,codex "npm test"  the flags and the command go into the hook`,
		ValidArgs: hook.Tools(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var tools []string
			if len(args) > 0 && cmd.ArgsLenAtDash() != 0 && !strings.ContainsAny(args[0], " \t\n") {
				if tools, args, err = cutTools(cmd, args); err != nil {
					return err
				}
			}
			if err := readCommand(cmd, args, &o); err != nil {
				return err
			}
			call := app.HookCall{Flags: givenFlags(cmd), Command: o.Command}
			if err := a.completeSettings(cmd, &o); err != nil {
				return err
			}
			if call.Program, err = a.ownName(); err != nil {
				return err
			}
			changes, err := app.InstallHooks(cmd.Context(), tools, call, o)
			return a.showHooks(changes, err)
		},
	}
	runFlags(cmd, &o)
	strengthFlags(cmd.Flags(), &o)
	return cmd
}

func (a *program) hookUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use: "uninstall [TOOL[,TOOL]...]", Short: "Take the hook out again, by default for all tools", ValidArgs: hook.Tools(),
		RunE: func(cmd *cobra.Command, args []string) error {
			tools, err := toolsOf(strings.Join(args, ","))
			if a.parsed = true; err != nil {
				return err
			}
			return a.showHooks(app.UninstallHooks(cmd.Context(), tools, app.Options{}))
		},
	}
}

func toolsOf(list string) ([]string, error) {
	tools := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	for _, tool := range tools {
		if !slices.Contains(hook.Tools(), tool) {
			return nil, usage("The tools are "+strings.Join(hook.Tools(), ", ")+". A command goes after them, or after --.",
				"darn has no hook for "+tool+".")
		}
	}
	return tools, nil
}

// cutTools takes the tools from the front of the arguments, and parses the flags that follow them.
func cutTools(cmd *cobra.Command, args []string) (tools, rest []string, err error) {
	if tools, err = toolsOf(args[0]); err != nil {
		return nil, nil, err
	}
	if len(args) > 1 && hook.Find(args[1]) != nil {
		return nil, nil, usage("Put commas between them, as in: git,claude.", "The tools must be one argument.")
	}
	if len(args) == 1 {
		return tools, nil, nil
	}
	err = cmd.Flags().Parse(args[1:])
	return tools, cmd.Flags().Args(), err
}

// givenFlags returns the command's own flags as they were given. It must be called before the settings are applied.
func givenFlags(cmd *cobra.Command) (words []string) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			switch {
			case cmd.Root().PersistentFlags().Lookup(f.Name) != nil:
			case value == f.NoOptDefVal && value != "":
				words = append(words, "--"+f.Name)
			case f.NoOptDefVal != "":
				words = append(words, "--"+f.Name+"="+value)
			default:
				words = append(words, "--"+f.Name, value)
			}
		}
	})
	return words
}

// ownName returns what a hook should call darn.
func (a *program) ownName() (string, error) {
	if _, err := exec.LookPath("darn"); err == nil {
		return "darn", nil
	}
	path, err := os.Executable()
	if err != nil || !strings.Contains(path, "darn") {
		return "", usage("Put it on PATH as darn.", "A hook could not find this program.")
	}
	a.warn("It is not on PATH, so the hook calls " + path + ", which others may not have.")
	return path, nil
}

func (a *program) showHooks(changes []app.HookChange, err error) error {
	return a.showOr(err, map[string]any{"hooks": changes}, func() {
		for _, c := range changes {
			if a.out.line(a.out.paint(bold, "%s:")+" %s (%s)", c.Tool, c.Status, c.File); c.Advice != "" {
				a.out.line("  %s", c.Advice)
			}
		}
	})
}
