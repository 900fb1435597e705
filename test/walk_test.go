package test

import (
	"encoding/json"
	"fmt"
	"image/jpeg"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

func apps(t testing.TB) *app.API {
	t.Helper()
	testkit.Need(t, "chromium")
	return open(t, t.TempDir())
}

func walkOf(t testing.TB, a *app.API, target string, o app.WalkOptions) *app.Walk {
	t.Helper()
	o.Offline = true
	w, err := a.Walk(t.Context(), target, o)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

// site serves some files. "/" is index.html, a page needs no extension, and harm counts what must never be asked.
func site(t testing.TB, files map[string]string, harm *atomic.Int32) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		if r.Method != http.MethodGet || strings.Contains(name, "logout") {
			harm.Add(1)
		}
		if path.Ext(name) == "" {
			name = strings.TrimPrefix(path.Join(name, "index.html"), "/")
		}
		switch text, ok := files[name]; {
		case !ok:
			http.NotFound(w, r)
		case strings.HasPrefix(text, "redirect "):
			http.Redirect(w, r, strings.Fields(text)[1], http.StatusFound)
		case strings.HasPrefix(text, "hang up"):
			panic(http.ErrAbortHandler)
		default:
			http.ServeContent(w, r, name, time.Time{}, strings.NewReader(text))
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func told(w *app.Walk) string {
	var text strings.Builder
	for _, f := range w.Findings {
		steps := []string{}
		for _, step := range f.Trail {
			steps = append(steps, strings.TrimSpace(step.Brief()+" "+step.Values))
		}
		fmt.Fprintf(&text, "%s %s after %v: %s\n", f.Severity, f.Category, steps, f.Message)
	}
	return text.String() + fmt.Sprintln(w.States, "states")
}

// TestWalks walks the site in each testdata/walk/*.txt, an archive whose file "want" has the findings. OTHER stands for another origin.
func TestWalks(t *testing.T) {
	t.Parallel()
	for _, c := range testkit.Cases(t, "testdata/walk/*.txt") {
		t.Run(c.Name, func(t *testing.T) {
			a, harm, files := apps(t), &atomic.Int32{}, maps.Clone(c.Files)
			t.Parallel()
			other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { harm.Add(1) }))
			defer other.Close()
			for name, text := range files {
				files[name] = strings.ReplaceAll(text, "OTHER", other.URL)
			}
			w := walkOf(t, a, site(t, files, harm), app.WalkOptions{})
			if got := told(w); got != c.Files["want"] || harm.Load() > 0 {
				t.Errorf("%d harmful requests, and:\n%swant:\n%sunvisited: %+v", harm.Load(), got, c.Files["want"], w.Unvisited)
			}
			for reason := range strings.SplitSeq(c.Fields["skips"], ",") {
				if !strings.Contains(fmt.Sprint(w.Skipped), reason) {
					t.Errorf("nothing is skipped for %q: %+v", reason, w.Skipped)
				}
			}
		})
	}
}

func TestALoginAndHeadersGoOnlyToTheApp(t *testing.T) {
	a, leaks, posts := apps(t), atomic.Int32{}, atomic.Int32{}
	t.Parallel()
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { leaks.Add(int32(len(r.Header["X-Key"]))) }))
	defer other.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch cookie, err := r.Cookie("sid"); {
		case err != nil || cookie.Value != "7" || r.Header.Get("X-Key") != "key-of-some-length":
			w.WriteHeader(http.StatusForbidden)
		case r.Method == http.MethodPost:
			posts.Add(map[string]int32{"/search": 1, "/order": 100}[r.URL.Path])
		case r.URL.Path == "/admin":
			fmt.Fprint(w, `<html><h1>Admin</h1><script>console.error(localStorage.user + " has key-of-some-length <b>")</script>`)
		default:
			fmt.Fprintf(w, `<html><script src="%s/a.js"></script><h1>Hi</h1><script>for (const to of ["search", "order"]) fetch(to, {method: "POST"})</script>`,
				other.URL)
		}
	}))
	defer server.Close()
	login := testkit.Project(t, map[string]string{"login.json": "\uFEFF" + `{"cookies": [{"name": "sid", "value": "7", "domain": "localhost", "path": "/", "expires": -1, "httpOnly": true}],
		"origins": [{"origin": "http://localhost:3000", "localStorage": [{"name": "user", "value": "admin"}]}]}`})
	o := app.WalkOptions{
		StorageState: filepath.Join(login, "login.json"), Headers: []string{"X-Key: key-of-some-length"},
		StartURLs: []string{"/admin"}, AllowRequests: []string{"POST /search"},
	}
	w := walkOf(t, a, server.URL, o)
	page, _ := os.ReadFile(w.Report)
	if len(w.Findings) != 1 || leaks.Load() > 0 || posts.Load() != 1 ||
		!strings.Contains(string(page), "admin has [REDACTED-1] &lt;b&gt;") || !strings.Contains(string(page), "data:image/jpeg") {
		t.Errorf("%d leaks and %d posts: %s", leaks.Load(), posts.Load(), told(w))
	}
	for _, bad := range []app.WalkOptions{
		{Headers: []string{"A: b\r\nC: d"}}, {StartURLs: []string{other.URL}}, {StorageState: login},
		{MaxStates: -1}, {AllowRequests: []string{"/x"}},
	} {
		_, err := a.Walk(t.Context(), server.URL, bad)
		wantCode(t, err, "usage")
	}
}

