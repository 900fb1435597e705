package browser

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/darn/darn/internal/base/regexp"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

// PromptAnswer is what darn types into a prompt that it accepts.
const PromptAnswer = "Test"

// maxSymptoms is how many are kept of one action, and maxMessage how many bytes of each.
const maxSymptoms, maxMessage = 200, 1000

// A Symptom is something that went wrong in the page: a request if it has a URL, or else an error.
type Symptom struct {
	Message string
	Stack   []Frame
	// Uncaught is false for an error that was only logged.
	Uncaught bool

	URL, Method string
	// Kind is the type of resource, as the DevTools protocol names it. Main is true for the page itself.
	Kind string
	Main bool
	// Status is 0 if no response came, and below 400 for a file that cannot be used.
	Status   int
	Selector string
	// JSON is true if the response is.
	JSON bool
}

// CarriesData reports whether it is the request for a page, or one that a script makes, and not that for a file.
func (s Symptom) CarriesData() bool {
	return s.Kind == "Document" || s.Kind == "XHR" || s.Kind == "Fetch"
}

// A Frame is a call in a stack. Line and Column count from 1, Column in UTF-16 units.
type Frame struct {
	URL, Function string
	Line, Column  int
	// Code is its line, if that is in the page itself, which may be another each time that it is asked for.
	Code string
}

// A Blocked is a request that was not sent, or a question of the page that was denied.
type Blocked struct {
	Method, URL, Reason string
	// Needed is true if the page may not work without it.
	Needed bool
}

// A log gathers the events of the tab since it was last taken.
type log struct {
	frame string // the id of the main one

	mu sync.Mutex
	Outcome
	requests map[network.RequestID]*Symptom // those under way
	writes   map[network.RequestID]*Write   // those that have no response yet
	refused  map[string]bool                // the addresses that have been blocked
	endless  map[string]bool                // those that are not waited for
	sound    map[string]bool                // the images whose last response was no error
	// asked counts the requests for each address since the log was taken, and news is when a first one last began or ended.
	asked   map[string]int
	news    time.Time
	loading bool
	// page is the request that has brought the page, and address its address.
	page    network.RequestID
	address string
	events  int
	thrown  map[int64]int // the places of rejections in Symptoms, by their ids
}

func newLog() *log {
	return &log{
		requests: map[network.RequestID]*Symptom{}, refused: map[string]bool{}, endless: map[string]bool{},
		sound: map[string]bool{}, thrown: map[int64]int{}, writes: map[network.RequestID]*Write{}, asked: map[string]int{},
	}
}

func (l *log) block(b Blocked) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Blocked, l.refused[b.Method+b.URL], l.Effect = append(l.Blocked, b), true, true
}

// write notes a request that may change data, and reports whether it is held.
func (l *log) write(e *fetch.EventRequestPaused, hold, grave bool) (held bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.Held, l.Grave = l.Held || hold, l.Grave || grave; !hold {
		w := &Write{Method: e.Request.Method, Page: e.ResourceType == "Document"}
		l.Writes, l.writes[e.NetworkID] = append(l.Writes, w), w
	}
	return hold
}

// answered notes the status of a request's first response, if it is a write.
func (l *log) answered(id network.RequestID, response *network.Response) {
	if w := l.writes[id]; w != nil && response != nil {
		w.Status = int(response.Status)
		delete(l.writes, id)
	}
}

func (l *log) add(s Symptom) {
	if s.Message = strings.ToValidUTF8(s.Message[:min(len(s.Message), maxMessage)], ""); len(l.Symptoms) < maxSymptoms {
		l.Symptoms = append(l.Symptoms, s)
	}
}

func (l *log) arrived(image string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.sound[image]
}

// take returns what has happened, and begins anew.
func (l *log) take() Outcome {
	l.mu.Lock()
	defer l.mu.Unlock()
	o := l.Outcome
	l.Outcome, l.thrown = Outcome{}, map[int64]int{}
	clear(l.writes)
	clear(l.asked)
	o.Symptoms = slices.DeleteFunc(o.Symptoms, func(s Symptom) bool { return s.Message == "" || l.refused[s.Method+s.URL] })
	return o
}

// busy reports whether a page or a request is under way, and counts the events so far. With giveUp, those are never waited for again.
func (l *log) busy(giveUp bool) (busy bool, events int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		address, _, _ := strings.Cut(r.URL, "?")
		if !l.refused[r.Method+r.URL] && !l.endless[address] {
			busy, l.endless[address] = true, giveUp
		}
	}
	return busy || l.loading, l.events
}

// lastNews returns when the page last got on, as a slow one does and one that only polls does not. That is now
// while the page or a script of its own is still to come, as from a server that must build them first.
func (l *log) lastNews(rules *Rules) time.Time {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		address, _, _ := strings.Cut(r.URL, "?")
		own := strings.HasPrefix(address, rules.Origin.Scheme+"://"+rules.Origin.Host+"/")
		if (r.Main || r.Kind == "Script") && r.Status == 0 && own && !l.refused[r.Method+r.URL] && !l.endless[address] {
			l.news = time.Now()
		}
	}
	return l.news
}

// progress notes that a request has begun, or with 0 that it has ended.
func (l *log) progress(r *Symptom, begun int) {
	if r != nil {
		address, _, _ := strings.Cut(r.URL, "?")
		if l.asked[address] += begun; l.asked[address] == 1 && !l.endless[address] {
			l.news = time.Now()
		}
	}
}

