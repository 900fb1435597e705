package cli

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

func (a *program) tokenCommand() *cobra.Command {
	create := a.apiCommand("create USER", "Print a new token for a user; what is done at the command line belongs to local",
		1, func(cmd *cobra.Command, api *app.API, args []string) error {
			id, secret, err := api.CreateToken(cmd.Context(), args[0])
			return a.showOr(err, map[string]string{"id": id, "user": args[0], "token": secret}, func() {
				a.out.line("%s", secret)
				a.log.line("It is shown only now. To revoke it: darn token revoke %s", id)
			})
		})
	list := a.apiCommand("list", "List the tokens, without their secrets", 0, func(cmd *cobra.Command, api *app.API, _ []string) error {
		tokens, err := api.Tokens(cmd.Context())
		return a.showOr(err, map[string]any{"tokens": tokens}, func() {
			if len(tokens) == 0 {
				a.out.line("There is no token yet.")
			}
			for _, t := range tokens {
				a.out.line("%s  %s  %s", t.ID, t.Created.Format(time.RFC3339), t.User)
			}
		})
	})
	revoke := a.apiCommand("revoke ID", "Make a token useless at once; it also takes the token itself",
		1, func(cmd *cobra.Command, api *app.API, args []string) error {
			id, err := api.RevokeToken(cmd.Context(), args[0])
			return a.showOr(err, map[string]string{"revoked": id}, func() { a.out.line("%s is revoked.", id) })
		})
	cmd := &cobra.Command{Use: "token", Short: "Say who may call darn serve"}
	cmd.AddCommand(create, list, revoke)
	a.databaseFlag(cmd.PersistentFlags())
	return cmd
}
