package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/darn/darn/internal/testkit"
)

// TestThePage has one server, which does one thing at a time, and one tab. Each part has an app of its own.
func TestThePage(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "python3", "git")
	s := newSite(t).serve("--parallel", "1")
	p := s.open(t)
	for _, part := range []struct {
		name string
		test func(*testing.T, *site, tab)
	}{
		{"a mistyped token gets a reason", signingIn},
		{"from a red build to a written patch", repairing},
		{"work is followed, cancelled and taken in turn", queueing},
		{"a review is decided and decided again", deciding},
		{"a correction leads to another patch that works", correcting},
		{"a review with no patch, in a folder that has moved", closing},
		{"advice fits the page, and a miss is closed once it is repaired", advising},
		{"an upgrade", upgrading},
		{"from a finding to the next walk", mendingAFinding},
		{"walks by address", walkingByAddress},
		{"lists are searched, and keep their place", listing},
		{"the server stops and starts", restarting},
	} {
		t.Run(part.name, func(t *testing.T) {
			own, tab := *s, p
			own.t, tab.t = t, t
			tab.is(`localStorage.setItem("darn-token", %q); true`, s.tokens[owner])
			part.test(t, &own, tab)
			tab.is(`faults.length === 0`)
		})
	}
}

func card(app string) string { return fmt.Sprintf("[data-key=%s]", app) }

func wantCart(t *testing.T, dir, want string) {
	t.Helper()
	if got := testkit.Read(t, dir, "cart.js"); got != want {
		t.Fatalf("cart.js is %q", got)
	}
}

// underReview has a repair of an app wait for review, and returns its result.
func underReview(s *site, app, command string) reply {
	s.t.Helper()
	return s.do("POST /api/runs", object{"app_name": app, "command": command, "min_confidence": "certain"})
}

func signingIn(_ *testing.T, s *site, p tab) {
	p.is(`localStorage.clear(); true`)
	p.reload()
	token := s.tokens[owner]
	for mistyped, reason := range map[string]string{
		"Bearer " + token: "begins with darn_", token[:20]: "too short", token[:20] + "é": "This has “é”",
		"darn_" + strings.Repeat("A", 26): "does not know that token",
	} {
		p.signIn(mistyped)
		p.shows(".note", reason)
	}
	p.look("sign-in")
	spare := s.darn("", "token", "create", "--json", other)
	p.signIn(spare.text("token"))
	p.shows(".empty", "You have no app yet")
	s.darn("", "token", "revoke", spare.text("token"))
	p.shows(".note", "no longer knows the token")
	p.signIn(" " + token + " ")
	p.shows("#user", owner)
	p.press("Sign out")
	p.shows("h1", "Sign in")
	p.is(`localStorage.length === 0`)
	p.signIn(token)
	p.shows("h1", "Apps")
}

func repairing(t *testing.T, s *site, p tab) {
	dir, b := s.add(owner, "red", shop()), newBarrier(t)
	p.visit("#/apps")
	p.shows(card("red"), "No run yet")
	p.enter(card("red")+" [name=command]", "curl --version"+kb.Enter)
	p.shows("h1", "could not run")
	p.shows(".cure", "start darn serve with --allow curl")
	p.lacks("button", "Resume")
	p.look("run-refused")
	p.press("Runs")
	p.shows(".row .summary", "is not on the allowlist")

	// This command is held up only once a patch makes the test pass.
	p.visit("#/apps")
	p.enter(card("red")+" [name=command]", testCart+" && "+b.line+kb.Enter)
	b.await(t)
	p.shows(".states [aria-current]", "Patching")
	p.look("run-live")
	p.is(`window.held = all("pre")[0]; held.focus(); true`)
	b.open()
	p.shows("h1", "written")
	p.is(`document.activeElement === held`)
	p.shows(".reasons dd", "prcie is no word")
	p.shows(".facts a", "red")
	p.shows(".facts time", "20")
	p.look("run")
	wantCart(t, dir, soundCart)

	testkit.Write(t, dir, map[string]string{"cart.js": brokenCart})
	p.shows("h1", "edited since")
	testkit.Write(t, dir, map[string]string{"cart.js": soundCart})
	p.press("Undo")
	p.shows("h1", "undone")
	p.lacks("h1 .good", "")
	wantCart(t, dir, brokenCart)
	p.keys("1")
	p.shows(card("red")+" .badge", "undone")
}

