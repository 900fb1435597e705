package ci

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/app"
)

// maxComment leaves room, within GitHub's 65,536 characters, for what is said around a summary.
const maxComment = 60_000

// Request returns the pull request or merge request that a job runs for, if there is one. getenv has the runner's variables.
func Request(getenv func(string) string, payload []byte) (app.Request, bool) {
	if number, err := strconv.Atoi(getenv("CI_MERGE_REQUEST_IID")); err == nil {
		// The first is set only where the pipeline runs on the result of the merge.
		commit := cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), getenv("CI_COMMIT_SHA"))
		return app.Request{GitLab: true, Project: getenv("CI_MERGE_REQUEST_PROJECT_ID"), Number: number, Commit: commit}, true
	}
	var event struct {
		Pull struct {
			Number int
			Head   struct{ SHA string }
		} `json:"pull_request"`
	}
	ok := getenv("GITHUB_EVENT_NAME") == "pull_request" && json.Unmarshal(payload, &event) == nil && event.Pull.Number > 0
	return app.Request{Project: getenv("GITHUB_REPOSITORY"), Number: event.Pull.Number, Commit: event.Pull.Head.SHA}, ok
}

// Comment returns the report as the comment of a name.
func (r Report) Comment(name string) app.Comment {
	c := app.Comment{Name: name, Summary: r.Summary, Quiet: r.Status == "passed" && len(r.Marks) == 0}
	if len(c.Summary) > maxComment {
		head, _, _ := strings.Cut(c.Summary, "\n")
		c.Summary = head + "\n\nThe rest is too long for a comment. The job's summary and its artifact have it.\n"
	}
	if !r.secret {
		c.Patch = r.Patch
	}
	return c
}
