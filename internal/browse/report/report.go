// Package report writes a walk as one page of HTML that needs no other file and has no script.
package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"os"
	"slices"

	"github.com/darn/darn/internal/browse/walk"
)

//go:embed report.html
var source string

var page = template.Must(template.New("report").Funcs(template.FuncMap{
	"picture": picture, "seconds": func(ms int64) float64 { return float64(ms) / 1000 },
}).Parse(source))

// picture returns a JPEG as an address, or "" if its file is gone.
func picture(file string) template.URL {
	image, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	return template.URL("data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(image))
}

// A node is a state in the map, with those that were first reached from it.
type node struct {
	walk.State
	Findings []walk.Finding
	Next     []*node
}

// Page returns the report of a walk.
func Page(w *walk.Walk) ([]byte, error) {
	nodes := map[string]*node{"": {}}
	for _, s := range w.Map {
		parent := nodes[""]
		if s.Parent != nil {
			parent = nodes[*s.Parent] // it was reached first
		}
		nodes[s.ID] = &node{
			State:    s,
			Findings: slices.DeleteFunc(slices.Clone(w.Findings), func(f walk.Finding) bool { return f.State != s.ID }),
		}
		parent.Next = append(parent.Next, nodes[s.ID])
	}
	var out bytes.Buffer
	err := page.Execute(&out, map[string]any{"Walk": w, "Roots": nodes[""].Next})
	return out.Bytes(), err
}
