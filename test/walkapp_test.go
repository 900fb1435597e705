package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

// notes is a sound app with forms, which keeps a log of its writes in a file.
const notes = `const fs = require("node:fs");
let notes = [{ id: 1, title: "Buy tea" }], motto = "Be kind", next = 2;
const page = (body) => '<!doctype html><nav><a href="/notes">Notes</a> <a href="/settings">Settings</a></nav>' + body;
const routes = {
  "GET /": () => page('<img src="data:," alt=""><h1>Home</h1><p>' + notes.length + ' notes</p>'),
  "GET /notes": () => page('<h1>Notes</h1><a href="/notes/new">New</a><ul>' + notes.map((n) => '<li><a href="/note?id=' + n.id + '">' + n.title.replace(/[<&]/g, "") +
    '</a><form method="post" action="/delete?id=' + n.id + '" onsubmit="return confirm(1)"><button>Delete</button></form>').join("") + "</ul>"),
  "GET /note": (_, url) => notes.some((n) => n.id == url.searchParams.get("id")) ? page("<h1>A note</h1>") : 404,
  "GET /notes/new": () => page('<h1>New note</h1><form method="post"><label>Title <input name="title"></label><button>Create</button></form>'),
  "POST /notes/new": (form) => (notes.push({ id: next++, title: form.get("title").match(/\w+/g)?.join(" ") ?? "Untitled" }), ["/notes"]),
  "POST /delete": (_, url) => ((notes = notes.filter((n) => n.id != url.searchParams.get("id"))), ["/notes"]),
  "GET /settings": () => page('<h1>Settings</h1><form method="post"><label>Motto <input name="motto" required maxlength="20" value="' + motto.replace(/["&]/g, "") + '"></label><button>Save</button></form>'),
  "POST /settings": (form) => ((motto = form.get("motto")), ["/settings"]),
  "GET /stats": () => page("<h1>" + notes.length + " notes</h1>"), // path: "/stats"
};
require("node:http").createServer(async (request, response) => {
  let body = "", url = new URL(request.url, "http://localhost");
  for await (const part of request) body += part;
  if (request.method === "POST") fs.appendFileSync("writes.log", url + "\n");
  try {
    const answer = (await routes[request.method + " " + url.pathname]?.(new URLSearchParams(body), url)) ?? 404;
    if (Array.isArray(answer)) response.writeHead(303, { location: answer[0] }).end();
    else response.writeHead(answer === 404 ? 404 : 200, { "content-type": "text/html; charset=utf-8" }).end(String(answer));
  } catch (error) {
    response.writeHead(500).end("Error");
  }
}).listen(process.env.PORT, "127.0.0.1");
`

// walkNotes walks that app with some edits, in a project for which no app is registered.
func walkNotes(t *testing.T, edits ...string) *app.Walk {
	t.Helper()
	a, dir := apps(t), testkit.Project(t, map[string]string{"server.js": strings.NewReplacer(edits...).Replace(notes)})
	testkit.Need(t, "node")
	t.Parallel()
	w := walkOf(t, a, "", app.WalkOptions{Options: app.Options{Dir: dir}, Tabs: 2})
	if _, err := os.Stat(filepath.Join(dir, "writes.log")); err == nil {
		t.Error("what the app wrote has lasted")
	}
	return w
}

func causesOf(w *app.Walk) (causes []string) {
	for _, gap := range w.Gaps {
		causes = append(causes, gap.Cause)
	}
	return causes
}

func TestASoundAppIsWrittenToAndStaysSound(t *testing.T) {
	w := walkNotes(t)
	if len(w.Findings)+len(w.Unconfirmed)+len(w.Skipped) > 0 || slices.Contains(causesOf(w), "writes") {
		t.Errorf("%s%v %+v %+v", told(w), w.Unconfirmed, w.Skipped, w.Gaps)
	}
}

func TestWritesAreTriedAndChecked(t *testing.T) {
	w := walkNotes(t, `?.join(" ") ?? "Untitled"`, `.join(" ")`, `(motto = form.get("motto"))`, `form.get("motto")`,
		"notes.filter", "notes.fitler", `"<h1>" + notes.length`, `"<h1>" + note.length`)
	want := `major http_error after []: GET /stats answers 500.
major dead_button after [follow "Settings" click "Save"]: What is saved in "Motto" on /settings is gone after a reload.
major http_error after [follow "Notes" follow "New" click "Create" empty]: POST /notes/new answers 500.
major http_error after [follow "Notes" click "Delete"]: POST /delete?id=1 answers 500.
`
	if got := told(w); !strings.HasPrefix(got, want) || len(w.Findings) != 4 {
		t.Fatalf("%swant:\n%s%v", got, want, w.Unconfirmed)
	}
	if got := w.Findings[2].Trail[2].String(); got != `on /notes/new, leave "Title" empty, click "Create"` {
		t.Error(got)
	}
}

func TestARecordThatIsNeverAddedIsALostSave(t *testing.T) {
	if w := walkNotes(t, "notes.push(", "[].push("); len(w.Findings) != 1 || w.Findings[0].Kind != "lost_save" {
		t.Error(told(w))
	}
}

