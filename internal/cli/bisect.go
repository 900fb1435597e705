package cli

import (
	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) bisectCommand() *cobra.Command {
	var o app.Options
	cmd := &cobra.Command{
		Use: "bisect [flags] [COMMAND]", Short: "Name the commit and the hunk that broke a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.complete(cmd, args, &o); err != nil {
				return err
			}
			api, err := a.open(cmd.Context())
			if err != nil {
				return err
			}
			b, err := api.Bisect(cmd.Context(), o)
			if err != nil {
				return err
			}
			if b.Culprit == nil {
				a.exit = exitNotFixed
			}
			a.show(b, func() {
				if b.Culprit != nil {
					a.out.diff(b.Culprit.Diff + "\n")
				}
				a.out.line("%s\nCandidates: %d. Probes: %d.", b.Summary, b.Candidates, b.Probes)
			})
			return nil
		},
	}
	viewFlags(cmd, &o)
	cmd.Flags().StringVar(&o.Since, "since", "",
		"a `revision` at which the command passed (default: where the branch left the main one, or 100 commits back)")
	return cmd
}