func queueing(t *testing.T, s *site, p tab) {
	b := newBarrier(t)
	s.add(owner, "busy", shop(), "--start", "node server.js")
	s.add(other, "theirs", shop())
	held := object{"app_name": "busy", "command": b.line}
	s.submit("POST /api/runs", held)
	b.await(t)
	second := s.submit("POST /api/runs", held)
	p.visit("#/apps")
	p.pressIn(card("busy"), "Walk it")
	p.counts(card("busy")+" .task", 3)
	p.pressIn(card("busy"), "Walk it")
	// Another tab, or another form, does not know of the first press.
	p.visit("#/walks")
	p.choose("app", "busy")
	p.press("Walk it")
	p.is(`control("Walk it") !== undefined`)
	if tasks := s.do("GET /api/tasks?app_name=busy", nil); tasks.count("tasks") != 3 {
		t.Errorf("a second walk is started: %v", tasks)
	}
	p.press("Cancel")
	p.counts(".task", 0)

	theirs := s.call(other, "POST /api/runs", object{"app_name": "theirs", "command": "node -v"}, "Prefer", "respond-async")
	p.visit("#/apps")
	p.reload()
	p.shows(".task .step", "Running node")
	p.shows(".task .step", "waits for its turn")
	p.look("apps")
	p.pressIn(".task:first-child", "Cancel")
	// The owner's second run is older, and holds the one slot for good once it has it.
	testkit.Await(t, "the other user is served", func() bool {
		return s.call(other, "GET /api/tasks/"+theirs.text("task_id"), nil).text("status") == "done"
	})
	b.await(t)
	p.visit("#/runs/" + second.text("run"))
	p.press("Cancel")
	p.shows("h1", "stopped")
	p.is(`all("main")[0].contains(document.activeElement)`)
	b.open()
	p.press("Resume")
	p.shows("h1", "already passing")
	p.look("run-passing")
	p.keys("5")
	p.choose("status", "cancelled")
	p.counts(".row", 3)
	p.look("work")
}

func deciding(t *testing.T, s *site, p tab) {
	dir := s.add(owner, "judged", shop())
	run := underReview(s, "judged", testCart)
	p.visit("#/runs/" + run.text("run"))
	p.shows("h1 .wary", "waits for review")
	p.press("Open its review")
	p.shows(".removed mark", "prcie")
	p.shows(".facts a", "judged")
	p.shows(".facts time", "20")
	p.shows(".cure", "Approve it if")
	p.look("review")

	// The second click comes once the first has had its effect.
	x, y := p.middleOf("Approve")
	p.do(chromedp.MouseClickXY(x, y))
	p.shows("h1", "approved")
	if nowX, nowY := p.middleOf("Approve"); nowX != x || nowY != y {
		t.Errorf("the button has moved from %v, %v to %v, %v", x, y, nowX, nowY)
	}
	p.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)), chromedp.MouseClickXY(x, y))
	p.lacks(".outcome", "Working")
	p.shows("h1", "approved")
	wantCart(t, dir, soundCart)

	p.press("Reject")
	p.shows(".standing", "was rejected")
	wantCart(t, dir, brokenCart)
	p.press("Its run")
	p.shows("a", "Open its review")
	p.shows("h1", "rejected")
	p.press("Open its review")
	p.press("Approve")
	p.shows(".standing", "is in your files: cart.js")
	p.is(`document.activeElement.textContent === "Approve"`)
	wantCart(t, dir, soundCart)
	s.darn(dir, "undo")
	p.shows("h1", "undone")
	p.visit("#/reviews?status=undone")
	p.shows(".row", "judged")
}

