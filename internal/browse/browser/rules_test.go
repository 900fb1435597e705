package browser

import (
	"net/url"
	"strings"
	"testing"
)

func TestWhatMayBeSent(t *testing.T) {
	origin, _ := url.Parse("https://shop.example")
	for request, want := range map[string]string{
		"GET Document /products":                    "",
		"GET Document https://cdn.example/":         Leaves,
		"GET Script https://cdn.example/a.js":       "",
		"GET Document /users/sign_out":              Harms,
		"GET XHR /items?action=deleteAll":           Harms,
		"GET Image /icons/delete.svg":               "",
		"GET Image /logout":                         Harms,
		"GET Document /deleted-scenes":              "",
		"POST Fetch /api/search/tea":                "",
		"PUT Fetch /api/search/tea":                 Changes,
		"POST Ping https://cdn.example/api/search/": Changes,
	} {
		words := strings.Fields(request)
		u, _ := origin.Parse(words[2])
		if got := (Rules{Origin: origin, Allowed: []string{"post /api/search/*"}}).Objection(words[0], u, words[1]); got != want {
			t.Errorf("%s: %q, want %q", request, got, want)
		}
	}
	foreign, _ := url.Parse("https://cdn.example/a")
	if r := (Rules{Origin: origin, Writes: true}); r.Objection("POST", foreign, "XHR") != Changes ||
		r.Objection("POST", origin, "XHR") != "" {
		t.Error("writes are not held to the origin")
	}
	apart := Rules{Origin: origin, Isolated: true}
	if apart.Objection("GET", foreign, "Fetch") != isolated || apart.Objection("GET", foreign, "Script")+
		apart.Objection("GET", origin, "Fetch") != "" {
		t.Error("an isolated page must load its scripts, and call only its own origin")
	}
	if (Rules{Origin: origin, Offline: true}).Objection("GET", foreign, "Font") != offline {
		t.Error("offline lets a request out")
	}
}
