package tracker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/darn/darn/internal/deliver/service"
)

// Linear is one team, by its id.
type Linear struct {
	*service.Client
	Team string
}

func (l Linear) String() string { return l.Base + " " + l.Team }

// id is that of a ticket's issue. Linear lets the caller choose it, in the form of a UUID of version 4, and so refuses a second.
func (l Linear) id(key string) string {
	b := sha256.Sum256([]byte(l.Team + key))
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:16])
}

type linearIssue struct{ ID, URL string }

type linearData struct {
	Issues      struct{ Nodes []linearIssue }
	IssueCreate struct{ Issue linearIssue }
}

func (l Linear) ask(ctx context.Context, query string, variables object) (linearData, error) {
	var reply struct {
		Data   linearData
		Errors []struct{ Message string }
	}
	_, err := l.Call(ctx, http.MethodPost, "/graphql", object{"query": query, "variables": variables}, &reply)
	for _, e := range reply.Errors {
		err = errors.Join(err, fmt.Errorf("the answer of Linear is: %.300s", e.Message))
	}
	return reply.Data, err
}

// Existing implements Tracker. It asks for no more at a time than one page holds.
func (l Linear) Existing(ctx context.Context, keys []string) (map[string]string, error) {
	found := map[string]string{}
	for some := range slices.Chunk(keys, 50) {
		var ids []string
		for _, key := range some {
			ids = append(ids, l.id(key))
		}
		data, err := l.ask(ctx, `query($ids: [ID!]) { issues(first: 50, includeArchived: true, filter: {id: {in: `+
			`$ids}}) { nodes { id url } } }`, object{"ids": ids})
		if err != nil {
			return nil, err
		}
		for _, issue := range data.Issues.Nodes {
			if i := slices.Index(ids, issue.ID); i >= 0 {
				found[some[i]] = issue.URL
			}
		}
	}
	return found, nil
}

// File implements Tracker.
func (l Linear) File(ctx context.Context, t Ticket) (string, error) {
	data, err := l.ask(ctx, `mutation($input: IssueCreateInput!) { issueCreate(input: $input) { success issue { id url } } }`,
		object{"input": object{"id": l.id(t.Key), "teamId": l.Team, "title": t.Title, "description": t.markdown()}})
	return data.IssueCreate.Issue.URL, err
}