func TestAFindingIsResolvedOnlyWhereTheLaterWalkHasBeen(t *testing.T) {
	a := apps(t)
	t.Parallel()
	// The app is built anew between walks, with another name for its bundle.
	files := map[string]string{}
	address := site(t, files, &atomic.Int32{})
	visit := func(hash, call string, o app.WalkOptions) *app.Walk {
		maps.Copy(files, map[string]string{
			"index.html": `<a href="/a">A</a>`, "a/index.html": `<a href="/b">B</a>`,
			"b/index.html":         `<h1>B</h1><script src="/main-` + hash + `.js"></script>`,
			"main-" + hash + ".js": strings.Repeat("var z = 1;", 40) + call,
		})
		return walkOf(t, a, address, o)
	}
	broken, rebuilt := visit("B7xKq2Lm", "var e = {}; e.go()", app.WalkOptions{}),
		visit("Zk90_aQx", "var t = {}; t.go()", app.WalkOptions{})
	short, mended := visit("Zk90_aQx", "", app.WalkOptions{MaxDepth: 1}), visit("Zk90_aQx", "", app.WalkOptions{})
	back := visit("B7xKq2Lm", "var e = {}; e.go()", app.WalkOptions{})
	unparsed := visit("B7xKq2Lm", "var e = {}; e.go(", app.WalkOptions{})
	if d, err := a.Diff(t.Context(), broken.ID, unparsed.ID); err != nil || len(d.Resolved) > 0 {
		t.Errorf("a syntax error has resolved it: %+v %v", d, err)
	}
	for want, pair := range map[[5]int][2]*app.Walk{
		{0, 1, 0, 0, 0}: {broken, rebuilt}, {0, 0, 0, 0, 1}: {broken, short}, {1, 0, 0, 0, 0}: {broken, mended},
		{0, 0, 1, 0, 0}: {mended, back}, {0, 0, 0, 1, 0}: {mended, broken},
	} {
		d, err := a.Diff(t.Context(), pair[0].ID, pair[1].ID)
		if err != nil || want != [5]int{len(d.Resolved), len(d.Persisted), len(d.Regressed), len(d.New), len(d.Unreached)} {
			t.Errorf("want %v: %+v %v", want, d, err)
		}
	}
	if len(short.Unvisited) != 1 {
		t.Errorf("unvisited: %+v", short.Unvisited)
	}
	_, err := a.Diff(t.Context(), broken.ID, "w-000000000000")
	wantCode(t, err, "not_found")
}

func TestAPictureOutlinesTheBrokenLinkAndHidesTheLogin(t *testing.T) {
	a, page := apps(t), `<p style="margin-top: 3000px; font-size: 90px"><a href="/gone">Gone</a> <b style="color: lime">marigold</b>`
	t.Parallel()
	o := app.WalkOptions{LoginUser: "marigold", LoginPassword: "word-of-hers"}
	w := walkOf(t, a, site(t, map[string]string{"index.html": page}, &atomic.Int32{}), o)
	if len(w.Findings) != 1 {
		t.Fatal(told(w))
	}
	picture, err := jpeg.Decode(strings.NewReader(testkit.Read(t, filepath.Dir(w.Report), filepath.Base(w.Findings[0].Screenshot))))
	if err != nil {
		t.Fatal(err)
	}
	red, green := 0, 0
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			switch r, g, _, _ := picture.At(x, y).RGBA(); {
			case r > g+0x4000:
				red++
			case g > r+0x8000:
				green++
			}
		}
	}
	if red < 300 || green > 0 {
		t.Errorf("%d pixels are red, and %d green", red, green)
	}
}