// unrouted matches the warnings of React Router and Vue Router about an address for which they have no page.
var unrouted = regexp.MustCompile(`No (?:routes matched location|match found for location with path) "(.*?)"`)

// onEvent runs in the loop that reads the tab's messages, so it may not wait for a command.
func (t *Tab) onEvent(event any) {
	l := t.log
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case *page.EventJavascriptDialogOpening:
		asks := e.Type == "confirm" || e.Type == "prompt"
		answer := object{"accept": !asks || t.rules().Disposable, "promptText": PromptAnswer}
		if l.Effect, l.Alerted, l.Grave = true, true, l.Grave || e.Type == "confirm"; answer["accept"] == false {
			l.Blocked = append(l.Blocked, Blocked{Reason: Declined})
		}
		go func() { _ = t.call("Page.handleJavaScriptDialog", answer, nil) }() // it may have closed
	case *page.EventFrameAttached:
		t.browser.tabs.Store(string(e.FrameID), t)
	case *page.EventFileChooserOpened, *page.EventNavigatedWithinDocument, *page.EventFrameRequestedNavigation:
		l.Effect = true
	case *page.EventFrameStartedLoading:
		l.loading = l.loading || string(e.FrameID) == l.frame
	case *page.EventFrameStoppedLoading:
		l.loading = l.loading && string(e.FrameID) != l.frame
	case *page.EventFrameNavigated:
		if string(e.Frame.ID) == l.frame {
			l.page, l.address = network.RequestID(e.Frame.LoaderID), e.Frame.URL
			l.left()
		}
	case *runtime.EventExceptionThrown:
		l.thrown[e.ExceptionDetails.ExceptionID] = len(l.Symptoms)
		l.add(uncaught(e.ExceptionDetails))
	case *runtime.EventExceptionRevoked:
		if at, ok := l.thrown[e.ExceptionID]; ok && at < len(l.Symptoms) {
			l.Symptoms[at].Message = ""
		}
	case *runtime.EventConsoleAPICalled:
		switch e.Type {
		case "error":
			l.add(logged(e))
		case "warning":
			if m := unrouted.FindStringSubmatch(logged(e).Message); m != nil && len(l.Unrouted) < maxSymptoms {
				l.Unrouted = append(l.Unrouted, m[1])
			}
		}
	default:
		if !l.onNetworkEvent(event) {
			return
		}
	}
	l.events++
}

// left forgets the requests of the page that has gone, and the errors with which it gave them up.
func (l *log) left() {
	l.Loaded = true
	for id, r := range l.requests {
		if !r.Main {
			delete(l.requests, id)
		}
	}
	for i, s := range l.Symptoms {
		if s.URL == "" && strings.Contains(s.Message, "Failed to fetch") {
			l.Symptoms[i].Message = ""
		}
	}
}

func (l *log) onNetworkEvent(event any) bool {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		l.answered(e.RequestID, e.RedirectResponse)
		l.Fetched = l.Fetched || e.Type == "XHR" || e.Type == "Fetch"
		// What the browser asks for by itself, such as a favicon, is of the type Other.
		if l.Effect = true; strings.HasPrefix(e.Request.URL, "http") &&
			!slices.Contains([]string{"Other", "Ping", "Prefetch", "Preflight", "CSPViolationReport"}, string(e.Type)) {
			r := &Symptom{
				URL: e.Request.URL, Method: e.Request.Method, Kind: string(e.Type),
				Main: e.Type == "Document" && string(e.FrameID) == l.frame, Stack: frames(e.Initiator.Stack),
			}
			l.requests[e.RequestID] = r
			l.progress(r, 1)
		}
	case *network.EventResponseReceived:
		l.answered(e.RequestID, e.Response)
		r := l.requests[e.RequestID]
		if r == nil {
			break
		}
		l.Unauthorized = l.Unauthorized || e.Response.Status == 401
		r.JSON = strings.HasSuffix(e.Response.MimeType, "json")
		isPage := e.Response.MimeType == "text/html" && e.Response.Status < 300 &&
			slices.Contains([]string{"Script", "Stylesheet", "Font", "Image"}, r.Kind)
		if r.Status = int(e.Response.Status); r.Status >= 400 {
			r.Message = "answers with an error"
		} else if isPage {
			r.Message = "is answered with a page of HTML"
		}
		if l.sound[r.URL] = r.Message == "" && r.Kind == "Image"; r.Message != "" {
			l.add(*r)
		}
		// A stream may never end, and a body that no one reads does not.
		if r.Message != "" && !r.Main || r.Kind == "Media" || r.Kind == "EventSource" ||
			e.Response.MimeType == "text/event-stream" || r.Status == 204 {
			delete(l.requests, e.RequestID)
		}
	case *network.EventLoadingFailed:
		if r := l.requests[e.RequestID]; r != nil && !e.Canceled && r.Message == "" && r.Status == 0 {
			if r.Message = e.ErrorText; e.CorsErrorStatus != nil {
				r.Message = "CORS: " + string(e.CorsErrorStatus.CorsError)
			}
			l.add(*r)
		}
		delete(l.requests, e.RequestID)
	case *network.EventLoadingFinished:
		l.progress(l.requests[e.RequestID], 0)
		delete(l.requests, e.RequestID)
	default:
		return false
	}
	return true
}
