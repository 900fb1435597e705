package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) memoryCommand() *cobra.Command {
	var limit int
	list := a.historyCommand("list", "List the fixes that darn remembers, of all your projects", cobra.NoArgs, func(ctx context.Context, h *app.History, _ string) error {
		memories, err := h.Memories(ctx, limit)
		if err != nil {
			return err
		}
		a.show(map[string]any{"memories": memories}, func() {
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
		return nil
	})
	list.Flags().IntVar(&limit, "limit", 50, "the most fixes to list")
	forget := a.historyCommand("forget ID", "Forget a fix, and the others with its pattern", cobra.ExactArgs(1), func(ctx context.Context, h *app.History, id string) error {
		err := h.Forget(ctx, id)
		if err == nil {
			a.show(map[string]string{"forgotten": id}, func() { a.out.line("%s is forgotten.", id) })
		}
		return err
	})
	cmd := &cobra.Command{Use: "memory", Short: "Show or forget what darn has learned"}
	cmd.AddCommand(list, forget)
	return cmd
}
