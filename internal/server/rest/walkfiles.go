package rest

import (
	"net/http"
	"os"
	"path/filepath"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/regexp"
)

var screenshotName = regexp.MustCompile(`^[\w-]{1,64}\.jpg$`)

func (s *server) screenshot(w http.ResponseWriter, r *http.Request, user string) {
	missing := app.Refuse("not_found", "Give the last part of a screenshot's path.", "The walk has no such screenshot.")
	s.walkFile(w, r, user, screenshotName.FindString(r.PathValue("name")), "image/jpeg", missing)
}

func (s *server) report(w http.ResponseWriter, r *http.Request, user string) {
	// It tells of another site's pages, so it gets none of this origin's rights.
	w.Header().Set("Content-Security-Policy", "sandbox allow-downloads")
	missing := app.Refuse("not_found", "Walk the app again.", "The walk's report is not on this server.")
	s.walkFile(w, r, user, "report.html", "text/html; charset=utf-8", missing)
}

// walkFile serves a file of a walk's folder. No file has the name "".
func (s *server) walkFile(w http.ResponseWriter, r *http.Request, user, name, mediaType string, missing error) {
	walk := r.PathValue("walk_id")
	if err := s.API.For(user, nil).Owns(r.Context(), record.AWalk, walk); err != nil {
		s.fail(w, err)
		return
	}
	content, err := os.ReadFile(filepath.Join(s.API.Home(), "runs", walk, name))
	if err != nil {
		s.fail(w, missing)
		return
	}
	w.Header().Set("Content-Type", mediaType)
	_, _ = w.Write(content) // the caller has gone
}
