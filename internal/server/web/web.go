// Package web holds the page, which is a client of the REST routes like any other.
package web

import (
	"embed"
	"net/http"
)

//go:embed page
var files embed.FS

// policy lets nothing run but the page's own scripts, and keeps those from making markup of a text.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Handler serves the page at "/", and its files under "/page/".
func Handler() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		name := r.URL.Path
		if name == "/" {
			name = "page/index.html"
		}
		http.ServeFileFS(w, r, files, name)
	})
}
