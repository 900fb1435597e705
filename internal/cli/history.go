package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

// historyCommand makes a command that works on the project's history. Its
// argument is "" if there is none.
func (a *program) historyCommand(use, short string, args cobra.PositionalArgs,
	do func(ctx context.Context, h *app.History, id string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		h, err := a.history(cmd.Context(), "")
		if err != nil {
			return err
		}
		return do(cmd.Context(), h, strings.Join(args, " "))
	}}
}

// writeCommand makes a command that may write the project.
func (a *program) writeCommand(use, short string, args cobra.PositionalArgs, did string,
	do func(*app.History, context.Context, string) (*app.Write, error)) *cobra.Command {
	return a.historyCommand(use, short, args, func(ctx context.Context, h *app.History, id string) error {
		w, err := do(h, context.WithoutCancel(ctx), id)
		if err == nil {
			a.show(w, func() {
				if a.out.diff(w.Diff); len(w.Files) == 0 {
					did += " No file needed a change."
				}
				a.out.line(did, w.Run)
			})
			a.warn(w.Warning)
		}
		return err
	})
}

func (a *program) undoCommand() *cobra.Command {
	return a.writeCommand("undo [RUN]", "Take back the last patch that was written, or that run's",
		cobra.MaximumNArgs(1), "Run %s is undone.", (*app.History).Undo)
}

func (a *program) logCommand() *cobra.Command {
	var limit int
	cmd := a.historyCommand("log [RUN]", "List the project's runs, or show one", cobra.MaximumNArgs(1),
		func(ctx context.Context, h *app.History, id string) error {
			if id != "" {
				result, err := h.Result(ctx, id)
				return a.showOr(err, result, func() { a.printResult(result) })
			}
			runs, err := h.Runs(ctx, limit)
			return a.showOr(err, map[string]any{"runs": runs}, func() { a.printRuns(runs) })
		})
	cmd.Flags().IntVar(&limit, "limit", 50, "the most runs to list")
	return cmd
}

func (a *program) printRuns(runs []app.Entry) {
	if len(runs) == 0 {
		a.out.line("There is no run in this project yet.")
	}
	for _, r := range runs {
		files := ""
		if r.Applied {
			files = "applied"
		} else if r.Undone {
			files = "undone"
		}
		a.out.line("%s  %s  %-8s  %-7s  %s", r.Run, r.Started.Format(time.RFC3339), r.Status, files, r.Command)
	}
}

func (a *program) reviewCommand() *cobra.Command {
	list := a.historyCommand("list", "List the project's reviews", cobra.NoArgs, func(ctx context.Context, h *app.History, _ string) error {
		reviews, err := h.Reviews(ctx)
		return a.showOr(err, map[string]any{"reviews": reviews}, func() {
			if len(reviews) == 0 {
				a.out.line("Nothing waits for review.")
			}
			for _, r := range reviews {
				a.out.line("%s  %s  %s  %-8s  %s", r.ID, r.Run, r.Created.Format(time.RFC3339), r.Status, r.Command)
			}
		})
	})
	show := a.historyCommand("show ID", "Show a review's patch and evidence", cobra.ExactArgs(1),
		func(ctx context.Context, h *app.History, id string) error {
			r, err := h.Review(ctx, id)
			return a.showOr(err, r, func() {
				a.out.line("Review %s of run %s is %s.\nBundle: %s\nSHA-256: %s\n", r.ID, r.Run, r.Status, r.Bundle, r.SHA256)
				a.printResult(r.Evidence)
			})
		})
	cmd := &cobra.Command{Use: "review", Short: "Decide on what darn left for a person", Args: cobra.NoArgs, RunE: list.RunE}
	cmd.AddCommand(list, show,
		a.writeCommand("approve ID", "Write a review's patch", cobra.ExactArgs(1), "Run %s is approved.", (*app.History).Approve),
		a.writeCommand("reject ID", "Close a review, and take back what it or its run wrote", cobra.ExactArgs(1),
			"Run %s is rejected.", (*app.History).Reject))
	return cmd
}
