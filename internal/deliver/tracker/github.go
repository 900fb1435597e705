package tracker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/darn/darn/internal/deliver/service"
)

// maxPages is how many pages of a list are read.
const maxPages = 50

type object = map[string]any

// GitHub is one repository, "owner/name".
type GitHub struct {
	*service.Client
	Repo string
}

func (g GitHub) String() string { return g.Base + " " + g.Repo }

type issue struct {
	Number int
	Body   string
	URL    string `json:"html_url"`
}

// Existing implements Tracker.
func (g GitHub) Existing(ctx context.Context, _ []string) (map[string]string, error) {
	found := map[string]string{}
	for page := 1; page <= maxPages; page++ {
		var issues []issue
		header, err := g.Call(ctx, http.MethodGet,
			fmt.Sprintf("/repos/%s/issues?labels=darn&state=all&per_page=100&page=%d", g.Repo, page), nil, &issues)
		for _, i := range issues {
			// An earlier key may be the app's own words.
			if keys := key.FindAllString(i.Body, -1); keys != nil {
				found[keys[len(keys)-1]] = i.URL
			}
		}
		if err != nil || !strings.Contains(header.Get("Link"), `rel="next"`) {
			return found, err
		}
	}
	return nil, fmt.Errorf("GitHub has more than %d pages of darn's issues", maxPages)
}

// File implements Tracker.
func (g GitHub) File(ctx context.Context, t Ticket) (string, error) {
	var made issue
	_, err := g.Call(ctx, http.MethodPost, "/repos/"+g.Repo+"/issues", object{
		"title": t.Title, "body": t.markdown(), "labels": []string{"darn"},
	}, &made)
	if refusal, ok := errors.AsType[*service.Refusal](err); ok && refusal.Status == http.StatusGone {
		return "", errors.New("issues are turned off in " + g.Repo)
	}
	return made.URL, err
}

// MayPull fails if the token may not open a pull request. GitHub has no way to ask that, so it asks for one that cannot be made:
// from a branch to itself.
func (g GitHub) MayPull(ctx context.Context, base string) error {
	_, err := g.Call(ctx, http.MethodPost, "/repos/"+g.Repo+"/pulls", object{"base": base, "head": base, "title": "May darn?"}, nil)
	if refusal, ok := errors.AsType[*service.Refusal](err); ok && refusal.Status == http.StatusUnprocessableEntity {
		return nil
	}
	return err
}

// Pull opens the pull request of a branch, or updates the one that is open, and returns its address.
func (g GitHub) Pull(ctx context.Context, base, branch, title, body string) (string, error) {
	var made issue
	pulls := "/repos/" + g.Repo + "/pulls"
	_, err := g.Call(ctx, http.MethodPost, pulls, object{"base": base, "head": branch, "title": title, "body": body}, &made)
	if refusal, ok := errors.AsType[*service.Refusal](err); !ok || refusal.Status != http.StatusUnprocessableEntity {
		return made.URL, err
	}
	var open []issue
	owner, _, _ := strings.Cut(g.Repo, "/")
	if _, listing := g.Call(ctx, http.MethodGet, pulls+"?state=open&head="+url.QueryEscape(owner+":"+branch), nil, &open); len(open) == 0 {
		return "", errors.Join(err, listing)
	}
	_, err = g.Call(ctx, http.MethodPatch, fmt.Sprint(pulls, "/", open[0].Number), object{"title": title, "body": body}, &made)
	return made.URL, err
}
