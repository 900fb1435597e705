package app

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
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
		return "", Refuse("conflict", "Run darn fix --dry-run again.",
			"The run %s has no patch that is proven, needs no review and still fits.", run)
	}
	remote, err := h.place.Remote(ctx, "origin", branch)
	if err != nil {
		return "", err
	}
	last, err := remote.Message(ctx)
	if err == nil && (strings.HasPrefix(remote.Branch, "darn/") || ownWork.MatchString(last)) {
		err = Refuse("own_work", "A person should look at it first.", "The last commit of the branch is darn's own.")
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
		repo:   os.Getenv("GITHUB_REPOSITORY"),
		branch: "darn/" + hash([]byte(remote.Branch + "\n" + h.place.Dir + "\n" + result.Command))[:12],
		title:  result.Command, failure: "$ " + result.Command + "\n" + result.Fixes[0].Error,
		proof: proofAndEvidence(result), redactor: redact.New(os.Environ(), h.place.Root),
	}
	result.PullRequest, err = p.open(ctx, remote, changes)
	return err
}

// proofAndEvidence tells a reviewer what was shown of a result's patch, its grade, and the reasons for that.
func proofAndEvidence(result *Result) []string {
	return slices.Concat(result.Proof, []string{"The patch is rated " + string(*result.Confidence) + "."}, EvidenceLines(result))
}

// EvidenceLines tells, for each fix of a result's patch, its witness and what speaks against it.
func EvidenceLines(result *Result) (lines []string) {
	for _, fix := range result.Fixes {
		if fix.Result != "success" {
			continue
		}
		place := ""
		if fix.Analysis.File != "" {
			place = fmt.Sprintf("%s:%d: ", fix.Analysis.File, max(fix.Analysis.Line, 1))
		}
		lines = append(lines, place+fix.Why, "  Witness: "+cmp.Or(fix.Evidence.Witness.Text, "none."))
		for _, objection := range fix.Evidence.Against {
			lines = append(lines, "  Against: "+objection.Text)
		}
	}
	return lines
}
