package report

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"net/url"
	"strings"
	"text/template"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/browse/browser"
	"github.com/darn/darn/internal/browse/walk"
)

//go:embed test.js.tmpl
var testSource string

var test = template.Must(template.New("test").Funcs(template.FuncMap{
	"text": literal, "line": func(v any) string { return oneLine.Replace(v.(walk.Step).String()) },
}).Parse(testSource))

var (
	oneLine  = strings.NewReplacer("\n", " ", "\r", " ", "\u2028", " ", "\u2029", " ")
	variable = regexp.MustCompile(`\$?(` + browser.UserVariable + `|` + browser.PasswordVariable + `)`)
	// varying matches what may differ between two runs in an error's message or an address.
	varying = regexp.MustCompile(`https?://[^\s'")]+|\d+|\[REDACTED-\d+\]`)
)

// literal returns a text as an expression of JavaScript, in which the account comes from the environment.
func literal(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always can be
	joined := variable.ReplaceAllString(strings.TrimSpace(quoted.String()), `" + process.env.$1 + "`)
	if joined == strings.TrimSpace(quoted.String()) {
		return joined
	}
	return strings.TrimSuffix(strings.TrimPrefix(joined, `"" + `), ` + ""`)
}

// pattern returns a regular expression for a text, whatever its numbers and addresses.
func pattern(text string) string {
	parts := varying.Split(text, -1)
	for i := range parts {
		parts[i] = regexp.QuoteMeta(parts[i])
	}
	return strings.Join(parts, `\S+`)
}

// pathPattern returns a regular expression for an escaped path, whatever its record's id and its session.
func pathPattern(path string) string {
	path, _, _ = strings.Cut(path, ";jsessionid=")
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		if segments[i] = pattern(segment); walk.Pattern("/"+segment) == "/:id" {
			segments[i] = "[^/]+"
		}
	}
	return "^" + strings.Join(segments, "/") + "(;.*)?$"
}

// Test returns a test for Playwright that takes a finding's steps, and fails as long as the finding shows.
func Test(w *walk.Walk, f walk.Finding) ([]byte, error) {
	steps := f.Steps()
	data := map[string]any{
		"Finding": f, "Before": steps[:len(steps)-1], "Last": steps[len(steps)-1], "Origin": "http://localhost:3000",
		"Prompt": browser.PromptAnswer,
	}
	if u, err := url.Parse(w.URL); err == nil && u.Host != "" && !f.Isolated {
		data["Origin"] = u.Scheme + "://" + u.Host
	}
	message, _, _ := strings.Cut(f.Message, "\n")
	if kind, rest, ok := strings.Cut(message, ": "); ok && strings.HasSuffix(kind, "Error") {
		message = rest
	}
	data["Error"] = pattern(message)
	if f.NetworkURL != nil {
		if u, err := url.Parse(*f.NetworkURL); err == nil {
			data["Request"] = pathPattern(u.EscapedPath())
		}
	}
	var out bytes.Buffer
	err := test.Execute(&out, data)
	return out.Bytes(), err
}
