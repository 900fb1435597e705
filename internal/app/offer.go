package app

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/deliver/tracker"
)

// subject begins the title of darn's commits and pull requests.
const subject = "Repair: "

// ownWork matches the message of such a commit, and of its merge.
var ownWork = regexp.MustCompile(`(?m)^` + subject + `|\bdarn/[0-9a-f]{12}\b`)

// Offer opens a pull request on GitHub with the patch of a dry run, against a branch of origin, and returns its address.
// It runs none of the project's code. So that no loop can form, it refuses a branch that is darn's or ends in a commit of darn's.
func (h *History) Offer(ctx context.Context, run, branch string) (string, error) {
	result, err := h.Result(ctx, run)
	if err != nil {
		return "", err
	}
	disk := source.Open(h.place.Root)
	files, err := patch.Parse([]byte(result.Diff), ".", disk.Read)
	if err != nil || !result.Success || result.Review != nil {
		return "", refuse("conflict", "Run darn fix --dry-run again.", "The run %s has no patch that is proven, needs no review and still fits.", run)
	}
	remote, err := h.place.Remote(ctx, "origin", branch)
	if err != nil {
		return "", err
	}
	last, err := remote.Message(ctx)
	if err == nil && (strings.HasPrefix(remote.Branch, "darn/") || ownWork.MatchString(last)) {
		err = refuse("own_work", "A person should look at it first.", "The last commit of the branch is darn's own.")
	}
	if err == nil {
		err = h.offer(ctx, result, disk.With(files).Changes(), remote.Branch)
	}
	return result.PullRequest, err
}

// offer opens the pull request of a command's fix.
func (h *History) offer(ctx context.Context, result *Result, changes []patch.Change, branch string) error {
	remote, err := h.place.Remote(ctx, "origin", branch)
	if err == nil {
		changes, err = remote.Rebase(ctx, changes)
	}
	if err != nil {
		return err
	}
	p := pull{
		repo: os.Getenv("GITHUB_REPOSITORY"), branch: "darn/" + hash([]byte(remote.Branch + "\n" + h.place.Dir + "\n" + result.Command))[:12], title: tracker.Title(subject + result.Command),
		failure: "$ " + result.Command + "\n" + result.Fixes[0].Error, proof: append(slices.Clip(result.Proof), "The patch is rated "+string(*result.Confidence)+"."),
	}
	result.PullRequest, err = p.open(ctx, remote, changes)
	return err
}
