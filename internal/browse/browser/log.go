package browser

import (
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
)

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
}

// A Frame is a call in a stack. Line and Column count from 1, Column in UTF-16 units.
type Frame struct {
	URL, Function string
	Line, Column  int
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
	refused  map[string]bool                // the addresses that have been blocked
	endless  map[string]bool                // those that are not waited for
	sound    map[string]bool                // the images whose last response was no error
	loading  bool
	events   int
	thrown   map[int64]int // the places of rejections in Symptoms, by their ids
}

func newLog() *log {
	return &log{
		requests: map[network.RequestID]*Symptom{}, refused: map[string]bool{}, endless: map[string]bool{},
		sound: map[string]bool{}, thrown: map[int64]int{},
	}
}

func (l *log) block(b Blocked) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Blocked, l.refused[b.Method+b.URL], l.Effect = append(l.Blocked, b), true, true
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

// onEvent runs in the loop that reads the tab's messages, so it may not wait for a command.
func (t *Tab) onEvent(event any) {
	l := t.log
	l.mu.Lock()
	defer l.mu.Unlock()
	switch e := event.(type) {
	case *page.EventJavascriptDialogOpening:
		accept := e.Type == "alert" || e.Type == "beforeunload"
		if l.Effect = true; !accept {
			l.Blocked = append(l.Blocked, Blocked{Reason: "the page asks to confirm, and darn declines"})
		}
		go func() { _ = t.call("Page.handleJavaScriptDialog", object{"accept": accept}, nil) }() // it may have closed
	case *page.EventFileChooserOpened, *page.EventNavigatedWithinDocument, *page.EventFrameRequestedNavigation:
		l.Effect = true
	case *page.EventFrameStartedLoading:
		l.loading = l.loading || string(e.FrameID) == l.frame
	case *page.EventFrameStoppedLoading:
		l.loading = l.loading && string(e.FrameID) != l.frame
	case *page.EventFrameNavigated:
		if string(e.Frame.ID) == l.frame {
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
		if e.Type == "error" {
			l.add(logged(e))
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
		// What the browser asks for by itself, such as a favicon, is of the type Other.
		if l.Effect = true; strings.HasPrefix(e.Request.URL, "http") &&
			!slices.Contains([]string{"Other", "Ping", "Prefetch", "Preflight", "CSPViolationReport"}, string(e.Type)) {
			r := &Symptom{
				URL: e.Request.URL, Method: e.Request.Method, Kind: string(e.Type),
				Main: e.Type == "Document" && string(e.FrameID) == l.frame, Stack: frames(e.Initiator.Stack),
			}
			l.requests[e.RequestID] = r
		}
	case *network.EventResponseReceived:
		r := l.requests[e.RequestID]
		if r == nil {
			break
		}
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
		delete(l.requests, e.RequestID)
	default:
		return false
	}
	return true
}
