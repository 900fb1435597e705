package walk

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	for address, want := range map[string]string{
		"http://localhost:81": "/",
		"/orders/42/items/9f8b6a52-1c3d-4e5f-8a7b-0c1d2e3f4a5b": "/orders/:id/items/:id",
		"/blog/2030-01-15/12-green-tea.html#top":                "/blog/:id/:id",
		"/?week=3&page=about&q=Green+tea":                       "/?page=about&q",
		"/app#/users/7":                                         "/app#/users/:id",
		"/owners/1;jsessionid=0E416A0D":                         "/owners/:id",
		"/api/v2/faded":                                         "/api/v2/faded",
	} {
		if got := Pattern(address); got != want {
			t.Errorf("%s is %s, want %s", address, got, want)
		}
	}
	for file, want := range map[string]string{"/a/index-B7x_q2Lm.js?v=1": "/a/index.js",
		"/main.0a1b2c3d.chunk.css": "/main.chunk.css", "/jquery-calendar.js": "/jquery-calendar.js"} {
		if got := resource(file); got != want {
			t.Errorf("%s is %s, want %s", file, got, want)
		}
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("http://a/b/1?c=d#!/e/2")
	f.Fuzz(func(t *testing.T, address string) {
		if pattern := Pattern(address); pattern == "" || !strings.HasSuffix(family(pattern), "*") {
			t.Errorf("%q is %q", address, pattern)
		}
	})
}
