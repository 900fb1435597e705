package tracker

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"

	"github.com/darn/darn/internal/base/markdown"
)

type pullRequest struct {
	GitHub
	number int
}

// Request returns one of the repository's pull requests.
func (g GitHub) Request(number int) Request { return pullRequest{g, number} }

func (p pullRequest) path(kind, rest string) string {
	return fmt.Sprintf("/repos/%s/%s/%d%s", p.Repo, kind, p.number, rest)
}

func (p pullRequest) head(ctx context.Context) (string, error) {
	var pull struct{ Head struct{ SHA string } }
	_, err := p.Call(ctx, http.MethodGet, p.path("pulls", ""), nil, &pull)
	return pull.Head.SHA, err
}

func (p pullRequest) diffs(ctx context.Context) (map[string]fileDiff, error) {
	files, err := list[struct{ Filename, Patch string }](ctx, p.Client, p.path("pulls", "/files"))
	diffs := map[string]fileDiff{}
	for _, f := range files {
		diffs[f.Filename] = fileDiff{hunks: f.Patch}
	}
	return diffs, err
}

func (p pullRequest) read(ctx context.Context, file, commit string) ([]byte, error) {
	return readFile(ctx, p.Client, "/repos/"+p.Repo+"/contents/"+(&url.URL{Path: file}).EscapedPath()+"?ref="+commit)
}

func (p pullRequest) notes(ctx context.Context) (own []note, err error) {
	type user struct{ Login, Type string }
	// The token of a workflow or an app is no user's, and is refused here.
	var me user
	if _, err := p.Call(ctx, http.MethodGet, "/user", nil, &me); err != nil && !Denied(err) {
		return nil, err
	}
	for _, kind := range []string{"issues", "pulls"} {
		comments, err := list[struct {
			ID   int64
			Body string
			User user
		}](ctx, p.Client, p.path(kind, "/comments"))
		if err != nil {
			return nil, err
		}
		for _, c := range comments {
			if c.User.Login == cmp.Or(me.Login, c.User.Login) && c.User.Type == cmp.Or(me.Type, "Bot") {
				own = append(own, note{c.ID, c.Body, kind == "pulls"})
			}
		}
	}
	return own, nil
}

func (p pullRequest) comment(ctx context.Context, id int64, body string) error {
	method, path := http.MethodPost, p.path("issues", "/comments")
	if id != 0 {
		method, path = http.MethodPatch, fmt.Sprintf("/repos/%s/issues/comments/%d", p.Repo, id)
	}
	_, err := p.Call(ctx, method, path, object{"body": body}, nil)
	return err
}

func (p pullRequest) suggest(ctx context.Context, commit, words string, all []suggestion) error {
	var comments []object
	for _, s := range all {
		c := object{"path": s.File, "side": "RIGHT", "line": s.Last, "body": words + markdown.Fenced("suggestion", s.Text, maxSuggestion)}
		if s.First < s.Last {
			c["start_side"], c["start_line"] = "RIGHT", s.First
		}
		comments = append(comments, c)
	}
	_, err := p.Call(ctx, http.MethodPost, p.path("pulls", "/reviews"), object{
		"commit_id": commit, "event": "COMMENT", "body": "With these changes the command passes.", "comments": comments,
	}, nil)
	return err
}

func (p pullRequest) withdraw(ctx context.Context, id int64) error {
	_, err := p.Call(ctx, http.MethodDelete, fmt.Sprintf("/repos/%s/pulls/comments/%d", p.Repo, id), nil, nil)
	return err
}
