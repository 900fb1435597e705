package test

import (
	"context"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/deliver/deploy"
	"github.com/darn/darn/internal/testkit"
)

const (
	brokenPage = "<h1>Shop</h1>\n<button onclick=\"greeet()\">Greet</button>\n<script>\nfunction greet() { alert(1); }\n</script>\n"
	soundPage  = "<h1>Shop</h1>\n<button onclick=\"greet()\">Greet</button>\n<script>\nfunction greet() { alert(1); }\n</script>\n"
	pageFile   = "public/index.html"
)

// A shipping is a registered app, its first walk, and an intent for the first finding.
type shipping struct {
	*app.API
	t         *testing.T
	dir, home string
	walk      *app.Walk
	intent    *app.Intent
}

// ship walks the app in a view, and then registers it as prepare has it.
func ship(t *testing.T, page string, prepare func(dir string, registered *app.App)) *shipping {
	t.Helper()
	testkit.Need(t, "chromium", "node", "git")
	s := &shipping{
		t: t, dir: testkit.Project(t, map[string]string{
			"server.js": staticServer, pageFile: page, "public/contact.html": "<h1>Write</h1>",
		}),
	}
	// A socket's path must be short.
	s.home, _ = os.MkdirTemp("", "darn")
	t.Cleanup(func() { os.RemoveAll(s.home) })
	s.reopen()
	registered := app.App{Name: "shop", Dir: s.dir, Start: "node server.js"}
	must(s.Add(t.Context(), registered))(t)
	if s.walk = walkOf(t, s.API, "shop", app.WalkOptions{}); prepare != nil {
		prepare(s.dir, &registered)
		must(s.Add(t.Context(), registered))(t)
	}
	s.intent = must(s.Propose(t.Context(), s.walk.Findings[0].ID, "", "a note"))(t)
	return s
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func (s *shipping) reopen() {
	s.API = open(s.t, s.home)
	if err := s.Recover(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

// apply wants the intent's status and that of the restart.
func (s *shipping) apply(file, content, want string) *app.Delivery {
	s.t.Helper()
	d := must(s.Apply(s.t.Context(), s.intent.ID, file, []byte(content), ""))(s.t)
	if s.intent = must(s.Intent(s.t.Context(), s.intent.ID))(s.t); s.intent.Status+" "+d.Restart != want ||
		d.Success != (s.intent.Status == "applied") {
		s.t.Fatalf("the intent is %s, want %s: %+v", s.intent.Status, want, d)
	}
	return d
}

func TestALocalApplyIsCheckedKeptAndJudgedByTheNextWalk(t *testing.T) {
	t.Parallel()
	s := ship(t, brokenPage, func(dir string, _ *app.App) { testkit.Shell(t, dir, "ln -s .. up; git init -q") })
	for _, file := range []string{"../x", "/etc/x", "up/x", ".git/config", "public/../.git/x", "public", ""} {
		_, err := s.Apply(t.Context(), s.intent.ID, file, nil, "")
		wantCode(t, err, "bad_path")
	}
	if d := s.apply("server.js", "throw new Error('no way')", "rolled_back rolled_back"); !strings.Contains(d.Detail,
		"no way") || testkit.Read(t, s.dir, "server.js") != staticServer {
		t.Errorf("%+v", d)
	}
	if first := s.apply(pageFile, soundPage, "applied not_needed"); *s.apply(pageFile, soundPage,
		"applied not_needed") != *first || *s.intent.OriginalCode != brokenPage {
		t.Errorf("a second apply has changed something: %+v", s.intent)
	}
	walkOf(t, s.API, "shop", app.WalkOptions{})
	if in := must(s.Intents(t.Context(), s.walk.ID))(t)[0]; in.Outcome == nil || *in.Outcome != "resolved" {
		t.Errorf("%+v", in)
	}
	must(history(t, app.Options{Dir: s.dir, Home: s.home}).Undo(t.Context(), ""))(t)
	if testkit.Read(t, s.dir, pageFile) != brokenPage {
		t.Error("it is not undone")
	}
}

func TestTheExecutedCycleGoesFromABrokenAppToACleanWalk(t *testing.T) {
	t.Parallel()
	s := ship(t, brokenPage+`<a href="/contcat.html">Write</a>`, nil)
	plan := must(s.Cycle(t.Context(), s.walk.ID, app.CycleOptions{MaxFindings: 1}))(t)
	if plan.Candidates != 2 || plan.Intents[0].ID != s.intent.ID || !strings.Contains(plan.Skipped[s.walk.Findings[1].ID], "limit") {
		t.Errorf("%+v", plan)
	}
	if old := must(s.Cycle(t.Context(), s.walk.ID, app.CycleOptions{Baseline: s.walk.ID}))(t); len(old.Intents) != 0 ||
		len(old.Skipped) != 2 {
		t.Errorf("%+v", old)
	}
	done := must(s.Cycle(t.Context(), s.walk.ID, app.CycleOptions{Execute: true}))(t)
	diff := must(s.Diff(t.Context(), s.walk.ID, done.After))(t)
	if len(diff.Resolved) != 2 || len(diff.New) != 0 || *done.Intents[1].Outcome != "resolved" ||
		testkit.Read(t, s.dir, pageFile) != soundPage+`<a href="/contact.html">Write</a>` {
		t.Fatalf("%+v: %+v", done, diff)
	}
	// They stay closed in a later walk.
	testkit.Write(t, s.dir, map[string]string{pageFile: brokenPage + `<a href="/contcat.html">Write</a>`})
	later := must(s.Cycle(t.Context(), walkOf(t, s.API, "shop", app.WalkOptions{}).ID, app.CycleOptions{}))(t)
	if len(later.Intents) != 0 || strings.Count(fmt.Sprint(later.Skipped), "closed as fixed") != 2 {
		t.Errorf("%+v", later)
	}
	_, err := s.CloseFinding(t.Context(), app.Closure{Finding: s.walk.Findings[1].ID, Resolution: "fixed", Intent: s.intent.ID})
	wantCode(t, err, "usage")
}

// keep runs the app behind its proxy, and returns the proxy's address.
func (s *shipping) keep() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(s.t)
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error)
	go func() { ended <- s.Run(ctx, "shop", listener, io.Discard) }()
	s.t.Cleanup(func() {
		if stop(); <-ended != nil {
			s.t.Error("it did not end well")
		}
	})
	address := "http://" + listener.Addr().String()
	must(0, deploy.Await(ctx, time.Minute, func(ctx context.Context) error { return deploy.Answers(ctx, address, "Shop") }))(s.t)
	return address
}

// underLoad asks for a page again and again while do runs, and counts the answers by their status.
func underLoad(address string, do func()) map[int]int {
	var mu sync.Mutex
	var clients sync.WaitGroup
	var done atomic.Bool
	statuses := map[int]int{}
	for range 2 {
		clients.Go(func() {
			for ; !done.Load(); time.Sleep(time.Millisecond) {
				status := 0
				if response, err := http.Get(address); err == nil {
					if _, err = io.Copy(io.Discard, response.Body); err == nil {
						status = response.StatusCode
					}
					response.Body.Close()
				}
				mu.Lock()
				statuses[status]++
				mu.Unlock()
			}
		})
	}
	defer clients.Wait()
	defer done.Store(true)
	do()
	return statuses
}

func TestACanaryIsPromotedOrRolledBackUnderLoad(t *testing.T) {
	t.Parallel()
	s := ship(t, brokenPage, nil)
	address := s.keep()
	answering := func(status int) string {
		return strings.Replace(staticServer, "  if (!fs",
			fmt.Sprintf("  if (request.url === '/contact.html') return response.writeHead(%d).end('new');\n  if (!fs", status), 1)
	}
	var failed, served, old int
	statuses := underLoad(address+"/contact.html", func() {
		detail := s.apply("server.js", answering(500), "rolled_back rolled_back").Detail
		must(fmt.Sscanf(detail, "the canary failed %d of %d requests, and the old version 0 of %d", &failed, &served, &old))(t)
	})
	if share := float64(served) / float64(served+old); share < 0.035 || share > 0.065 || statuses[500] > failed+2 ||
		len(statuses) != 2 || testkit.Read(t, s.dir, "server.js") != staticServer {
		t.Errorf("the canary served %d beside %d: %v", served, old, statuses)
	}
	statuses = underLoad(address+"/contact.html", func() { s.apply("server.js", answering(200), "applied restarted") })
	if err := deploy.Answers(t.Context(), address+"/contact.html", "new"); err != nil || len(statuses) != 1 ||
		!strings.Contains(s.intent.Result.Detail, "As a canary it held") {
		t.Errorf("%v, %v: %s", err, statuses, s.intent.Result.Detail)
	}
}

func TestWithoutTrafficACanaryIsWalked(t *testing.T) {
	t.Parallel()
	s := ship(t, brokenPage, nil)
	s.keep()
	before := ownFiles(s.dir)
	if d := s.apply(pageFile, soundPage+"<button>Idle</button>", "rolled_back rolled_back"); !strings.Contains(d.Detail,
		"does nothing") || !maps.Equal(before, ownFiles(s.dir)) {
		t.Errorf("%+v", d)
	}
	s.apply(filepath.Join("public", "new", "note.txt"), "Hello", "applied restarted")
}
