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
	walk, name := r.PathValue("walk_id"), r.PathValue("name")
	if err := s.API.For(user, nil).Owns(r.Context(), record.AWalk, walk); err != nil {
		s.fail(w, err)
		return
	}
	var picture []byte
	if screenshotName.MatchString(name) {
		picture, _ = os.ReadFile(filepath.Join(s.API.Home(), "runs", walk, name)) // without it, it is not found
	}
	if picture == nil {
		s.fail(w, app.Refuse("not_found", "Give the last part of a screenshot's path.", "The walk has no such screenshot."))
		return
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, _ = w.Write(picture) // the caller has gone
}
