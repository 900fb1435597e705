// Package browser drives the tabs of a Chromium with a new profile, keeps them from doing harm, and tells what went wrong in them.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/chromedp/chromedp"
)

// ErrMissing means that no Chromium was found.
var ErrMissing = errors.New("no Chromium was found")

// Find returns the path of the program that is named, or else of a Chromium on PATH.
func Find(named string) (string, error) {
	// On Ubuntu 24.04, only Chrome has the AppArmor profile that its own sandbox needs.
	names := []string{
		"google-chrome", "google-chrome-stable", "chromium", "chromium-browser",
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

// A Browser is a running Chromium. Its tabs share no cookies and no storage.
type Browser struct {
	ctx   context.Context
	close func()
	rules atomic.Pointer[Rules]
	// firstTaken is true once the tab with which Chromium starts is in use.
	firstTaken atomic.Bool
	tabs       sync.Map // by the ids of their frames
}

// The size of the window.
const width, height = 1200, 750

// object holds the parameters of a command of the DevTools protocol.
type object = map[string]any

// Open starts the program. The caller must close the browser.
func Open(ctx context.Context, program string, rules Rules) (*Browser, error) {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath(program),
		chromedp.WindowSize(width, height), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("block-new-web-contents", true), chromedp.Flag("mute-audio", true),
		// A page that is kept, or loaded ahead, would go unseen. A new frame for each page, timers that wait for a
		// paint, a process in reserve and the window's own toolbar only take time.
		chromedp.Flag("kiosk", true), chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
		chromedp.Flag("disable-features", "Translate,BackForwardCache,Prerender2,"+
			"RenderDocument,ProactivelySwapBrowsingInstance,PaintHolding,"+
			"SpareRendererForSitePerProcess,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI,"+
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,"+
			"AutofillServerCommunication,OptimizationHints,DeferRendererTasksAfterInput"))
	ctx, stop := chromedp.NewExecAllocator(ctx, options...)
	quiet := func(string, ...any) {}
	ctx, leave := chromedp.NewContext(ctx, chromedp.WithErrorf(quiet), chromedp.WithLogf(quiet))
	b := &Browser{ctx: ctx, close: func() { leave(); stop() }}
	b.rules.Store(&rules)
	err := chromedp.Do(ctx)
	if err == nil {
		// The browser as a whole is guarded, so that workers and beacons are too.
		err = errors.Join(chromedp.ListenBrowser(ctx, b.intercept), b.call("Fetch.enable", object{}))
	}
	if err != nil {
		b.Close()
		return nil, fmt.Errorf("starting %s: %w", program, err)
	}
	return b, nil
}

// Close ends the browser, and removes its profile.
func (b *Browser) Close() { b.close() }

// Move tells the browser that the app is now at another origin.
func (b *Browser) Move(origin *url.URL) {
	rules := *b.rules.Load()
	rules.Origin = origin
	b.rules.Store(&rules)
}

func (b *Browser) call(method string, params object) error {
	return chromedp.FromContext(b.ctx).Browser.Call(b.ctx, method, params, nil)
}
