package cli

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
)

// apiCommand makes a command that works on the registered apps. An apply that was cut off is taken back first.
func (a *program) apiCommand(use, short string, args int, do func(*cobra.Command, *app.API, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(args), RunE: func(cmd *cobra.Command, args []string) error {
		api, err := a.open(cmd.Context())
		if err == nil {
			err = api.Recover(cmd.Context())
		}
		if err != nil {
			return err
		}
		return do(cmd, api, args)
	}}
}

func (a *program) appCommand() *cobra.Command {
	var given app.App
	add := a.apiCommand("add NAME", "Register a project, or replace the one of that name", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			given.Name, given.DeployHook = args[0], cmp.Or(given.DeployHook, os.Getenv("DARN_DEPLOY_HOOK"))
			added, err := api.Add(cmd.Context(), given)
			return a.showOr(err, added, func() { a.out.line("%s is registered, in %s.", added.Name, cmp.Or(added.Dir, added.Git)) })
		})
	f := add.Flags()
	f.StringVar(&given.Dir, "dir", "", "its `folder` (default: the current one)")
	f.StringVar(&given.Start, "start", "", "the shell `line` that starts it; it must listen on $PORT")
	f.StringVar(&given.URL, "url", "", "the `address` at which it runs; where darn starts it, only the path counts")
	f.StringVar(&given.Git, "git", "", "the `URL` from which its owner's jobs may be fetched; one that ends in / stands for all below it")
	f.StringVar(&given.Owner, "owner", "", "the `user` whose it is (default local)")
	f.StringSliceVar(&given.Allow, "allow", nil, "let this `program` run too; repeatable")
	choice(add, &given.Mode, "mode", "local", "`how` a fix reaches it", "local", "local-vm", "github-pr", "provider-redeploy")
	f.StringVar(&given.Health, "health", "", "the `path` or address that answers 200 while it is well (default: its URL)")
	f.IntVar(&given.Wait, "wait", 0, "how many `seconds` it may take to be well (default 60, and 600 for a provider)")
	f.StringVar(&given.VM, "vm", "", "its `domain` in libvirt")
	f.StringVar(&given.AgentSocket, "agent-socket", "", "the `path` of the guest agent's socket, instead of libvirt")
	f.StringVar(&given.Slug, "slug", "", "its `name` in the VM (default: its own)")
	f.StringVar(&given.VMRoot, "vm-root", "", "its `folder` in the VM (default /opt/of-apps/<slug>)")
	f.StringVar(&given.Unit, "unit", "", "its `unit` of systemd (default of-app-<slug>.service)")
	f.StringVar(&given.Remote, "remote", "", "the git `remote` to push to (default origin)")
	f.StringVar(&given.Branch, "branch", "", "the base of its pull requests, or the `branch` that the provider builds")
	f.StringVar(&given.Repo, "repo", "", "its `owner/name` on GitHub (default: as the remote's address ends)")
	f.StringVar(&given.DeployHook, "deploy-hook", "", "the provider's secret `address`; also DARN_DEPLOY_HOOK")
	f.StringVar(&given.VersionURL, "version-url", "", "an `address` that answers with the commit that is live")
	list := a.apiCommand("list", "List the registered apps", 0, func(cmd *cobra.Command, api *app.API, _ []string) error {
		all, err := api.Apps(cmd.Context())
		return a.showOr(err, map[string]any{"apps": all}, func() {
			if len(all) == 0 {
				a.out.line("No app is registered yet.")
			}
			for _, one := range all {
				a.out.line("%-16s %s  %s", one.Name, one.Dir, cmp.Or(one.Start, one.URL, one.Git))
			}
		})
	})
	remove := a.apiCommand("remove NAME", "Forget an app; its files and walks stay", 1,
		func(cmd *cobra.Command, api *app.API, args []string) error {
			err := api.Remove(cmd.Context(), args[0])
			return a.showOr(err, map[string]string{"removed": args[0]}, func() { a.out.line("%s is removed.", args[0]) })
		})
	cmd := &cobra.Command{Use: "app", Short: "Register the projects that darn can walk, and that callers can name"}
	cmd.AddCommand(add, list, remove, a.runCommand())
	a.databaseFlag(cmd.PersistentFlags())
	return cmd
}
