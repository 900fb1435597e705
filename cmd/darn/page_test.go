package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/darn/darn/internal/testkit"
)

// A tab has the page open in Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func (s *site) open(t *testing.T) tab {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]), chromedp.ExecPath("chromium"),
		chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))
	ctx, stop := chromedp.NewExecAllocator(t.Context(), options...)
	ctx, leave := chromedp.NewContext(ctx)
	t.Cleanup(func() { leave(); stop() })
	p := tab{t, ctx}
	p.do(chromedp.Navigate(s.url()))
	p.is(`window.faults = []; for (const kind of ["error", "unhandledrejection", "securitypolicyviolation"]) addEventListener(kind, (e) => faults.push(kind + e.message)); true`)
	return p
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// is waits until a script gives true.
func (p tab) is(script string) {
	p.t.Helper()
	testkit.Await(p.t, script, func() bool {
		holds, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool](script))
		return holds && err == nil
	})
}

func (p tab) shows(selector, text string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.textContent.includes(%q))`, selector, text))
}

func (p tab) keys(keys string) { p.t.Helper(); p.do(chromedp.KeyEvent(keys)) }

// press uses a button or a link, by keyboard.
func (p tab) press(label string) {
	p.t.Helper()
	p.is(fmt.Sprintf(`[...document.querySelectorAll("button, a")].findLast((e) => e.textContent === %q).focus(); true`, label))
	p.keys(kb.Enter)
}

// look checks a view on a phone in the dark, and on a desk in the light. With DARN_TEST_PICTURES, it saves both in that folder.
func (p tab) look(name string) {
	p.t.Helper()
	for _, screen := range []struct {
		scheme, ground string
		width          int64
	}{{"dark", "rgb(17, 19, 24)", 360}, {"light", "rgb(247, 248, 250)", 1000}} {
		p.do(chromedp.EmulateViewport(screen.width, 700), chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
			return target.Call(ctx, "Emulation.setEmulatedMedia",
				object{"features": []object{{"name": "prefers-color-scheme", "value": screen.scheme}}}, nil)
		}))
		p.is(fmt.Sprintf(`getComputedStyle(document.body).backgroundColor === %q && document.documentElement.scrollWidth <= %d && faults.length === 0`,
			screen.ground, screen.width))
		if dir := os.Getenv("DARN_TEST_PICTURES"); dir != "" {
			picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
			if err != nil {
				p.t.Fatal(err)
			}
			testkit.Write(p.t, dir, map[string]string{name + "-" + screen.scheme + ".png": string(picture)})
		}
	}
}

func TestThePageIsUsedByKeyboard(t *testing.T) {
	t.Parallel()
	s := newSite(t).serve()
	r, p, b := furnish(s), s.open(t), newBarrier(t)
	p.shows("h1", "Sign in")
	p.keys("wrong" + kb.Enter)
	p.shows(".note", "does not know that token")
	p.look("sign-in")
	p.keys(s.tokens[owner] + kb.Enter)
	p.shows("#user", owner)

	p.keys("2")
	p.shows(".row", "pending")
	p.look("reviews")
	p.keys("j" + kb.Enter)
	p.shows(".removed mark", "prcie")
	p.shows(".proof", "fails without the patch")
	p.look("review")
	p.press("Approve")
	if p.shows(".note", "Written: cart.js"); testkit.Read(t, r.dir, "cart.js") != soundCart {
		t.Error("the patch is not written")
	}
	p.press("Reject")
	if p.shows("h1", "rejected"); testkit.Read(t, r.dir, "cart.js") != brokenCart {
		t.Error("the patch is not taken back")
	}
	p.keys("u")
	p.shows(".empty", "Nothing waits")

	// The rejected patch would now be a guess, which may not reach the barrier. So the slip is another.
	testkit.Write(t, r.dir, map[string]string{"cart.js": strings.Replace(brokenCart, "prcie", "pirce", 1)})
	// This command is held up only once a patch makes the test pass.
	p.keys("1")
	p.shows(".row", "repaired")
	s.submit("POST /api/runs", object{"app_name": "shop", "command": testCart + " && " + b.line})
	p.shows(".row", "running")
	p.look("runs")
	p.keys("jjk" + kb.Enter)
	b.await(t)
	p.shows(".states [aria-current]", "PATCH")
	p.look("run-live")
	p.do(chromedp.SendKeys(chromedp.CSS("input"), "no"))
	b.open()
	p.shows(".states [aria-current]", "DONE")
	p.shows(".attempts", "pirce should be price")
	p.shows(".attempts", "Witness: pirce is no word")
	p.is(`document.activeElement.value === "no"`)
	p.keys(kb.Enter)
	p.shows(".note", "Nothing was changed")
	p.keys(", wrong file! It is in server.js" + kb.Enter)
	p.shows(".note", "Reverted cart.js")
	p.press("Resume")
	p.shows(".states [aria-current]", "ESCALATE")
	p.look("run-failed")

	testkit.Write(t, r.dir, map[string]string{
		"public/index.html": strings.Replace(shopPage, "tae", "tea", 1) + ` <a href="/about.html">About us</a>`,
	})
	p.keys("3")
	p.shows(".row", "1 major")
	p.look("walks")
	p.press("Walk it")
	p.shows(".finding h3", "<img src=x onerror=alert(1)>")
	p.shows(".finding ol", "follow Your basket")
	p.is(`document.querySelector(".finding img").naturalWidth > 0`)
	p.look("walk")
	p.press("Compare")
	for _, kind := range []string{"1 new", "1 persisted", "1 resolved"} {
		p.shows(".badge", kind)
	}
	p.look("walk-diff")

	p.keys("1")
	p.shows("h1", "Runs")
	s.darn("", "token", "revoke", s.tokens[owner])
	p.shows("h1", "Sign in")
	p.keys(s.tokens[other] + kb.Enter)
	p.shows(".empty", "No run yet")
	p.press("Sign out")
	p.is(`localStorage.length === 0 && faults.length === 0`)
}

func TestAWalkFindsNothingWrongWithThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t).serve()
	furnish(s)
	s.do("POST /api/walks", object{"app_name": "shop"})
	walk := newSite(t).darn(t.TempDir(), "walk", s.url(), "--json", "--header", "Authorization: Bearer "+s.tokens[owner]).
		has(t, "findings", "[]", "unvisited", "[]")
	for _, view := range []string{"Runs", "Reviews", testCart, "Walks", "Walk of shop", "Between two walks"} {
		if !strings.Contains(walk.text("map"), view+" · darn") {
			t.Errorf("it has not seen %q: %s", view, walk.text("map"))
		}
	}
}
