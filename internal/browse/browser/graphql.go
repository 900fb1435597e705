package browser

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// effectiveMethod returns GET for a GraphQL query and POST for a mutation, however they are sent.
func effectiveMethod(method string, u *url.URL, body []byte) string {
	switch {
	case method == http.MethodGet && slices.Contains(definitions(u.Query().Get("query")), "mutation"):
		return http.MethodPost
	case method == http.MethodPost && onlyQueries(u, body):
		return http.MethodGet
	}
	return method
}

// onlyQueries reports whether a body is a GraphQL request, or a batch of them, in which nothing can change data.
func onlyQueries(u *url.URL, body []byte) bool {
	var batch []map[string]any
	if json.Unmarshal(body, &batch) != nil {
		batch = make([]map[string]any, 1)
		if json.Unmarshal(body, &batch[0]) != nil {
			return strings.Contains(u.Path, "graphql") && isQuery(string(body))
		}
	}
	for _, request := range batch {
		for key := range request {
			if !slices.Contains([]string{"query", "variables", "operationName", "extensions", "id"}, key) {
				return false
			}
		}
		// A form's own field may be called "query", and hold JSON.
		if text, _ := request["query"].(string); !isQuery(text) || json.Valid([]byte(text)) {
			return false
		}
	}
	return len(batch) > 0
}

func isQuery(document string) bool {
	kinds := definitions(document)
	return len(kinds) > 0 && !slices.ContainsFunc(kinds, func(kind string) bool { return kind != "query" && kind != "fragment" })
}

var graphQLToken = regexp.MustCompile(`"""(?s:\\"""|.)*?"""|"(?:\\.|[^"\\\n\r])*"|#[^\n\r]*|\w+|[^\s,\x{FEFF}]`)

// definitions returns the first word of each definition in a document, or nil if its brackets do not match.
func definitions(document string) (kinds []string) {
	depth, between := 0, true
	for _, token := range graphQLToken.FindAllString(document, -1) {
		if token[0] == '#' {
			continue
		}
		if between {
			kinds, between = append(kinds, strings.Replace(token, "{", "query", 1)), false
		}
		switch token {
		case "{", "(", "[":
			depth++
		case "}", ")", "]":
			if depth--; depth < 0 {
				return nil
			}
			between = depth == 0 && token == "}"
		}
	}
	if !between {
		return nil
	}
	return kinds
}