func TestAWalkThatALimitHasEndedSaysSoFirst(t *testing.T) {
	a := apps(t)
	t.Parallel()
	w := walkOf(t, a, treeSite(t, 6), app.WalkOptions{MaxStates: 2})
	document, _ := json.Marshal(w)
	aboveFindings, _, _ := strings.Cut(testkit.Read(t, filepath.Dir(w.Report), "report.html"), "<h2>Findings")
	if !strings.HasPrefix(string(document), `{"verdict":"partial","gaps":[{"cause":"limit"`) ||
		!strings.Contains(aboveFindings, "the limit of 2 states") || w.Failed() {
		t.Errorf("%s\n%s", document, aboveFindings)
	}
}

func TestTheNumberOfTabsChangesNothing(t *testing.T) {
	a := apps(t)
	t.Parallel()
	address := site(t, testkit.Cases(t, "testdata/walk/causes.txt")[0].Files, &atomic.Int32{})
	one, many := walkOf(t, a, address, app.WalkOptions{Tabs: 1}), walkOf(t, a, address, app.WalkOptions{Tabs: 8})
	if told(one) != told(many) || !slices.Equal(one.Tried, many.Tried) || len(one.Findings) == 0 {
		t.Errorf("one:\n%smany:\n%s", told(one), told(many))
	}
}

func TestAThousandProductsAreFewStates(t *testing.T) {
	a, files := apps(t), map[string]string{
		"index.html": `<p id="now"></p><script>setInterval(() => now.textContent = Date.now(), 10)</script>`,
	}
	t.Parallel()
	for i := range 1000 {
		for _, name := range []string{fmt.Sprint("item/", i), fmt.Sprintf("tea/%c%c%c", 'g'+i%10, 'g'+i/10%10, 'g'+i/100)} {
			files["index.html"] += fmt.Sprintf(`<a href="/%s">%[1]s</a> `, name)
			files[name+"/index.html"] = "<h1>" + name + "</h1>"
		}
	}
	if w := walkOf(t, a, site(t, files, &atomic.Int32{}), app.WalkOptions{}); told(w) != "3 states\n" ||
		len(w.Tried) > 12 || len(w.Unvisited) == 0 {
		t.Errorf("%d steps: %s", len(w.Tried), told(w))
	}
}

// treeSite serves a site of some states, in which each page leads to five others and has a button.
func treeSite(t testing.TB, states int) string {
	files := map[string]string{}
	name := func(i int) string {
		return strings.Map(func(r rune) rune { return r - '0' + 'g' }, fmt.Sprint(i)) + "/page"
	}
	for i := range states {
		page := fmt.Appendf(nil, `<h1>Page %d</h1><button onclick="this.textContent = 'Liked'">Like</button>`, i)
		for next := 5*i + 1; next <= 5*i+5 && next < states; next++ {
			page = fmt.Appendf(page, ` <a href="/%s">Next</a>`, name(next))
		}
		if files[name(i)+"/index.html"] = string(page); i == 0 {
			files["index.html"] = string(page)
		}
	}
	return site(t, files, &atomic.Int32{})
}

func timeWalk(b *testing.B, states int) time.Duration {
	a, address, began := apps(b), treeSite(b, states), time.Now()
	if w := walkOf(b, a, address, app.WalkOptions{MaxStates: 2000, MaxTime: time.Hour}); w.States != states || len(w.Findings) > 0 {
		b.Fatal(told(w))
	}
	return time.Since(began)
}

// BenchmarkWalk walks sites of 100 and 1,000 states.
func BenchmarkWalk(b *testing.B) {
	var small, large time.Duration
	for b.Loop() {
		small, large = small+timeWalk(b, 100), large+timeWalk(b, 1000)
	}
	b.ReportMetric(small.Seconds()/float64(b.N), "s-per-100")
	b.ReportMetric(float64(large)/float64(small), "times-100")
}

// BenchmarkTabs walks 100 states in turn with this code, and with the program of an earlier release that DARN_TEST_RELEASE names.
func BenchmarkTabs(b *testing.B) {
	release := os.Getenv("DARN_TEST_RELEASE")
	if release == "" {
		b.Skip("DARN_TEST_RELEASE names no program")
	}
	var then, now time.Duration
	for b.Loop() {
		old := exec.CommandContext(b.Context(), release, "walk", "--offline", "--max-time", "1h", treeSite(b, 100))
		old.Env = append(os.Environ(), "DARN_HOME="+b.TempDir())
		began := time.Now()
		if out, err := old.CombinedOutput(); err != nil || !strings.Contains(string(out), "States: 100.") {
			b.Fatal(err, string(out))
		}
		then += time.Since(began)
		now += timeWalk(b, 100)
	}
	b.ReportMetric(then.Seconds()/float64(b.N), "s-then")
	b.ReportMetric(float64(now)/float64(then), "times-then")
}
