package test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn/darn/internal/app"
)

// trackerStandIn answers as the three services do: first with their limit on rate, and with one ticket to a page.
// It returns the requests that have filed one. While lag is set, searches show nothing.
func trackerStandIn(t *testing.T, name string, lag *bool) *[]string {
	t.Helper()
	var filed []string
	limited, key := false, regexp.MustCompile(`darn-[0-9a-f]{16}`)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var sent struct {
			Fields    struct{ Summary string }
			Variables struct{ Input struct{ ID, TeamID string } }
		}
		_ = json.Unmarshal(body, &sent)
		page, _ := strconv.Atoi(r.URL.Query().Get("page") + r.URL.Query().Get("nextPageToken"))
		page = max(page, 1)
		w.Header().Set("Retry-After", "0")
		switch {
		case r.Header.Get("Authorization") != map[string]string{"github": "Bearer k", "jira": "Basic bWU6aw==", "linear": "k"}[name]:
			w.WriteHeader(http.StatusUnauthorized)
		case !limited:
			limited = true
			http.Error(w, `{"errors": [{"extensions": {"code": "RATELIMITED"}}]}`,
				map[string]int{"github": 403, "jira": 429, "linear": 400}[name])
		case r.URL.Path == "/ex/jira/cloud-id/rest/api/3/serverInfo":
			fmt.Fprint(w, `{"baseUrl": "https://shop.example"}`)
		case strings.Contains(r.URL.Path, "/closed/") && r.Method == http.MethodPost:
			w.WriteHeader(http.StatusGone)
		case len(body) > 32767 || len(sent.Fields.Summary) >= 255 || strings.Contains(sent.Fields.Summary, "\n") ||
			strings.Contains(string(body), `"text":""`):
			w.WriteHeader(http.StatusBadRequest)
		case r.Method == http.MethodPost && (name != "linear" || sent.Variables.Input.TeamID != ""):
			filed = append(filed, string(body))
			fmt.Fprintf(w, `{"html_url": "made", "key": "SHOP-%d", "data": {"issueCreate": {"issue": {"url": "made"}}}}`, len(filed))
		case name == "linear":
			ids := regexp.MustCompile(`"id":"[\w-]{14}4[\w-]{21}"`).FindAllString(map[bool]string{false: strings.Join(filed, "")}[*lag], -1)
			fmt.Fprintf(w, `{"data": {"issues": {"nodes": [{%s}]}}}`, strings.Join(append(ids, `"id":""`), `,"url":"old"},{`))
		case *lag || page > len(filed) || strings.Contains(r.URL.Path, "/closed/"):
			fmt.Fprint(w, map[string]string{"github": "[]", "jira": `{"issues": [], "isLast": true}`}[name])
		case name == "github":
			w.Header().Set("Link", `<next>; rel="next"`)
			fmt.Fprintf(w, `[{"html_url": "old", %s]`, filed[page-1][1:])
		default:
			fmt.Fprintf(w, `{"nextPageToken": "%d", "issues": [{"key": "SHOP-1", "fields": {"labels": ["darn", %q]}}]}`,
				page+1, key.FindString(filed[page-1]))
		}
	}))
	t.Cleanup(server.Close)
	for variable, value := range map[string]string{
		"GITHUB_API_URL": server.URL, "JIRA_URL": server.URL + "/ex/jira/cloud-id", "LINEAR_API_URL": server.URL, "GITHUB_TOKEN": "k",
		"JIRA_EMAIL": "me", "JIRA_API_TOKEN": "k", "LINEAR_API_KEY": "k",
	} {
		t.Setenv(variable, value)
	}
	return &filed
}

func TestTicketsAreFiledOnceAndAsText(t *testing.T) {
	address := site(t, map[string]string{
		"index.html": "<h1>Shop</h1><img src=/none.png><script>throw new Error('@everyone\\n```\\n/close #1 [a](http://b) ' + '<'.repeat(9000))</script>",
	}, &atomic.Int32{})
	here, elsewhere := apps(t), apps(t)
	w, other := walkOf(t, here, address, app.WalkOptions{}), walkOf(t, elsewhere, address, app.WalkOptions{})
	for name, project := range map[string]string{"github": "team/shop", "jira": "SHOP", "linear": "team-id"} {
		t.Run(name, func(t *testing.T) {
			lag := true
			filed := trackerStandIn(t, name, &lag)
			if dry := must(here.Tickets(t.Context(), w.ID, name, project, true))(t); len(dry) != 2 ||
				len(*filed) != 0 || strings.ContainsAny(dry[0].Title, "@#`[<\n") {
				t.Fatalf("%+v", dry)
			}
			must(here.Tickets(t.Context(), w.ID, name, project, false))(t)
			again := must(here.Tickets(t.Context(), w.ID, name, project, false))(t)
			lag = false
			known := must(elsewhere.Tickets(t.Context(), other.ID, name, project, false))(t)
			if len(*filed) != 2 || again[1].Filed || again[1].URL == "" || known[1].Filed || known[1].URL == "" {
				t.Fatalf("%d are filed: %+v", len(*filed), known)
			}
			for _, address := range []string{again[1].URL, known[1].URL} {
				if name == "jira" && !strings.HasPrefix(address, "https://shop.example/browse/SHOP-") {
					t.Error(address)
				}
			}
			if block := map[bool]string{
				true: `"type":"codeBlock"`, false: "````text\\nmajor",
			}[name == "jira"]; !strings.Contains((*filed)[0], block) {
				t.Error((*filed)[0])
			}
			if _, err := here.Tickets(t.Context(), w.ID, name, "closed/shop", false); name == "github" &&
				!strings.Contains(fmt.Sprint(err), "turned off") || err == nil {
				t.Errorf("a project that takes none gives %v", err)
			}
		})
	}
}