func correcting(t *testing.T, s *site, p tab) {
	// Both w * h and w + h pass.
	dir := s.add(owner, "boxes", map[string]string{
		"cart.py": "def area(w, h):\n    return w - h\n", "test_cart.py": "from cart import area\n\nassert area(2, 2) == 4\n",
	})
	first := underReview(s, "boxes", "python3 test_cart.py")
	p.visit("#/reviews/" + first.text("review"))
	p.shows(".reasons dd li", "")
	p.shows(".reasons dd", "This patch passes the tests too")
	p.look("review-rival")
	mistaken := p.text(`all(".added code")[0].textContent`)
	p.enter("[name=correction]", "No"+kb.Enter)
	p.shows(".outcome", "Nothing was changed")
	const words = "The mistake is in cart.py, but that is the wrong operator"
	p.enter("[name=correction]", words+kb.Enter)
	p.is(`document.activeElement.textContent === "Resume"`)
	p.reload()
	p.shows("h1", "rejected")
	p.shows(".correction", words)
	p.look("review-corrected")
	p.press("Resume")
	p.shows(".correction", "It keeps to your correction")
	p.press("Open its review")
	p.press("Approve")
	p.shows("h1", "approved")
	if now := testkit.Read(t, dir, "cart.py"); strings.Contains(now, mistaken[1:]) {
		t.Errorf("the same patch is offered again:\n%s", now)
	}
	testkit.Shell(t, dir, "python3 test_cart.py")
	p.visit("#/runs/" + first.text("run"))
	p.shows("h1", "corrected")
	p.press("The run after it")
	p.shows("h1", "written")
}

func closing(t *testing.T, s *site, p tab) {
	dir := s.add(owner, "moved", map[string]string{
		"cart.js": "require('left-pad');\n", "package.json": `{"dependencies": {"left-pad": "1"}}`,
	})
	underReview(s, "moved", "node cart.js")
	if err := os.Rename(dir, t.TempDir()+"/elsewhere"); err != nil {
		t.Fatal(err)
	}
	p.visit("#/apps")
	p.shows(card("moved"), "Its folder is gone")
	p.pressIn(card("moved"), "1 review to decide")
	p.shows(".row", "needs a person")
	p.look("reviews")
	p.keys("j" + kb.Enter)
	p.shows(".cure", "npm install")
	p.lacks("button", "Approve")
	p.lacks(".primary", "")
	p.shows("button", "Try again")
	p.look("review-no-patch")
	p.press("Close")
	p.shows("h1", "closed")
}

func advising(t *testing.T, s *site, p tab) {
	dir := s.add(owner, "stuck", map[string]string{"cart.js": "throw new Error('lost');\n"})
	p.visit("#/apps?search=stuck")
	p.pressIn(card("stuck"), "Repair")
	p.shows(".cure", "Type one where you start the repair")
	missed := s.do("POST /api/runs", object{"app_name": "stuck", "command": testCart})
	p.visit("#/reviews/" + missed.text("review"))
	p.shows("h1", "needs a person")
	p.shows("li", "start darn serve with --repair-mode")
	p.lacks(".cure", s.home)

	testkit.Write(t, dir, shop())
	s.do("POST /api/runs", object{"app_name": "stuck", "command": testCart}).has(t, "applied", "true")
	p.shows("h1", "closed")

	// A command that only parses runs no line, and the proof has no tick for that.
	testkit.Write(t, dir, map[string]string{"cart.js": "console.log(1;\n"})
	p.visit("#/runs/" + s.do("POST /api/runs", object{"app_name": "stuck", "command": "node --check cart.js"}).text("run"))
	p.shows(".gaps li", "No test is known to have run")
	p.lacks(".proof li", "No test is known to have run")
}

func upgrading(t *testing.T, s *site, p tab) {
	testkit.Need(t, "npm")
	dir := s.add(owner, "aged", map[string]string{"package.json": `{"dependencies": {"ms": "2.1.2"}}` + "\n",
		"use.js": `require("ms")("1s");`})
	testkit.NodeModules(t, dir, "ms@2.1.2")
	p.visit("#/apps")
	p.pressIn(card("aged"), "Upgrade its packages")
	p.enter(card("aged")+" [name=packages]", "ms@2.1.3"+kb.Tab+"node use.js"+kb.Enter)
	p.shows("h1", "written")
	p.shows("h1", "Upgrade, tested with node use.js")
	p.shows("[data-key=Packages]", "ms from 2.1.2 to 2.1.3")
	p.look("run-upgrade")
	if manifest := testkit.Read(t, dir, "package.json"); !strings.Contains(manifest, "2.1.3") {
		t.Error(manifest)
	}
}

