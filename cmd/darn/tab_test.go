package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/darn/darn/internal/testkit"
)

// A tab has the page open in Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
	axe string // the source of axe-core
}

// helpers runs before each document's own scripts.
const helpers = `window.faults = [];
for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, (e) => faults.push(kind + (e.message ?? e.reason)));
window.all = (selector, text = "") => [...document.querySelectorAll(selector)].filter((e) => e.textContent.includes(text));
window.control = (label, within = "body") => all(within + " :is(button, a, summary)")
  .findLast((e) => e.textContent === label && !e.closest(".controls")?.textContent.includes("Working…"));`

func (s *site) open(t *testing.T) tab {
	testkit.Need(t, "chromium")
	modules := t.TempDir()
	testkit.NodeModules(t, modules, "axe-core@4")
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath("chromium"),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.WSURLReadTimeout(2*time.Minute))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	ctx, leave := chromedp.NewContext(ctx)
	t.Cleanup(func() { leave(); stop() })
	p := tab{t, ctx, testkit.Read(t, modules, "node_modules/axe-core/axe.min.js")}
	p.call("Page.addScriptToEvaluateOnNewDocument", object{"source": helpers})
	p.do(chromedp.Navigate(s.url()))
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func (p tab) call(method string, args object) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error { return target.Call(ctx, method, args, nil) }))
}

// text returns what a script gives, or promises.
func (p tab) text(script string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatal(err)
	}
	return text
}

// is waits until a script gives true.
func (p tab) is(format string, args ...any) {
	p.t.Helper()
	script := fmt.Sprintf(format, args...)
	for deadline := time.Now().Add(4 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		if holds, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](script)); holds && err == nil {
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("it is still not so that %s: %v\n%s", script, err, p.text(`[location, faults, document.body.innerText].join("\n")`))
		}
	}
}

func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.is(`all(%q, %q).length > 0`, selector, text)
}
func (p tab) lacks(selector, text string) {
	p.t.Helper()
	p.is(`all(%q, %q).length === 0`, selector, text)
}
func (p tab) counts(selector string, n int) { p.t.Helper(); p.is(`all(%q).length === %d`, selector, n) }
func (p tab) keys(keys string)              { p.t.Helper(); p.do(chromedp.KeyEvent(keys)) }

// visit goes to a view. Nothing of the last one is left to be taken for it.
func (p tab) visit(address string) {
	p.t.Helper()
	p.is(`location.hash = %q; all("main")[0].replaceChildren(); true`, address)
	p.shows("h1", "")
}

func (p tab) reload() {
	p.t.Helper()
	p.is(`faults.length === 0`)
	p.do(chromedp.Reload())
}

func (p tab) signIn(token string) {
	p.t.Helper()
	p.enter("[name=secret]", token+kb.Enter)
}

// press uses a button or a link by keyboard: the last with a label.
func (p tab) press(label string) { p.t.Helper(); p.pressIn("body", label) }

func (p tab) pressIn(within, label string) {
	p.t.Helper()
	p.is(`control(%q, %q).focus(); true`, label, within)
	p.keys(kb.Enter)
}

// enter types over what a field has.
func (p tab) enter(selector, text string) {
	p.t.Helper()
	p.is(`all(%q)[0].focus(); all(%[1]q)[0].select(); all(".outcome", "Working…").length === 0`, selector)
	p.keys(text)
}

func (p tab) choose(name, value string) {
	p.t.Helper()
	p.is(`{ const e = all("select[name=%s]")[0]; e.value = %q; e.dispatchEvent(new Event("input", {bubbles: true})); e.value === %[2]q }`, name, value)
}

// middleOf returns where a control is on the screen.
func (p tab) middleOf(label string) (x, y float64) {
	p.t.Helper()
	p.is(`control(%q).scrollIntoView({block: "nearest"}); true`, label)
	at := p.text(fmt.Sprintf(`{ const r = control(%q).getBoundingClientRect(); r.x + r.width / 2 + " " + (r.y + r.height / 2) }`, label))
	if _, err := fmt.Sscan(at, &x, &y); err != nil {
		p.t.Fatal(err)
	}
	return x, y
}

// audit gives what axe-core finds against WCAG 2.2 AA, and each code of the API's that stands in the page's own words.
const audit = `axe.run({exclude: "iframe"}, {runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], resultTypes: ["violations"]}).then((result) => {
  const copy = document.body.cloneNode(true);
  copy.querySelectorAll("code, pre, .diff, noscript").forEach((e) => e.remove());
  const raw = copy.textContent.match(/noop|ESCALATE|REPRO|(http|console)_error|dead_button|\b(no|not|max|wont|walk|held|run)_[a-z]|\b1 (state|finding|bug|run)s\b|""|undefined|NaN|\[object/g);
  return [...result.violations.flatMap((v) => v.nodes.map((n) => v.id + ": " + n.html + n.failureSummary)), ...raw ?? [], ...faults].join("\n");
})`

// look checks a view on a phone in the dark, and on a desk in the light. With DARN_TEST_PICTURES, it saves both in that folder.
func (p tab) look(name string) {
	p.t.Helper()
	if p.text(`typeof axe`) == "undefined" {
		p.text(p.axe + `;""`)
	}
	for _, screen := range []struct {
		scheme, ground string
		width          int64
	}{{"dark", "rgb(17, 19, 24)", 360}, {"light", "rgb(247, 248, 250)", 1000}} {
		p.do(chromedp.EmulateViewport(screen.width, 700))
		p.call("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": screen.scheme}}})
		p.is(`getComputedStyle(document.body).backgroundColor === %q && document.documentElement.scrollWidth <= %d`, screen.ground, screen.width)
		if found := p.text(audit); found != "" {
			p.t.Errorf("%s, %s:\n%s", name, screen.scheme, found)
		}
		if dir := os.Getenv("DARN_TEST_PICTURES"); dir != "" {
			picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
			if err != nil {
				p.t.Fatal(err)
			}
			testkit.Write(p.t, dir, map[string]string{name + "-" + screen.scheme + ".png": string(picture)})
		}
	}
}
