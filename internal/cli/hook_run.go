package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/host/hook"
)

// A hookRun is one call of an installed hook. Whatever goes wrong with darn in it, the commit or the turn goes on.
type hookRun struct {
	*program
	cmd     *cobra.Command
	options app.Options
	dir     string
}

func (a *program) hookRunCommand() *cobra.Command {
	r := &hookRun{program: a}
	r.cmd = &cobra.Command{
		Use:   "run TOOL [flags] [COMMAND]",
		Short: "Judge what is staged, or answer an agent's event on standard input, as an installed hook does",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tools, args, err := cutTools(cmd, args)
			if err == nil && len(tools) != 1 {
				err = usage("Name one.", "A hook is called by one tool at a time.")
			}
			if err = cmp.Or(err, readCommand(cmd, args, &r.options)); err != nil {
				return err
			}
			if agent := hook.Find(tools[0]); agent != nil {
				r.answer(agent)
				return nil
			}
			return r.judgeCommit()
		},
	}
	runFlags(r.cmd, &r.options)
	strengthFlags(r.cmd.Flags(), &r.options)
	r.cmd.Flags().StringVar(&r.dir, "dir", ".", "the `folder` in which the command runs, relative to the root of the work tree")
	return r.cmd
}

// enter goes to the command's folder in a work tree, and reads the settings there.
func (r *hookRun) enter(root string) error {
	if err := os.Chdir(filepath.Join(root, r.dir)); err != nil {
		return err
	}
	return r.completeSettings(r.cmd, &r.options)
}

func (r *hookRun) judgeCommit() error {
	verdict, err := r.verifyCommit()
	switch {
	case r.cmd.Context().Err() != nil:
		return r.cmd.Context().Err()
	case err != nil:
		r.log.line("%s", fault(err, "commit"))
	case verdict != nil:
		r.show(verdict, func() {
			r.printVerdict(&app.Verdict{Verdict: verdict.Verdict, Reasons: verdict.Reasons, Notes: verdict.Notes})
		})
		if verdict.Verdict != "PASS" {
			r.exit = exitNotFixed
			r.log.line("darn refuses what is staged. Cure each reason, and commit again.")
		}
	}
	return nil
}

func (r *hookRun) verifyCommit() (*app.Verdict, error) {
	ctx := r.cmd.Context()
	root, err := app.Root(ctx, "")
	tree, unstaged := app.Staged(ctx)
	// With these, a test that runs git in a folder of its own would work on the commit that is under way.
	for _, name := range []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"} {
		err = errors.Join(err, os.Unsetenv(name))
	}
	if err = cmp.Or(err, unstaged); err != nil {
		return nil, err
	}
	if err := r.enter(root); err != nil {
		return nil, err
	}
	r.options.Progress = func(e app.Event) {
		if r.log.terminal {
			r.progress(e)
		}
	}
	return app.VerifyCommit(ctx, tree, r.options)
}

// answer reads an agent's event, and prints one document in reply.
func (r *hookRun) answer(agent *hook.Agent) {
	event, err := agent.Read(os.Stdin)
	var reply hook.Reply
	if err == nil && event.Moment != hook.Other {
		reply, err = r.follow(agent, event)
	}
	if err != nil {
		reply = hook.Reply{Fault: fault(err, "turn")}
		r.log.line("%s", reply.Fault)
	}
	r.json = true
	r.show(event.Answer(hook.Reply{Refusal: harmless(reply.Refusal), Remark: harmless(reply.Remark), Fault: harmless(reply.Fault)}), nil)
}

func (r *hookRun) follow(agent *hook.Agent, event hook.Event) (hook.Reply, error) {
	ctx, session := r.cmd.Context(), agent.Name+" "+event.Session
	root, err := app.AgentRoot(ctx, os.Getenv(agent.ProjectVariable), event.Dir)
	if err == nil {
		err = r.enter(root)
	}
	if r.options.Progress = nil; err != nil {
		return hook.Reply{}, err
	}
	if event.Moment == hook.Begin {
		return hook.Reply{}, app.BeginTurn(ctx, session, r.options)
	}
	return app.EndTurn(ctx, session, r.options)
}

// fault words an error that has kept darn from judging.
func fault(err error, what string) string {
	hint := "darn doctor says what works here."
	if refused, ok := errors.AsType[*app.Error](err); ok {
		hint = refused.Hint
	}
	text := fmt.Sprintf("darn cannot judge this %s, and lets it through: %s.\n%s", what, strings.TrimSuffix(err.Error(), "."), hint)
	return redact.New(os.Environ(), "").Text(text)
}
