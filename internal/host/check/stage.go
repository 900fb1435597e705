package check

import (
	"context"
	"slices"

	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
)

// stage serves a command that runs a tool and then asks git whether the tool
// changed anything. It puts the files into the view's own index as they are at
// the start, or the patch itself would count as such a change.
func (c Command) stage(ctx context.Context, view *sandbox.View, project *source.Project) error {
	asks := script.AsksGit(script.Calls(project, c.Dir, c.Line))
	if asks == nil || !c.Sandbox.OwnsGit() {
		return nil
	}
	line := "git add --all"
	if slices.Contains(asks, "status") || slices.Contains(asks, "HEAD") {
		line += " && git -c user.name=darn -c user.email=darn@localhost -c core.hooksPath=/dev/null" +
			" commit --quiet --no-gpg-sign --message=view"
	}
	_, err := view.Run(ctx, sandbox.Command{Argv: []string{"sh", "-c", line}, Dir: ".", Limit: c.Limit, Stretch: c.Stretch})
	return err
}
