package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use: "doctor", Short: "Say which sandbox and toolchains there are, and how to get the rest", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.parsed = true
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
					if tool.Path != "" {
						s.line(s.paint(green, "✓")+" %-8s %-28s %s", tool.Name, tool.For, tool.Path)
					} else {
						s.line(s.paint(red, "✗")+" %-8s %-28s missing: %s", tool.Name, tool.For, tool.Install)
					}
				}
				if c.Store != nil {
					s.line("\n"+s.paint(red, "✗")+" %s\n  %s", c.Store.Message, c.Store.Hint)
				}
			})
			return nil
		},
	}
}
