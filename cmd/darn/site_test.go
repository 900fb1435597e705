package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

type object = map[string]any

// The users of a site.
const nobody, owner, other = "", "owner", "other"

// A site is a folder of darn's own, with a token for each user, and perhaps a server.
type site struct {
	t          testing.TB
	home, port string
	env        []string
	tokens     map[string]string
	server     *testkit.Process
}

func newSite(t testing.TB, env ...string) *site {
	t.Helper()
	s := &site{t: t, home: t.TempDir(), port: testkit.FreePort(t), tokens: map[string]string{}}
	s.env = append([]string{"DARN_HOME=" + s.home, "DARN_DATABASE=", "XDG_CONFIG_HOME=" + t.TempDir()}, env...)
	for _, user := range []string{owner, other} {
		s.tokens[user] = s.darn("", "token", "create", "--json", user).text("token")
	}
	return s
}

func (s *site) command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("darn", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), s.env...)
	return cmd
}

// darn runs a command, which must not be refused. Its exit code is the reply's status.
func (s *site) darn(dir string, args ...string) reply {
	s.t.Helper()
	cmd, said := s.command(dir, args...), &bytes.Buffer{}
	cmd.Stderr = said
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		s.t.Fatalf("%s: %v\n%s%s", cmd, err, said, out)
	}
	return reply{status: cmd.ProcessState.ExitCode(), body: out}
}

// add registers a new project.
func (s *site) add(user, name string, files map[string]string, flags ...string) (dir string) {
	s.t.Helper()
	dir = testkit.Project(s.t, files)
	s.darn(dir, append([]string{"app", "add", name, "--dir", dir, "--owner", user}, flags...)...)
	return dir
}

func (s *site) url() string { return "http://127.0.0.1:" + s.port }

func (s *site) serve(flags ...string) *site {
	s.t.Helper()
	s.server = testkit.Start(s.t, s.command(s.t.TempDir(), append([]string{"serve", "--listen", "127.0.0.1:" + s.port}, flags...)...))
	s.server.Await(s.t, func() bool { return strings.Contains(s.server.Output(), `"serving"`) })
	return s
}

// call makes a request. A body that is no text is sent as JSON. Headers are names and values in turn.
func (s *site) call(user, route string, body any, headers ...string) reply {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	text, isText := body.(string)
	if !isText && body != nil {
		encoded, _ := json.Marshal(body)
		text = string(encoded)
	}
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url()+path, strings.NewReader(text))
	if err != nil {
		s.t.Fatal(err)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client(user).Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply{response.StatusCode, answer, response.Header}
}

// do makes a request of the owner's, which must succeed.
func (s *site) do(route string, body any, headers ...string) reply {
	s.t.Helper()
	r := s.call(owner, route, body, headers...)
	if r.status > http.StatusAccepted {
		s.t.Fatalf("%s: %v", route, r)
	}
	return r
}

// submit begins long work, and returns its task.
func (s *site) submit(route string, body any) reply {
	s.t.Helper()
	return s.do(route, body, "Prefer", "respond-async")
}

// ended waits for the end of a task.
func (s *site) ended(task reply) reply {
	s.t.Helper()
	testkit.Await(s.t, "the task has ended", func() bool {
		task = s.do("GET /api/tasks/"+task.text("task_id"), nil)
		return task.text("status") != "queued" && task.text("status") != "running"
	})
	return task
}

func (s *site) client(user string) *http.Client {
	return &http.Client{Transport: bearer(s.tokens[user])}
}

type bearer string

// Each request has a connection of its own, since tests restart their servers.
var transport = &http.Transport{DisableKeepAlives: true}

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); token != "" {
		r.Header.Set("Authorization", "Bearer "+string(token))
	}
	return transport.RoundTrip(r)
}

type reply struct {
	status int
	body   []byte
	header http.Header
}

func (r reply) String() string { return fmt.Sprintf("%d %.3000s", r.status, r.body) }

// at returns the value at a path such as "bugs.0.state", or nil.
func (r reply) at(path string) (value any) {
	_ = json.Unmarshal(r.body, &value)
	for key := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, _ := value.([]any)
		fields, _ := value.(object)
		if i, err := strconv.Atoi(key); err == nil && i < len(list) {
			value = list[i]
		} else {
			value = fields[key]
		}
	}
	return value
}

func (r reply) text(path string) string { return fmt.Sprint(r.at(path)) }

func (r reply) count(path string) int {
	list, _ := r.at(path).([]any)
	return len(list)
}

// has fails unless the values at some paths are as given. They are paths and texts in turn.
func (r reply) has(t testing.TB, pairs ...string) reply {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.text(pairs[i]); got != pairs[i+1] {
			t.Fatalf("%s is %q, not %q: %v", pairs[i], got, pairs[i+1], r)
		}
	}
	return r
}

const (
	brokenCart = "exports.total = (prices) => prices.reduce((sum, price) => sum + prcie, 0);\n"
	soundCart  = "exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n"
	farCart    = "exports.total = (prices) => prices.join(\"\");\n" // no small edit repairs it
	cartTest   = "require(\"node:assert\").equal(require(\"./cart.js\").total([1, 2]), 3);\n"
	shopPage   = `<title>Shop</title><h1>Tea and biscuits</h1><img src="/tae.svg"><p><a href="/basket.html">Your basket</a>`
	testCart   = "node cart.test.js"
)

// shop is a web app with a missing picture and a button that throws, and a project whose test fails.
func shop() map[string]string {
	return map[string]string{
		"cart.js": brokenCart, "cart.test.js": cartTest, "public/index.html": shopPage,
		"public/tea.svg":     `<svg xmlns="http://www.w3.org/2000/svg"/>`,
		"public/basket.html": `<title>Basket</title><h1>Your basket</h1><button onclick="throw new Error('<img src=x onerror=alert(1)>')">Add up</button>`,
		"server.js": `const fs = require("node:fs");
require("node:http").createServer((request, response) => {
  const file = "public" + (request.url === "/" ? "/index.html" : request.url);
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": file.endsWith("svg") ? "image/svg+xml" : "text/html" }).end(fs.readFileSync(file));
}).listen(process.env.PORT, "127.0.0.1");
`,
	}
}

// A barrier holds a command up until it is opened.
type barrier struct {
	line    string        // that of a command which waits at it
	reached chan struct{} // has a value for each time that one has come
	waiting *atomic.Int32
	open    func()
}

func newBarrier(t *testing.T) barrier {
	opened, open := context.WithCancel(t.Context())
	b := barrier{reached: make(chan struct{}, 1000), waiting: &atomic.Int32{}, open: open}
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		b.waiting.Add(1)
		defer b.waiting.Add(-1)
		b.reached <- struct{}{}
		select {
		case <-opened.Done():
		case <-r.Context().Done():
		}
	}))
	t.Cleanup(server.Close)
	b.line = fmt.Sprintf(`node -e 'require("http").get("%s", () => process.exit())'`, server.URL)
	return b
}

func (b barrier) await(t *testing.T) {
	t.Helper()
	testkit.Await(t, "a command is at the barrier", func() bool { return len(b.reached) > 0 })
	<-b.reached
}
