// Package report writes a walk as one page of HTML that needs no other file and has no script, and a finding as a test.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/browse/walk"
)

//go:embed report.html
var source string

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"picture": inline("image/jpeg"), "script": inline("text/plain"), "base": filepath.Base, "seconds": func(ms int64) float64 {
		return float64(ms) / 1000
	},
	"said": func(category any) string { return categories[fmt.Sprint(category)] },
}).Parse(source))

var categories = map[string]string{
	"dead_button": "Dead button", "console_error": "Script error", "http_error": "Error from the server",
	"request_failed": "Request with no answer", "broken_asset": "File that cannot be used",
}

// inline returns a function that makes an address of a file's content, or "" if the file is gone.
func inline(mediaType string) func(file string) template.URL {
	return func(file string) template.URL {
		content, err := os.ReadFile(file)
		if err != nil {
			return ""
		}
		return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(content))
	}
}

// A node is a state in the map, with those that were first reached from it.
type node struct {
	walk.State
	Depth    int
	Findings []walk.Finding
	Next     []*node
}

// Page returns the report of a walk.
func Page(w *walk.Walk) ([]byte, error) {
	nodes := map[string]*node{"": {Depth: -1}}
	for _, s := range w.Map {
		parent := nodes[""]
		if s.Parent != nil {
			parent = nodes[*s.Parent] // it was reached first
		}
		nodes[s.ID] = &node{
			State: s, Depth: parent.Depth + 1,
			Findings: slices.DeleteFunc(slices.Clone(w.Findings), func(f walk.Finding) bool { return f.State != s.ID }),
		}
		parent.Next = append(parent.Next, nodes[s.ID])
	}
	var out bytes.Buffer
	err := page.Execute(&out, map[string]any{"Walk": w, "Roots": nodes[""].Next})
	return out.Bytes(), err
}
