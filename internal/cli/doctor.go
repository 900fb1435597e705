package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) doctorCommand() *cobra.Command {
	var apparmor bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the settings, and say which sandbox and toolchains there are", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.parsed = true; apparmor {
				profile, err := app.OwnProfile()
				return a.showOr(err, map[string]string{"profile": profile}, func() { fmt.Fprint(a.out.file, profile) })
			}
			c, err := app.Doctor(cmd.Context(), "", "")
			if err != nil {
				return err
			}
			settings, err := settingsOf(cmd, true)(cmd.Context(), "")
			if c.Settings, _ = errors.AsType[*app.Error](err); c.Settings != nil {
				a.exit = exitUsage
			} else if err != nil {
				return err
			}
			if c.Command = cmp.Or(settings.Command, c.Command); c.Store != nil {
				a.exit = exitBroken
			}
			a.show(c, func() {
				s := a.out
				s.line("Project  %s\nCommand  %s\nState    %s\nSandbox  %s: %s\n", c.Project,
					cmp.Or(c.Command, "no usual one"), c.Home, c.Sandbox, c.Isolation)
				for _, tool := range c.Tools {
					mark, state := s.paint(red, "✗"), "missing: "+tool.Install
					switch {
					case tool.Path == "":
					case tool.Name == "bwrap" && c.Obstacle != nil:
						state = c.Obstacle.Why
					case tool.Name == "git" && c.Git != "":
						state = c.Git
					default:
						mark, state = s.paint(green, "✓"), tool.Path
					}
					s.line(mark+" %-18s %-28s %s", tool.Name, tool.For, state)
				}
				if c.Obstacle != nil {
					s.line("\nViews are copies, since %s. The cure:\n  %s", c.Obstacle.Why, c.Obstacle.Cure)
				}
				for _, fault := range []*app.Error{c.Settings, c.Store} {
					if fault != nil {
						s.line("\n"+s.paint(red, "✗")+" %s\n  %s", fault.Message, fault.Hint)
					}
				}
			})
			return nil
		},
	}
	cmd.Flags().BoolVar(&apparmor, "apparmor", false, "print the AppArmor profile that darn needs on Ubuntu 24.04 and later")
	return cmd
}