func mendingAFinding(t *testing.T, s *site, p tab) {
	dir := s.add(owner, "shop", shop(), "--start", "node server.js")
	p.visit("#/apps")
	p.pressIn(card("shop"), "Walk it")
	p.pressIn(card("shop"), "Last walk")
	p.shows(".finding h3", "<img src=x onerror=alert(1)>")
	p.shows(".finding ol", "follow Your basket")
	p.shows(".map a.badge", "Script error")
	p.is(`all(".finding img")[0].naturalWidth > 0`)
	p.look("walk")
	walk := p.text("location.hash")

	p.pressIn(".finding:last-of-type", "Repair")
	p.shows("a", "Open the next walk")
	p.shows("h1", "written")
	p.shows(".added mark", "tea")
	p.shows("h1 + .facts .badge", "likely")
	if page := testkit.Read(t, dir, "public/index.html"); !strings.Contains(page, "tea.svg") {
		t.Error(page)
	}
	p.press("Its finding")
	p.shows("h1", "closed: fixed")
	p.reload()
	p.shows(".added", "tea.svg")
	p.shows(".note", "gone in the newest walk")
	p.look("finding")
	p.press("Compare the two walks")
	p.shows(".badge", "1 resolved")
	p.shows(".badge", "1 persisted")
	p.look("walk-diff")

	p.visit(walk)
	p.shows(".finding .badge", "closed: fixed")
	p.press("Script error")
	p.choose("resolution", "wont_fix")
	p.press("Close")
	p.shows("h1", "closed: won't fix")
	p.press("Its walk")
	p.shows(".map a.badge", "Script error, closed")
	p.press("Its report")
	p.is(`all("iframe")[0].src.startsWith("blob:")`)
	p.look("report")
	if report := s.do("GET /api"+walk[1:]+"/report", nil); !strings.Contains(string(report.body), "Walk of shop") {
		t.Error(report)
	}
	p.press("Back to the walk")
	p.shows("h1", "Walk of shop")

	s.darn(dir, "undo")
	p.shows(".finding:last-of-type", "back after it was fixed")
	p.is(`all(".finding:last-of-type h3 a")[0].click(); true`)
	p.shows(".closure", "no longer holds")
	p.lacks(".note", "is gone")
	p.lacks(".note", "Delivered")

	// An edit that was undone is a guess, and so waits.
	p.press("Repair")
	p.shows("a", "Open its review")
	p.visit("#/reviews?app_name=shop")
	p.shows(".row .title", "Repair of a finding")
}

func walkingByAddress(t *testing.T, s *site, p tab) {
	var asked atomic.Int32
	site := func(page string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/once.js" && asked.Add(1) == 1 {
				fmt.Fprint(w, `throw new Error("only at first")`)
			} else if r.URL.Path == "/" {
				fmt.Fprint(w, "<!doctype html><title>Site</title><h1>Welcome</h1>", page)
			}
		}))
		t.Cleanup(server.Close)
		return strings.TrimPrefix(server.URL, "http://")
	}
	one, two := site(`<button style="width: 2em; height: 2em"></button>`), site(`<script src="/once.js"></script>`)
	for _, host := range []string{one, two, one} {
		s.darn(t.TempDir(), "walk", "http://"+host, "--json")
	}
	p.is(`localStorage.setItem("darn-token", %q); true`, s.darn("", "token", "create", "--json", "local").text("token"))
	p.visit("#/walks")
	p.counts(".row", 3)
	p.look("walks")
	p.choose("app_name", two)
	p.counts(".row", 1)
	p.is(`all(".row")[0].click(); true`)
	p.shows("h1", "Walk of "+two)
	p.shows("[data-key^='Seen once'] li", "only at first")
	p.lacks("button", "Compare")

	p.visit("#/walks?severity=major")
	p.keys("j" + kb.Enter)
	p.shows("h1", "Walk of "+one)
	p.counts("[name=baseline] option", 1)
	p.look("walk-by-address")
	p.press("Compare")
	p.shows(".badge", "1 persisted")
}

