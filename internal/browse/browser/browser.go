// Package browser drives one tab of a Chromium with a new profile, keeps it from doing harm, and tells what went wrong in it.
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
	"os/exec"
	"slices"
	"time"

	"github.com/chromedp/chromedp"
)

var (
	//go:embed watch.js
	watchScript string
	//go:embed page.js
	pageScript string
)

// ErrMissing means that no Chromium was found.
var ErrMissing = errors.New("no Chromium was found")

// Find returns the path of the program that is named, or else of a Chromium on PATH.
func Find(named string) (string, error) {
	names := []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	if named != "" {
		names = []string{named}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrMissing
}

// A Tab is the browser's only one.
type Tab struct {
	ctx   context.Context
	close func()
	rules Rules
	log   *log
}

// The size of the window.
const width, height = 1200, 750

// object holds the parameters of a command of the DevTools protocol.
type object = map[string]any

// Open starts the program. The caller must close the tab.
func Open(ctx context.Context, program string, rules Rules) (*Tab, error) {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(program),
		chromedp.WindowSize(width, height), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("block-new-web-contents", true), chromedp.Flag("mute-audio", true),
		// A page that is kept, or loaded ahead, would go unseen. A new frame for each page, or timers that wait for a
		// paint, only take time.
		chromedp.Flag("disable-features", "Translate,BackForwardCache,Prerender2,"+
			"RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,"+
			"AutofillServerCommunication,OptimizationHints,DeferRendererTasksAfterInput"))
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	quiet := func(string, ...any) {}
	ctx, leave := chromedp.NewContext(ctx, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	t := &Tab{ctx: ctx, close: func() { leave(); stop() }, rules: rules, log: newLog()}
	if err := t.setUp(); err != nil {
		t.Close()
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	return t, nil
}

func (t *Tab) setUp() error {
	if err := chromedp.Do(t.ctx); err != nil {
		return err
	}
	t.log.frame = string(chromedp.FromContext(t.ctx).Target.TargetID)
	browser := chromedp.FromContext(t.ctx).Browser
	source := fmt.Sprintf("(() => { %s\nwatch(%t);\n%s\nObject.defineProperty(window, 'darnPage', { value: "+
		"pageOf(window.darnWatch) }); })();\n%s",
		watchScript, t.rules.Writes, pageScript, t.rules.Login.script(t.rules.Origin))
	return errors.Join(
		chromedp.Listen(t.ctx, t.onEvent), chromedp.ListenBrowser(t.ctx, t.intercept),
		// The browser as a whole is guarded, so that workers and beacons are too.
		browser.Call(t.ctx, "Fetch.enable", object{}, nil),
		browser.Call(t.ctx, "Browser.setDownloadBehavior", object{"behavior": "deny"}, nil),
		t.call("CSS.disable", object{}, nil), t.call("DOM.disable", object{}, nil), t.call("Log.disable", object{}, nil),
		t.call("Network.setBypassServiceWorker", object{"bypass": true}, nil),
		t.call("Page.setInterceptFileChooserDialog", object{"enabled": true}, nil),
		t.call("Emulation.setFocusEmulationEnabled", object{"enabled": true}, nil),
		t.call("Page.addScriptToEvaluateOnNewDocument", object{"source": source}, nil),
	)
}

// Close ends the browser, and removes its profile.
func (t *Tab) Close() { t.close() }

// callTimeout is how long the page may take to answer.
const callTimeout = 20 * time.Second

// ErrUnresponsive means that the page does not answer.
var ErrUnresponsive = errors.New("the page does not answer")

func (t *Tab) call(method string, params object, result any) error {
	ctx, cancel := context.WithTimeout(t.ctx, callTimeout)
	defer cancel()
	err := chromedp.FromContext(t.ctx).Target.Call(ctx, method, params, result)
	if ctx.Err() != nil {
		return cmp.Or(t.ctx.Err(), ErrUnresponsive)
	}
	return err
}

// evaluate returns the text that an expression comes to in the page.
func (t *Tab) evaluate(expression string) (string, error) {
	var reply struct {
		Result struct {
			Value string `json:"value"`
		} `json:"result"`
		Exception *struct{} `json:"exceptionDetails"`
	}
	err := t.call("Runtime.evaluate", object{"expression": expression, "awaitPromise": true, "silent": true}, &reply)
	if err == nil && reply.Exception != nil {
		err = errors.New("the page cannot be asked")
	}
	return reply.Result.Value, err
}

// ask calls a function of page.js.
func (t *Tab) ask(result any, function string, args ...any) error {
	list, _ := json.Marshal(append([]any{}, args...)) // they are plain values
	text, err := t.evaluate(fmt.Sprintf("(async () => JSON.stringify(await darnPage.%s(...%s) ?? null))()", function, list))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

// Screenshot returns the window as a JPEG, with an element outlined if it is named.
func (t *Tab) Screenshot(selector string) []byte {
	if selector != "" {
		t.Has(selector)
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
	if err != nil || !t.rules.Own(u) || t.rules.Objection(http.MethodGet, u, "Script") != "" {
		return nil
	}
	quoted, _ := json.Marshal(address)
	// Without the file, a stack stays as it is.
	text, _ := t.evaluate(fmt.Sprintf("fetch(%s).then((r) => r.text()).then((text) => text.length > %d ? '' : text)", quoted, maxFile))
	return []byte(text)
}

// maxFile is the length of the longest script or source map that is read.
const maxFile = 32 << 20
