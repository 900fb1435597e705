package browser

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/chromedp/cdproto/fetch"
)

// intercept decides on each request of the browser.
func (b *Browser) intercept(event any) {
	if e, ok := event.(*fetch.EventRequestPaused); ok {
		go func() {
			if method, params := b.decide(e); method != "" {
				params["requestId"] = e.RequestID
				_ = b.call(method, params) // the page may have given the request up
			}
		}()
	}
}

// tabOf returns the tab that has a frame. For a frame of none, it returns one whose log nobody reads.
func (b *Browser) tabOf(frame string) *Tab {
	// A new frame may ask for its page before its tab has heard of it.
	for range 20 {
		if t, ok := b.tabs.Load(frame); ok {
			return t.(*Tab)
		}
		time.Sleep(5 * time.Millisecond)
	}
	return &Tab{log: newLog()}
}

// decide returns the command that answers a request. One that a script makes and that may not
// be sent is never answered, so the page sees no failure that it could report.
func (b *Browser) decide(e *fetch.EventRequestPaused) (command string, params object) {
	u, err := url.Parse(e.Request.URL)
	if err != nil {
		u = &url.URL{}
	}
	var body []byte
	for _, entry := range e.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
	}
	rules, t, kind := b.rules.Load(), b.tabOf(string(e.FrameID)), string(e.ResourceType)
	action, method := t.action.Load(), effectiveMethod(e.Request.Method, u, body)
	main, scripted := kind == "Document" && string(e.FrameID) == t.log.frame, kind == "XHR" || kind == "Fetch"

	why := rules.Objection(method, u, kind)
	switch {
	case rules.Own(u):
		if action != nil && action.login && why == Changes {
			why = ""
		}
	case rules.Account.leaksIn(fmt.Sprint(e.Request.URL, e.Request.Headers, string(body))):
		why = reveals
	case why == "" && action != nil && action.Apart && !slices.Contains([]string{"Script", "Stylesheet", "Font"}, kind):
		why = Leaves
	}
	if careful := rules.Careful().Objection(method, u, kind); why == "" && careful != "" && action != nil &&
		(scripted || kind == "Document") {
		if t.log.write(e, action.Hold, careful == Harms || method == http.MethodDelete) {
			return "Fetch.failRequest", object{"errorReason": "Aborted"}
		}
	} else if why == "" && main && action != nil && action.Hold {
		t.action.CompareAndSwap(action, nil) // what the next page sends as it loads is not the control's doing
	}
	if why == "" {
		if params = (object{}); rules.Own(u) && len(rules.Headers) > 0 {
			params["headers"] = rules.headers(e.Request.Headers)
		}
		return "Fetch.continueRequest", params
	}
	t.log.block(Blocked{Method: e.Request.Method, URL: e.Request.URL, Reason: why,
		Needed: kind == "Script" || main || scripted && rules.Local(u)})
	switch {
	case kind == "Document":
		return "Fetch.fulfillRequest", object{"responseCode": http.StatusNoContent} // the page stays
	case scripted:
		return "", nil
	}
	return "Fetch.failRequest", object{"errorReason": "BlockedByClient"}
}
