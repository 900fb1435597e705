package tracker

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/darn/darn/internal/deliver/service"
)

// Jira is one project of Jira Cloud, by its key.
type Jira struct {
	*service.Client
	Project string
}

func (j Jira) String() string { return j.Base + " " + j.Project }

// links returns how a ticket's address begins. A token with scopes works only through Atlassian's gateway, which has no pages.
func (j Jira) links(ctx context.Context) (string, error) {
	site := struct{ BaseURL string }{j.Base}
	if strings.Contains(j.Base, "/ex/jira/") {
		if _, err := j.Call(ctx, http.MethodGet, "/rest/api/3/serverInfo", nil, &site); err != nil {
			return "", err
		}
	}
	return site.BaseURL + "/browse/", nil
}

// Existing implements Tracker. A ticket has its key as a label.
func (j Jira) Existing(ctx context.Context, _ []string) (map[string]string, error) {
	links, err := j.links(ctx)
	if err != nil {
		return nil, err
	}
	found := map[string]string{}
	query := url.Values{"jql": {fmt.Sprintf("project = %q AND labels = darn", j.Project)}, "fields": {"labels"}, "maxResults": {"100"}}
	for range maxPages {
		var page struct {
			NextPageToken string
			Issues        []struct {
				Key    string
				Fields struct{ Labels []string }
			}
		}
		_, err := j.Call(ctx, http.MethodGet, "/rest/api/3/search/jql?"+query.Encode(), nil, &page)
		for _, i := range page.Issues {
			for _, label := range i.Fields.Labels {
				found[label] = links + i.Key
			}
		}
		if query.Set("nextPageToken", page.NextPageToken); err != nil || page.NextPageToken == "" {
			return found, err
		}
	}
	return nil, fmt.Errorf("there are more than %d pages of darn's issues in Jira", maxPages)
}

// File implements Tracker.
func (j Jira) File(ctx context.Context, t Ticket) (string, error) {
	block := func(kind, text string) object {
		return object{"type": kind, "content": []object{{"type": "text", "text": text}}}
	}
	links, err := j.links(ctx)
	if err != nil {
		return "", err
	}
	var made struct{ Key string }
	_, err = j.Call(ctx, http.MethodPost, "/rest/api/3/issue", object{"fields": object{
		"project": object{"key": j.Project}, "issuetype": object{"name": "Bug"}, "summary": t.Title, "labels": []string{"darn", t.Key},
		"description": object{"type": "doc", "version": 1, "content": []object{block("paragraph", intro), block("codeBlock", t.Evidence)}},
	}}, &made)
	return links + made.Key, err
}
