package browser

import (
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
)

// Rules say what the browser may send.
type Rules struct {
	Origin *url.URL
	// Headers and Login go to that origin alone.
	Headers http.Header
	Login   *Login
	// Writes lets every request to the origin through, and Allowed those like "POST /api/search". A path may have * in it.
	Writes  bool
	Allowed []string
	// Offline keeps the browser from every other machine.
	Offline bool
	// Isolated lets only scripts, styles, fonts and media be loaded from other origins.
	Isolated bool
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
	leaves   = "it leaves the app's origin"
	harms    = "it looks destructive"
	changes  = "it would change data"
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
		return leaves
	case r.Offline && !r.Local(u):
		return offline
	case r.Isolated && !r.Own(u) && (!asset || method != http.MethodGet):
		return isolated
	case allowed && r.Local(u):
		return ""
	case !static && Destructive(u.Path+"?"+u.RawQuery):
		return harms
	case method != http.MethodGet && method != http.MethodHead && method != http.MethodOptions && (!r.Writes || !r.Own(u)):
		return changes
	}
	return ""
}

// intercept decides on each request of the browser. One that a script makes and that may not
// be sent is never answered, so the page sees no failure that it could report.
func (t *Tab) intercept(event any) {
	e, ok := event.(*fetch.EventRequestPaused)
	if !ok {
		return
	}
	u, err := url.Parse(e.Request.URL)
	if err != nil {
		u = &url.URL{}
	}
	kind, method, params := string(e.ResourceType), "Fetch.continueRequest", object{"requestId": e.RequestID}
	why := t.rules.Objection(e.Request.Method, u, kind)
	if why != "" {
		needed := kind == "Script" || t.rules.Local(u) && (kind == "XHR" || kind == "Fetch") ||
			kind == "Document" && string(e.FrameID) == t.log.frame
		t.log.block(Blocked{Method: e.Request.Method, URL: e.Request.URL, Reason: why, Needed: needed})
	}
	switch {
	case why != "" && kind == "Document":
		method, params["responseCode"] = "Fetch.fulfillRequest", http.StatusNoContent // the page stays
	case why != "" && (kind == "XHR" || kind == "Fetch"):
		return
	case why != "":
		method, params["errorReason"] = "Fetch.failRequest", "BlockedByClient"
	case t.rules.Own(u) && len(t.rules.Headers) > 0:
		params["headers"] = t.rules.headers(e.Request.Headers)
	}
	// The page may have given the request up.
	go func() { _ = chromedp.FromContext(t.ctx).Browser.Call(t.ctx, method, params, nil) }()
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
