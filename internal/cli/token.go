package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/server/ops"
)

func (a *program) tokenCommand() *cobra.Command {
	create := a.withStore("create USER", "Print a new token for a user; what is done at the command line belongs to local", 1, func(cmd *cobra.Command, s *ops.Service, args []string) error {
		if !store.IsUser(args[0]) {
			return usage("Use 1 to 254 characters, on one line.", "That cannot be a user's name.")
		}
		id, secret, err := s.Store.CreateToken(cmd.Context(), args[0])
		if err == nil {
			a.show(map[string]string{"id": id, "user": args[0], "token": secret}, func() {
				a.out.line("%s", secret)
				a.log.line("It is shown only now. To revoke it: darn token revoke %s", id)
			})
		}
		return err
	})
	list := a.withStore("list", "List the tokens, without their secrets", 0, func(cmd *cobra.Command, s *ops.Service, _ []string) error {
		tokens, err := s.Store.Tokens(cmd.Context())
		if err == nil {
			a.show(map[string]any{"tokens": tokens}, func() {
				if len(tokens) == 0 {
					a.out.line("There is no token yet.")
				}
				for _, t := range tokens {
					a.out.line("%s  %s  %s", t.ID, t.Created.Format(time.RFC3339), t.User)
				}
			})
		}
		return err
	})
	revoke := a.withStore("revoke ID", "Make a token useless at once; it also takes the token itself", 1, func(cmd *cobra.Command, s *ops.Service, args []string) error {
		id, err := s.Store.RevokeToken(cmd.Context(), args[0])
		if errors.Is(err, store.ErrNotFound) {
			return ops.Refuse("not_found", "darn token list shows what there is.", "There is no such token.")
		} else if err == nil {
			a.show(map[string]string{"revoked": id}, func() { a.out.line("%s is revoked.", id) })
		}
		return err
	})
	cmd := &cobra.Command{Use: "token", Short: "Say who may call darn serve"}
	cmd.AddCommand(create, list, revoke)
	databaseFlag(cmd.PersistentFlags())
	return cmd
}
