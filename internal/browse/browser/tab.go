package browser

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	//go:embed watch.js
	watchScript string
	//go:embed dom.js
	domScript string
	//go:embed forms.js
	formsScript string
	//go:embed looks.js
	looksScript string
	//go:embed page.js
	pageScript string
)

// A Tab is for one goroutine at a time.
type Tab struct {
	browser *Browser
	ctx     context.Context
	close   func()
	log     *log
	// action is what is being done, or nil.
	action atomic.Pointer[Action]
	// restore is the id of the script that fills the next page's storage, or "".
	restore string
	// counting is true if the tab counts which of a page's code runs.
	counting bool
}

// NewTab opens a tab.
func (b *Browser) NewTab() (*Tab, error) {
	t := &Tab{browser: b, ctx: b.ctx, log: newLog()}
	if b.firstTaken.Swap(true) {
		t.ctx, t.close = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext())
	} else {
		t.close = func() { _ = b.call("Target.closeTarget", object{"targetId": t.log.frame}) } // it may have crashed
	}
	if err := chromedp.Do(t.ctx); err != nil {
		return nil, err
	}
	own, downloads := chromedp.FromContext(t.ctx), object{"behavior": "deny"}
	if own.BrowserContextID != "" {
		downloads["browserContextId"] = own.BrowserContextID
	}
	t.log.frame = string(own.Target.TargetID)
	b.tabs.Store(t.log.frame, t)
	source := fmt.Sprintf("(() => { %s\nwatch(%t);\n%s })();", watchScript, t.rules().Writes || t.rules().Disposable,
		domScript+formsScript+looksScript+pageScript)
	return t, errors.Join(
		chromedp.Listen(t.ctx, t.onEvent), b.call("Browser.setDownloadBehavior", downloads),
		t.call("CSS.disable", object{}, nil), t.call("DOM.disable", object{}, nil), t.call("Log.disable", object{}, nil),
		// Windows may differ in size, and a page's controls with them.
		t.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false},
			nil),
		t.call("Page.setLifecycleEventsEnabled", object{"enabled": false}, nil),
		t.call("Target.setDiscoverTargets", object{"discover": false}, nil),
		t.call("Network.setBypassServiceWorker", object{"bypass": true}, nil),
		t.call("Page.setInterceptFileChooserDialog", object{"enabled": true}, nil),
		t.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil),
		t.call("Page.addScriptToEvaluateOnNewDocument", object{"source": source}, nil),
	)
}

// Close closes the tab. The browser ends with its last one.
func (t *Tab) Close() { t.close() }

func (t *Tab) rules() *Rules { return t.browser.rules.Load() }

// callTimeout is how long the page may take to answer.
const callTimeout = 20 * time.Second

// ErrUnresponsive means that the page does not answer.
var ErrUnresponsive = errors.New("the page does not answer")

func (t *Tab) call(method string, params object, result any) error {
	limit := callTimeout
	if method == "Page.navigate" { // it waits for the server, which may have to build the page first
		limit += maxLoad
	}
	ctx, cancel := context.WithTimeout(t.ctx, limit)
	defer cancel()
	err := chromedp.FromContext(t.ctx).Target.Call(ctx, method, params, result)
	if ctx.Err() != nil {
		return cmp.Or(t.ctx.Err(), ErrUnresponsive)
	}
	return err
}

// evaluate returns the text that an expression comes to in the page. It is not silent, or what the page's own
// handlers throw meanwhile would go untold.
func (t *Tab) evaluate(expression string) (string, error) {
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *struct{} `json:"exceptionDetails"`
	}
	err := t.call("Runtime.evaluate", object{"expression": expression, "awaitPromise": true}, &reply)
	if err == nil && reply.Exception != nil {
		err = errors.New("the page cannot be asked")
	}
	return reply.Result.Value, err
}

// ask calls a function of page.js.
func (t *Tab) ask(result any, function string, args ...any) error {
	list, _ := json.Marshal(append([]any{}, args...)) // they are plain values
	text, err := t.evaluate(fmt.Sprintf("(async () => JSON.stringify(await darnPage.%s(...%s) ?? null))().catch(() => '')", function, list))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

// Screenshot returns the window as a JPEG, with an element outlined if it is named. The login does not show in it.
func (t *Tab) Screenshot(selector string) []byte {
	if selector != "" {
		t.Has(selector)
	}
	if secrets := t.rules().Account.secrets(); len(secrets) > 0 {
		if err := t.ask(new(bool), "veil", secrets); err != nil && !t.lacksScript() {
			return nil
		}
		defer func() { _ = t.ask(new(bool), "veil", []string{}) }() // the page may be gone
	}
	var shot struct {
		Data []byte `json:"data"`
	}
	// a page that is stuck has none
	_ = t.call("Page.captureScreenshot", object{"format": "jpeg", "quality": 55, "optimizeForSpeed": true}, &shot)
	return shot.Data
}

// Has reports whether the page has an element, and outlines it.
func (t *Tab) Has(selector string) (there bool) {
	return t.ask(&there, "mark", selector) == nil && there
}

// Get returns a file of the app's origin as the browser would be given it, or nil.
func (t *Tab) Get(address string) []byte {
	u, err := url.Parse(address)
	if err != nil || !t.rules().Own(u) || t.rules().Careful().Objection(http.MethodGet, u, "Script") != "" {
		return nil
	}
	quoted, _ := json.Marshal(address)
	// Without the file, a stack stays as it is.
	text, _ := t.evaluate(fmt.Sprintf("fetch(%s).then((r) => r.text()).then((text) => text.length > %d ? '' : text, () => '')", quoted,
		maxFile))
	return []byte(text)
}

// maxFile is the length of the longest script or source map that is read.
const maxFile = 32 << 20
