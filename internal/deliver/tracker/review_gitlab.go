package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"

	"github.com/darn/darn/internal/base/markdown"
	"github.com/darn/darn/internal/deliver/service"
)

type mergeRequest struct {
	*service.Client
	project, path string
	refs          struct {
		Base  string `json:"base_sha"`
		Start string `json:"start_sha"`
		Head  string `json:"head_sha"`
	}
}

// OpenMergeRequest returns one of a project on GitLab, with the token of the environment. A job's own token cannot comment.
func OpenMergeRequest(project string, number int) (Request, error) {
	base, token := os.Getenv("CI_API_V4_URL"), os.Getenv("GITLAB_TOKEN")
	if base == "" || token == "" {
		return nil, errors.New("GitLab needs CI_API_V4_URL, and GITLAB_TOKEN with the scope api")
	}
	m := &mergeRequest{Client: client("GitLab", base, "Bearer "+token), project: "/projects/" + url.PathEscape(project)}
	m.path = fmt.Sprintf("%s/merge_requests/%d", m.project, number)
	return m, nil
}

func (m *mergeRequest) head(ctx context.Context) (string, error) {
	_, err := m.Call(ctx, http.MethodGet, m.path, nil, &struct {
		Refs any `json:"diff_refs"`
	}{&m.refs})
	return m.refs.Head, err
}

func (m *mergeRequest) diffs(ctx context.Context) (map[string]fileDiff, error) {
	files, err := list[struct {
		Old  string `json:"old_path"`
		New  string `json:"new_path"`
		Diff string
	}](ctx, m.Client, m.path+"/diffs")
	diffs := map[string]fileDiff{}
	for _, f := range files {
		diffs[f.New] = fileDiff{f.Old, f.Diff}
	}
	return diffs, err
}

func (m *mergeRequest) read(ctx context.Context, file, commit string) ([]byte, error) {
	return readFile(ctx, m.Client, m.project+"/repository/files/"+url.PathEscape(file)+"?ref="+commit)
}

func (m *mergeRequest) notes(ctx context.Context) (own []note, err error) {
	var me struct{ ID int64 }
	if _, err := m.Call(ctx, http.MethodGet, "/user", nil, &me); err != nil {
		return nil, err
	}
	all, err := list[struct {
		ID         int64
		Body, Type string
		Author     struct{ ID int64 }
	}](ctx, m.Client, m.path+"/notes")
	for _, n := range all {
		if n.Author == me {
			own = append(own, note{n.ID, n.Body, n.Type == "DiffNote"})
		}
	}
	return own, err
}

func (m *mergeRequest) comment(ctx context.Context, id int64, body string) error {
	method, path := http.MethodPost, m.path+"/notes"
	if id != 0 {
		method, path = http.MethodPut, fmt.Sprint(path, "/", id)
	}
	_, err := m.Call(ctx, method, path, object{"body": body}, nil)
	return err
}

// suggest puts each on its last line. One that the request has not changed must be named by both of its numbers.
func (m *mergeRequest) suggest(ctx context.Context, _, words string, all []suggestion) error {
	for _, s := range all {
		position := object{
			"position_type": "text", "base_sha": m.refs.Base, "start_sha": m.refs.Start, "head_sha": m.refs.Head,
			"old_path": s.oldPath, "new_path": s.File, "new_line": s.Last,
		}
		if s.oldLine > 0 {
			position["old_line"] = s.oldLine
		}
		body := words + markdown.Fenced(fmt.Sprintf("suggestion:-%d+0", s.Last-s.First), s.Text, maxSuggestion)
		if _, err := m.Call(ctx, http.MethodPost, m.path+"/discussions", object{"body": body, "position": position}, nil); err != nil {
			return err
		}
	}
	return nil
}

func (m *mergeRequest) withdraw(ctx context.Context, id int64) error {
	_, err := m.Call(ctx, http.MethodDelete, fmt.Sprint(m.path, "/notes/", id), nil, nil)
	return err
}
