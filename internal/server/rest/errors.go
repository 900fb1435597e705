package rest

import (
	"cmp"
	"net/http"

	"github.com/darn/darn/internal/app"
)

type failure struct {
	Error *app.Error `json:"error"`
}

// statuses holds that of each error's code. Any other is 400.
var statuses = map[string]int{
	"unauthorized": http.StatusUnauthorized, "forbidden": http.StatusForbidden, "not_found": http.StatusNotFound,
	"conflict": http.StatusConflict, "bundle_changed": http.StatusConflict, "interrupted": http.StatusConflict,
	"too_large": http.StatusRequestEntityTooLarge, "invalid": http.StatusUnprocessableEntity, "busy": http.StatusTooManyRequests,
	"internal": http.StatusInternalServerError,
}

func (s *server) fail(w http.ResponseWriter, err error) {
	told := s.PublicError(err)
	switch told.Code {
	case "unauthorized":
		w.Header().Set("WWW-Authenticate", "Bearer")
	case "busy":
		w.Header().Set("Retry-After", "1")
	}
	write(w, cmp.Or(statuses[told.Code], http.StatusBadRequest), failure{told})
}