func listing(_ *testing.T, s *site, p tab) {
	s.add(owner, "many", shop())
	refuse := func(i int) {
		s.call(owner, "POST /api/runs", object{"app_name": "many", "command": fmt.Sprintf("curl page%02d", i)})
	}
	s.do("POST /api/runs", object{"app_name": "many", "command": "node -v"})
	for i := range 55 {
		refuse(i)
	}
	p.visit("#/runs")
	p.choose("app_name", "many")
	p.counts(".row", 50)
	p.press("Show older")
	p.counts(".row", 56)
	p.is(`document.activeElement === all(".row")[50]`)
	refuse(55)
	p.shows(".row:first-child", "page55")
	p.counts(".row", 57)

	const place = `document.activeElement.getBoundingClientRect().top`
	top := p.text(`String(` + place + `)`)
	p.keys(kb.Enter)
	p.shows("h1", "page04")
	refuse(56)
	p.is(`history.back(); true`)
	p.counts(".row", 58)
	p.is(`scrollY > 0 && Math.abs(%s - %s) < 2 && document.activeElement.textContent.includes("page04")`, place, top)

	p.keys("/")
	p.is(`document.activeElement.name === "search"`)
	p.enter("[name=search]", "CURL page1")
	p.counts(".row", 10)
	p.reload()
	p.counts(".row", 10)
	p.choose("state", "passing")
	p.shows(".empty", "Nothing matches")
	p.enter("[name=search]", kb.Backspace)
	p.counts(".row", 1)
	p.shows(".row", "node -v")
	p.visit("#/runs?search=node")
	p.look("runs")
}

func restarting(_ *testing.T, s *site, p tab) {
	s.add(owner, "steady", shop())
	p.visit("#/apps?search=steady")
	p.enter("[name=command]", "node -v")
	s.server.End(syscall.SIGTERM)
	p.keys(kb.Enter)
	p.shows("#trouble", "does not answer")
	p.shows(".outcome", "does not answer")
	p.look("outage")
	s.serve()
	p.lacks("#trouble, .outcome", "does not answer")
	p.is(`document.activeElement.value === "node -v"`)

	s.server.End(syscall.SIGKILL)
	p.visit("#/reviews")
	p.shows("h1", "Waiting for the server")
	s.serve()
	p.shows("h1", "Reviews")
	p.lacks("#trouble", "does not answer")
}

func TestAFleetJobsPatchIsReviewedOnThePage(t *testing.T) {
	t.Parallel()
	f := newFleet(t)
	job, p := f.job("shop", testCart, shop()), f.open(t)
	p.signIn(f.tokens[owner])
	p.press("Repair a commit")
	p.enter("[name=git_url]", fmt.Sprint(job["git_url"], kb.Tab, job["commit"], kb.Tab, kb.Tab, testCart, kb.Enter))
	p.shows("h1", "queued")
	f.worker("--min-confidence", "certain")
	p.press("Open its review")
	p.shows(".removed mark", "prcie")
	p.shows(".facts a", owner)
	p.lacks("button", "Correct")
	p.press("Reject")
	p.shows("h1", "rejected")
	p.press("Approve")
	p.shows(".standing", "A job writes no files")
	p.look("review-job")

	dir := f.repos + "/shop"
	testkit.Write(t, dir, map[string]string{"fix.patch": p.text(`decodeURIComponent(control("Download the patch").href.split(",")[1])`)})
	testkit.Shell(t, dir, "git apply fix.patch && "+testCart)
	p.visit("#/runs?state=approved&search=prcie&app_name=" + owner)
	p.counts(".row", 1)
	p.visit("#/reviews?status=approved&app_name=" + owner)
	p.counts(".row", 1)
}

func TestAWalkFindsNothingWrongWithThePage(t *testing.T) {
	t.Parallel()
	s := newSite(t).serve()
	r := furnish(s)
	later := s.do("POST /api/walks", object{"app_name": "shop"}).text("walk_id")
	// One step from each view tries all its controls, and not each mix of the filters.
	views := map[string]string{
		"apps": "Apps", "runs": "Runs", "runs/" + r.run: testCart, "reviews": "Reviews", "reviews/" + r.review: testCart, "work": "Work",
		"walks": "Walks", "walks/" + later: "Walk of shop", "walks/" + later + "/since/" + r.walk: "Between two walks",
		"findings/" + r.finding: "answers 404.",
	}
	args := []string{"walk", s.url(), "--json", "--header", "Authorization: Bearer " + s.tokens[owner], "--max-depth", "1", "--max-time",
		"15m"}
	for _, address := range slices.Sorted(maps.Keys(views)) {
		args = append(args, "--start-url", "/#/"+address)
	}
	walk := newSite(t).darn(t.TempDir(), args...).has(t, "findings", "[]")
	for _, title := range append(slices.Collect(maps.Values(views)), "Report") {
		if !strings.Contains(walk.text("map"), title+" · darn") {
			t.Errorf("it has not seen %q: %s", title, walk.text("map"))
		}
	}
}
