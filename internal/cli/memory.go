package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) memoryCommand() *cobra.Command {
	var limit int
	list := a.apiCommand("list", "List the fixes that darn remembers, of all your projects", 0,
		func(cmd *cobra.Command, api *app.API, _ []string) error {
			memories, err := api.Memories(cmd.Context(), limit)
			return a.showOr(err, map[string]any{"memories": memories}, func() {
				for _, m := range memories {
					standing := string(m.Confidence)
					if m.Undone {
						standing = "undone"
					}
					if a.out.line("%s  %-9s %-7s %s", m.ID, m.Strategy, standing, m.Failure); a.verbose {
						a.out.diff(m.Diff)
					}
				}
				if len(memories) == 0 {
					a.out.line("Nothing is remembered yet.")
				}
			})
		})
	list.Flags().IntVar(&limit, "limit", 50, "the most fixes to list")
	forget := a.apiCommand("forget ID", "Forget a fix, and the others with its pattern", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			err := api.Forget(cmd.Context(), args[0])
			return a.showOr(err, map[string]string{"forgotten": args[0]}, func() { a.out.line("%s is forgotten.", args[0]) })
		})
	cmd := &cobra.Command{Use: "memory", Short: "Show or forget what darn has learned"}
	cmd.AddCommand(list, forget)
	return cmd
}
