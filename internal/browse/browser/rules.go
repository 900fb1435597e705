package browser

import (
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// Rules say what the browser may send.
type Rules struct {
	Origin *url.URL
	// Headers, Login and Account go to that origin alone.
	Headers http.Header
	Login   *Login
	Account Account
	// Disposable is true if nothing that the app does can last. It may then be sent anything.
	Disposable bool
	// Writes lets every request to the origin through, and Allowed those like "POST /api/search". A path may have * in it.
	Writes  bool
	Allowed []string
	// Offline keeps the browser from every other machine.
	Offline bool
	// Isolated lets only scripts, styles, fonts and media be loaded from other origins.
	Isolated bool
}

// Careful returns the rules without their leave to write to the whole origin.
func (r Rules) Careful() Rules {
	r.Disposable, r.Writes = false, false
	return r
}

// Own reports whether an address is of the app's origin.
func (r Rules) Own(u *url.URL) bool { return u.Scheme == r.Origin.Scheme && u.Host == r.Origin.Host }

// Local reports whether an address is of the app's host or of this machine, where a failure is not the network's.
func (r Rules) Local(u *url.URL) bool {
	return u.Hostname() == r.Origin.Hostname() || u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

var (
	destructive = regexp.MustCompile(`(?i)\b(log ?(out|off)|sign ?(out|off)|delete|remove|destroy|erase|purge|wipe|` +
		`truncate|unsubscribe|deactivate|terminate|revoke|shut ?down|` +
		`(cancel|close|reset|drop|empty) (my |the |your |all )?(account|order|subscription|plan|database|data|table|` +
		`trash)|pay( now)?$|buy|purchase|place order)\b`)
	wordBreak = regexp.MustCompile(`([a-z])([A-Z])|[_./=?&-]+`)
)

// Destructive reports whether a label, a name or a path reads as doing what cannot be taken back.
func Destructive(text string) bool {
	return destructive.MatchString(wordBreak.ReplaceAllString(text, "$1 $2"))
}

// Why a request is not sent.
const (
	Leaves   = "it leaves the app's origin"
	Harms    = "it looks destructive"
	Changes  = "it would change data"
	Declined = "the page asks to confirm, and darn declines"
	reveals  = "it would take the login to another origin"
	offline  = "it is of another machine"
	isolated = "invented code may not reach another origin"
)

// Objection says why a request of some type, as the DevTools protocol names it, may not be sent, or returns "".
func (r Rules) Objection(method string, u *url.URL, kind string) string {
	allowed := slices.ContainsFunc(r.Allowed, func(rule string) bool {
		verb, pattern, _ := strings.Cut(rule, " ")
		matches, _ := path.Match(pattern, u.Path) // a bad pattern matches nothing
		return matches && strings.EqualFold(verb, method)
	})
	asset := slices.Contains([]string{"Script", "Stylesheet", "Font", "Image", "Media"}, kind)
	// A file may be named for what it shows.
	static := asset && path.Ext(u.Path) != "" && path.Ext(u.Path) != ".php"
	switch {
	case kind == "Document" && !r.Own(u):
		return Leaves
	case r.Offline && !r.Local(u):
		return offline
	case r.Isolated && !r.Own(u) && (!asset || method != http.MethodGet):
		return isolated
	case allowed && r.Local(u), r.Disposable && r.Own(u):
		return ""
	case !static && Destructive(u.Path+"?"+u.RawQuery):
		return Harms
	case method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions && (!r.Writes || !r.Own(u)):
		return Changes
	}
	return ""
}

func (r Rules) headers(own map[string]any) (list []object) {
	for name, value := range own {
		if r.Headers.Get(name) == "" {
			list = append(list, object{"name": name, "value": value})
		}
	}
	for name, values := range r.Headers {
		list = append(list, object{"name": name, "value": strings.Join(values, ", ")})
	}
	return list
}
