package check

import (
	"context"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
)

// stage serves a command that runs a tool and then asks git whether the tool
// changed anything. It puts the files into the view's own index as they are at
// the start, or the patch itself would count as such a change.
func (c Command) stage(ctx context.Context, view *sandbox.View, project *source.Project) error {
	calls := script.Calls(project, c.Dir, c.Line)
	asks, line := script.AsksGit(calls), "git add --all"
	if patched := patch.From(project.Changes()).Files(); asks == nil && len(patched) > 0 && slices.ContainsFunc(calls, isPreCommit) {
		asks, line = []string{}, "git --literal-pathspecs add -- "+shell.Join(patched...)
	}
	if asks == nil || !c.Sandbox.OwnsGit() {
		return nil
	}
	if slices.Contains(asks, "status") || slices.Contains(asks, "HEAD") {
		line += " && git -c user.name=darn -c user.email=darn@localhost -c core.hooksPath=/dev/null" +
			" commit --quiet --no-gpg-sign --message=view"
	}
	_, err := view.Run(ctx, sandbox.Command{Argv: []string{"sh", "-c", line}, Dir: ".", Limit: c.Limit, Stretch: c.Stretch})
	return err
}

// isPreCommit reports whether a call is of pre-commit, which puts aside what is not staged.
func isPreCommit(call script.Call) bool {
	return slices.ContainsFunc(call.Args, func(arg string) bool { return path.Base(arg) == "pre-commit" })
}