func TestAnEditInPlaceIsCheckedAfterAReload(t *testing.T) {
	// The button stands in the form and belongs to another, so Enter sends the field.
	const editor = `<h1>Home</h1><form method="post" action="/motto"><p ondblclick="this.hidden = true; m.hidden = false">' +
    motto.replace(/[<&]/g, "") + '</p><input hidden id="m" name="motto" value="' + motto.replace(/["&]/g, "") +
    '"><button form="find">Find</button></form><form id="find" action="/notes"></form><img src="/' + notes.length + '.png">`
	for handler, lost := range map[string]int{`motto = form.get("motto")`: 0, `form.get("motto")`: 1} {
		t.Run(handler, func(t *testing.T) {
			w := walkNotes(t, "<h1>Home</h1>", editor, `  "GET /stats"`, `  "POST /motto": (form) => ((`+handler+`), ["/"]), "GET /stats"`)
			if strings.Count(told(w), "major") != lost || strings.Count(told(w), `"motto" on / is gone after a reload`) != lost {
				t.Error(told(w))
			}
		})
	}
}

func TestAnErrorInAPageIsTracedToItsTemplateAndToldOnce(t *testing.T) {
	// A notice that shows once moves the lines of the page.
	w := walkNotes(t, `next = 2;`, `next = 2, notice = "";`, `(motto = form.get("motto"))`, `(motto = form.get("motto")), (notice = "Saved\n\n")`,
		`page('<h1>Settings</h1>`, `page([notice, (notice = "")][0] + '\n<script>null.focus()</script>\n<h1>Settings</h1>`,
		`"<h1>" + notes.length + " notes</h1>"`, `notes.length + ' notes <button onclick="recount()">Count</button>'`)
	if len(w.Findings) != 2 || len(w.Unconfirmed) > 0 {
		t.Fatal(told(w), w.Unconfirmed)
	}
	for _, f := range w.Findings {
		if len(f.Frames) == 0 || f.Frames[0].File != "server.js" {
			t.Errorf("%s: %+v", f.Message, f.Frames)
		}
	}
}

func TestAnAppThatNeedsAServiceIsWalkedWithCare(t *testing.T) {
	var reads, writes atomic.Int32
	service := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		map[string]*atomic.Int32{"/read": &reads, "/write": &writes}[r.URL.Path].Add(1)
	}))
	t.Cleanup(service.Close)
	call := func(path string) string { return fmt.Sprintf(`await fetch("%s%s")`, service.URL, path) }
	saving := []string{`(form) => ((motto =`, `async (form) => (` + call("/write") + `, (motto =`}
	t.Run("to read", func(t *testing.T) {
		w := walkNotes(t, append(saving, `"GET /settings": () =>`, `"GET /settings": async () => `+call("/read")+` &&`)...)
		if len(w.Findings) > 0 || reads.Load() == 0 || writes.Load() > 0 || !strings.Contains(fmt.Sprint(w.Gaps), "a service outside, at port") {
			t.Errorf("%d reads, %d writes: %s%+v", reads.Load(), writes.Load(), told(w), w.Gaps)
		}
	})
	t.Run("to write", func(t *testing.T) {
		w := walkNotes(t, saving...)
		if len(w.Findings) > 0 || writes.Load() > 0 || w.Verdict != "partial" || !slices.Contains(causesOf(w), "service") {
			t.Errorf("%d writes: %s%+v", writes.Load(), told(w), w.Gaps)
		}
	})
}

func TestAWalkLogsInAndAgain(t *testing.T) {
	const user, password = "marigold", "p&ss w0rd-of-hers"
	a := apps(t)
	t.Parallel()
	var leaks, logins, uses, others atomic.Int32
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { leaks.Add(1) }))
	defer other.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch cookie, err := r.Cookie("sid"); {
		case r.URL.Path == "/favicon.ico":
		case r.URL.Path == "/login" && r.PostFormValue("u") == user && r.PostFormValue("p") == password:
			http.SetCookie(w, &http.Cookie{Name: "sid", Value: fmt.Sprint(logins.Add(1)), HttpOnly: true})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case r.URL.Path == "/login":
			fmt.Fprintf(w, `<form method="post"><input name="u"><input name="p" type="password"
				oninput="if (this.value.includes('hers')) new Image().src = '%s/?' + btoa('x' + this.value)"><button>Log in</button></form>`, other.URL)
		case r.Method != http.MethodGet:
			others.Add(1)
		case err != nil || cookie.Value == "1" && uses.Add(1) > 2: // the first session runs out
			http.Redirect(w, r, "/login", http.StatusFound)
		case r.URL.Path == "/":
			fmt.Fprintf(w, `<title>%s</title><a href="/people/%[1]s">%[1]s</a>`, user)
		default:
			fmt.Fprintf(w, `<h1>%s</h1><button onclick="wave()">Wave</button><form method="post"><button>Archive</button></form>`, user)
		}
	}))
	defer server.Close()
	w := walkOf(t, a, server.URL, app.WalkOptions{LoginUser: user, LoginPassword: password, Tabs: 1})
	if len(w.Findings) != 1 || leaks.Load()+others.Load() > 0 || !slices.Equal(causesOf(w), []string{"writes"}) {
		t.Fatalf("%d leaks, %d writes: %s%+v %+v", leaks.Load(), others.Load(), told(w), w.Gaps, w.Unvisited)
	}
	document, _ := json.Marshal(w)
	dir := filepath.Dir(w.Report)
	all := string(document) + testkit.Read(t, dir, "report.html") + testkit.Read(t, dir, filepath.Base(w.Findings[0].Test))
	if strings.Contains(all, user) || strings.Contains(all, "w0rd") || !strings.Contains(all, "/people/DARN_LOGIN_USER") {
		t.Errorf("the login shows in %s", document)
	}
	for _, o := range []app.WalkOptions{{}, {LoginUser: user, LoginPassword: "not-this-one"}} {
		if w := walkOf(t, a, server.URL, o); w.Verdict != "partial" || !w.Failed() || !strings.Contains(w.Gaps[0].Message, "login at /login") {
			t.Errorf("%s: %+v", w.Verdict, w.Gaps)
		}
	}
}

