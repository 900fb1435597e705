package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) doctorCommand() *cobra.Command {
	var apparmor bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Say which sandbox and toolchains there are, and how to get the rest", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.parsed = true; apparmor {
				profile, err := app.OwnProfile()
				return a.showOr(err, map[string]string{"profile": profile}, func() { fmt.Fprint(a.out.file, profile) })
			}
			c, err := app.Doctor(cmd.Context(), "", "")
			if err != nil {
				return err
			}
			if c.Store != nil {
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
					s.line(mark+" %-8s %-28s %s", tool.Name, tool.For, state)
				}
				if c.Obstacle != nil {
					s.line("\nViews are copies, since %s. The cure:\n  %s", c.Obstacle.Why, c.Obstacle.Cure)
				}
				if c.Store != nil {
					s.line("\n"+s.paint(red, "✗")+" %s\n  %s", c.Store.Message, c.Store.Hint)
				}
			})
			return nil
		},
	}
	cmd.Flags().BoolVar(&apparmor, "apparmor", false, "print the AppArmor profile that darn needs on Ubuntu 24.04 and later")
	return cmd
}
