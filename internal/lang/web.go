package lang

import (
	"cmp"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
)

// A WebApp is what a framework's conventions say about the app in a folder.
type WebApp struct {
	// Start starts it on $PORT, and Build makes it ready for production. Either may be "".
	Start, Build string
	// Static is the folder whose files production serves at the root of its addresses, or "".
	Static string
	// Bundled is true if production serves no other file by its path.
	Bundled bool
	Rank    Rank
}

var procfileWeb = regexp.MustCompile(`(?m)^web:[ \t]*(.*\$\{?PORT.*?)\s*$`)

// WebApp returns what is known of the web app in a folder of a project.
func (packs Packs) WebApp(project *source.Project, dir string) (best WebApp) {
	for _, pack := range packs {
		if pack.Ecosystem.Web == nil {
			continue
		}
		if app := pack.Ecosystem.Web(project, dir); app.Start != "" && (best.Start == "" || app.Rank < best.Rank) ||
			app.Bundled && best.Start == "" {
			best = app
		}
	}
	if m := procfileWeb.FindStringSubmatch(strings.TrimPrefix(string(project.Read(path.Join(dir, "Procfile"))), source.BOM)); m != nil {
		best.Start = cmp.Or(best.Start, m[1])
	}
	if best.Start == "" && project.Read(path.Join(dir, "index.html")) != nil {
		best.Start = "python3 -m http.server --bind 127.0.0.1 $PORT"
	}
	return best
}
