package app

import (
	"context"
	"errors"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/deliver/tracker"
)

// A Request is a pull request on GitHub or a merge request on GitLab, at one of its commits.
type Request struct {
	GitLab bool
	// Project is "owner/name" on GitHub, and an id on GitLab.
	Project, Commit string
	Number          int
}

// A Comment is what a job has to say on a Request.
type Comment struct {
	// Name tells it from the comments of other jobs. Summary is Markdown.
	Name, Summary string
	// Patch is a proven diff of the project, or "".
	Patch string
	// Quiet is true if only an earlier comment is worth bringing up to date.
	Quiet bool
}

// Post writes a comment, or changes the earlier one of its name, and suggests its patch for the project around a folder.
// It runs none of the project's code, and returns the number of suggestions. If it may not, the error's code is "declined".
func (c Comment) Post(ctx context.Context, dir string, to Request) (int, error) {
	root, err := Root(ctx, dir)
	if err != nil {
		return 0, err
	}
	review := tracker.Review{Key: hash([]byte(c.Name))[:12], Commit: to.Commit, Summary: c.Summary, Quiet: c.Quiet}
	// A suggestion must be whole, and so cannot hide a secret.
	if disk := source.Open(root); c.Patch != "" && Redactor(ctx, dir).Text(c.Patch) == c.Patch {
		files, err := patch.Parse([]byte(c.Patch), ".", disk.Read)
		if err != nil {
			return 0, Refuse("conflict", "Run this in a checkout of the commit that darn fix had.", "The patch does not fit: %v.", err)
		}
		review.Changes = disk.With(files).Changes()
	}
	request, err := to.open()
	if err != nil {
		return 0, Refuse("usage", "Set it for this step alone.", "%v.", err)
	}
	count, err := review.Post(ctx, request)
	switch {
	case errors.Is(err, tracker.ErrMovedOn):
		return 0, Refuse("declined", "Its own run will comment.", "The request has a later commit.")
	case tracker.Denied(err):
		return 0, Refuse("declined", `On GitHub it needs "pull-requests: write", which a fork's run never has; on GitLab, the scope api.`,
			"The token may not comment.")
	}
	return count, err
}

func (r Request) open() (tracker.Request, error) {
	if r.GitLab {
		return tracker.OpenMergeRequest(r.Project, r.Number)
	}
	github, err := tracker.OpenGitHub(r.Project)
	return github.Request(r.Number), err
}
