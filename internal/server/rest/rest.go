// Package rest serves the operations over HTTP, with the page and the MCP endpoint beside them.
package rest

import (
	"encoding/json"
	"net/http"

	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/server/web"
)

// Options says who may call, and how often.
type Options struct {
	Version string
	// Hosts holds the names by which the server is known, besides localhost and its own address.
	Hosts []string
	// TrustUserHeaders takes the caller from X-User-Id or X-User-Email.
	TrustUserHeaders bool
	// Rate is how many requests a user may make each second. Ten seconds' worth may come at once.
	Rate int
	// MCP returns the endpoint for a user.
	MCP func(user string) http.Handler
}

type server struct {
	*ops.Service
	Options
	limits  limits
	metrics *metrics
}

// A handler serves a caller who is known.
type handler func(w http.ResponseWriter, r *http.Request, user string)

// The routes that are no operations.
const (
	eventsRoute     = "GET /api/tasks/{task_id}/events"
	screenshotRoute = "GET /api/walks/{walk_id}/screenshots/{name}"
	reportRoute     = "GET /api/walks/{walk_id}/report"
)

// Handler returns all that darn serve answers.
func Handler(service *ops.Service, o Options) http.Handler {
	s := &server{Service: service, Options: o, metrics: newMetrics(service)}
	mux := http.NewServeMux()
	for _, op := range ops.Table {
		mux.Handle(op.Route, s.authenticated(s.operation(op)))
	}
	mux.Handle(eventsRoute, s.authenticated(s.events))
	mux.Handle(screenshotRoute, s.authenticated(s.screenshot))
	mux.Handle(reportRoute, s.authenticated(s.report))
	mux.Handle("GET /metrics", s.authenticated(func(w http.ResponseWriter, r *http.Request, _ string) { s.metrics.ServeHTTP(w, r) }))
	mux.Handle("/mcp", s.authenticated(func(w http.ResponseWriter, r *http.Request, user string) { s.MCP(user).ServeHTTP(w, r) }))

	mux.HandleFunc("GET /healthz", s.health)
	mux.Handle("GET /openapi.json", document(openAPI(o.Version)))
	mux.Handle("GET /schemas/result.json", document(ops.ResultSchema()))
	mux.Handle("GET /{$}", web.Handler())
	mux.Handle("GET /page/", web.Handler())
	return s.observed(s.ownOrigin(mux))
}

func document(value any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { write(w, http.StatusOK, value) }
}

func (s *server) health(w http.ResponseWriter, r *http.Request) {
	if err := s.API.Ping(r.Context()); err != nil {
		write(w, http.StatusServiceUnavailable, failure{s.PublicError(err)})
		return
	}
	write(w, http.StatusOK, map[string]string{"status": "ok"})
}

func write(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value) // the caller has gone
}