func TestABrokenPageAmongSixtyIsFound(t *testing.T) {
	a, files := apps(t), map[string]string{}
	t.Parallel()
	for i := range 60 {
		name := fmt.Sprintf("tea/%c%c", 'g'+i%10, 'g'+i/10)
		files["index.html"] += fmt.Sprintf(`<a href="/%s">%[1]s</a> `, name)
		files[name+"/index.html"] = "<h1>" + name + "</h1><script>" + map[bool]string{true: "brew()"}[i == 47] + "</script>"
	}
	w := walkOf(t, a, site(t, files, &atomic.Int32{}), app.WalkOptions{})
	if len(w.Findings) != 1 || len(w.Tried) > 8 || !slices.Equal(causesOf(w), []string{"sampling"}) {
		t.Errorf("%d steps: %s%+v", len(w.Tried), told(w), w.Gaps)
	}
}

func TestAFindingIsATestThatPassesOnceItIsMended(t *testing.T) {
	a, dir := apps(t), testkit.Project(t, map[string]string{"package.json": "{}"})
	testkit.Need(t, "node")
	t.Parallel()
	testkit.NodeModules(t, dir, "@playwright/test@1")
	const broken = `<a href="/abuot">About "us"</a><button id="like">Like</button><p id="total">Total: NaN</p>
<form onsubmit="event.preventDefault(); out.append(this.n.value.trimm())"><input name="n" required><button>Greet</button></form><p id="out"></p>
<form onsubmit="event.preventDefault(); localStorage.moto = this.m.value; out.append('Saved')"><h2>Settings</h2><input id="m" name="m" required><button>Save</button></form>
<script>m.value = localStorage.motto ?? "Be kind"</script>
<p id="task" ondblclick="this.hidden = true; draft.hidden = false">Brew tea</p>
<div><input id="draft" hidden value="Brew tea"
  onkeyup="if (event.key === 'Enter') { task.title = ''; task.hidden = false; this.remove() }"></div>`
	// The repair of the button also moves it.
	mended := strings.NewReplacer("abuot", "about", `id="like"`, `onclick="document.body.append(1)"`, "NaN", "3", "trimm", "trim",
		".moto", ".motto", "task.title = ''", "task.textContent = this.value").Replace(broken)
	serve := func(page string) string {
		return site(t, map[string]string{"index.html": page, "about/index.html": "<h1>About</h1>"}, &atomic.Int32{})
	}
	w := walkOf(t, a, serve(broken), app.WalkOptions{SaveTests: filepath.Join(dir, "tests"), Tabs: 1})
	if len(w.Findings) != 6 {
		t.Fatal(told(w))
	}
	chromium, _ := exec.LookPath("chromium")
	config := fmt.Sprintf(`module.exports = { workers: 1, timeout: 120000, use: { launchOptions: { executablePath: %q } } };`, chromium)
	if err := os.WriteFile(filepath.Join(dir, "playwright.config.js"), []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, page := range map[string]string{"6 failed": broken, "6 passed": mended} {
		run := exec.CommandContext(t.Context(), "node", "node_modules/@playwright/test/cli.js", "test", "--reporter=line")
		run.Dir, run.Env = dir, append(os.Environ(), "BASE_URL="+serve(page))
		if out, _ := run.CombinedOutput(); !strings.Contains(string(out), want) || strings.Contains(string(out), "Timeout") {
			t.Errorf("want %s:\n%s", want, out)
		}
	}
}

func TestAGraphQLQueryIsSentAndAMutationIsNot(t *testing.T) {
	a, posts := apps(t), &atomic.Int32{}
	t.Parallel()
	walkOf(t, a, site(t, map[string]string{"index.html": `<h1>Shop</h1><script>
for (const query of ["{ teas { name } }", "mutation { sell }"]) fetch("/graphql", { method: "POST", body: JSON.stringify({ query }) });
</script>`, "graphql/index.html": "{}"}, posts), app.WalkOptions{})
	if posts.Load() != 1 {
		t.Errorf("%d were sent", posts.Load())
	}
}
