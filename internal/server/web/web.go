// Package web holds the page, which is a client of the REST routes like any other.
package web

import (
	"embed"
	"net/http"
)

//go:embed page
var files embed.FS

const (
	// scripts lets nothing run but the page's own scripts, and keeps those from making markup of a text.
	scripts = "default-src 'none'; script-src 'self'; connect-src 'self'; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; "
	policy = scripts + "style-src 'self'; img-src 'self' blob:"
	// reportPolicy is also that of the frame with a walk's report, which has its style and its pictures inside it.
	reportPolicy = scripts + "style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-src blob:"
)

// Handler serves the page at "/", and its files under "/page/".
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		name := r.URL.Path
		switch name {
		case "/":
			name = "page/index.html"
		case "/page/report.html":
			w.Header().Set("Content-Security-Policy", reportPolicy)
		}
		http.ServeFileFS(w, r, files, name)
	})
}
