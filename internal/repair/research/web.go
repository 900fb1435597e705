package research

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/regexp"
)

const (
	maxResults = 3
	maxBody    = 2 << 20
	maxExcerpt = 1500
	timeout    = 15 * time.Second
)

// Web names the services that are searched. One with an empty address is not.
type Web struct {
	StackExchange, GitHub, SearXNG string
	GitHubToken                    string
	// Redact is applied to each query, and Warn is told of a service that fails.
	Redact func(string) string
	Warn   func(message string)

	quiet map[string]time.Time // until when a service must not be asked
}

// An answer holds the fields of all three services.
type answer struct {
	Backoff        int
	Items, Results []struct{ Title, Excerpt, Body, Content string }
}

func (w *Web) search(ctx context.Context, query string) (found Findings) {
	query = w.Redact(query)
	count := fmt.Sprint(maxResults)
	for _, s := range []struct {
		name, base, path string
		values           url.Values
	}{
		{"SearXNG", w.SearXNG, "/search", url.Values{"q": {query}, "format": {"json"}}},
		{
			"Stack Overflow", w.StackExchange, "/search/excerpts",
			url.Values{"q": {query}, "site": {"stackoverflow"}, "sort": {"relevance"}, "pagesize": {count}},
		},
		{"GitHub issues", w.GitHub, "/search/issues", url.Values{"q": {query + " is:issue"}, "per_page": {count}}},
	} {
		if s.base == "" || time.Now().Before(w.quiet[s.name]) {
			continue
		}
		if w.quiet == nil {
			w.quiet = map[string]time.Time{}
		}
		a, err := w.get(ctx, strings.TrimSuffix(s.base, "/")+s.path+"?"+s.values.Encode(), s.base == w.GitHub && s.path == "/search/issues")
		if w.quiet[s.name] = time.Now().Add(time.Duration(a.Backoff) * time.Second); err != nil {
			// A limit or a refusal will not lift within the run.
			w.quiet[s.name] = time.Now().Add(time.Hour)
			w.Warn(fmt.Sprintf("%s could not be searched: %v.", s.name, err))
		}
		if text := a.text(); text != "" {
			found = append(found, Finding{s.name, query, text})
		}
	}
	return found
}

func (w *Web) get(ctx context.Context, address string, signed bool) (a answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return a, err
	}
	if request.Header.Set("User-Agent", "darn"); signed && w.GitHubToken != "" {
		request.Header.Set("Authorization", "Bearer "+w.GitHubToken)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return a, fmt.Errorf("it answers %s", response.Status)
	}
	return a, json.NewDecoder(io.LimitReader(response.Body, maxBody)).Decode(&a)
}

var highlight = regexp.MustCompile(`</?span[^>]*>`)

func (a answer) text() string {
	var text strings.Builder
	items := append(a.Items, a.Results...) //nolint:gocritic // only one of the two is set
	for _, item := range items[:min(len(items), maxResults)] {
		body := highlight.ReplaceAllString(cmp.Or(item.Excerpt, item.Body, item.Content), "")
		fmt.Fprintf(&text, "# %s\n%.*s\n\n", html.UnescapeString(item.Title), maxExcerpt, html.UnescapeString(body))
	}
	return text.String()
}
