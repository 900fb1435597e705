package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/testkit"
)

var revisions = []string{"2025-11-25", "2026-07-28"}

// A tool is a client's way to the tools.
type tool struct {
	t       testing.TB
	session *sdk.ClientSession
	outputs map[string]*jsonschema.Resolved
}

func connect(t testing.TB, transport sdk.Transport, revision string, o *sdk.ClientOptions) *tool {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, o).
		Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != revision {
		t.Fatalf("the revision is %s", got)
	}
	c := &tool{t, session, map[string]*jsonschema.Resolved{}}
	for listed, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		schema, _ := json.Marshal(cmp.Or[any](listed.OutputSchema, true))
		c.outputs[listed.Name] = resolve(t, schema)
	}
	return c
}

func (s *site) endpoint(user string) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: s.url() + "/mcp", HTTPClient: s.client(user)}
}

func (s *site) overHTTP(user string, o *sdk.ClientOptions) *tool {
	return connect(s.t, s.endpoint(user), revisions[1], o)
}

// call holds a reply to the tool's own schema. An error's status is 400.
func (c *tool) call(name string, args object) reply {
	c.t.Helper()
	params := &sdk.CallToolParams{Name: name, Arguments: args}
	params.SetProgressToken("progress")
	result, err := c.session.CallTool(c.t.Context(), params)
	if err != nil {
		c.t.Fatal(err)
	}
	r := reply{status: http.StatusOK, body: []byte(result.Content[0].(*sdk.TextContent).Text)}
	if result.IsError {
		r.status = http.StatusBadRequest
	} else if err := c.outputs[name].Validate(result.StructuredContent); err != nil {
		c.t.Errorf("%s: %v", name, err)
	}
	return r
}

// eachWay runs a test with each transport and revision, in a new shop.
func eachWay(t *testing.T, test func(t *testing.T, dir string, connect func(*sdk.ClientOptions) *tool)) {
	testkit.Need(t, "node")
	for _, revision := range revisions {
		for _, way := range []string{"stdio", "http"} {
			t.Run(way+" "+revision, func(t *testing.T) {
				t.Parallel()
				s := newSite(t)
				dir := s.add(owner, "shop", shop())
				test(t, dir, func(o *sdk.ClientOptions) *tool {
					if way == "http" {
						return connect(t, s.serve().endpoint(owner), revision, o)
					}
					return connect(t, &sdk.CommandTransport{Command: s.command(dir, "mcp", "--user", owner)}, revision, o)
				})
			})
		}
	}
}

func TestABugIsRepairedThroughSampling(t *testing.T) {
	t.Parallel()
	eachWay(t, func(t *testing.T, dir string, connect func(*sdk.ClientOptions) *tool) {
		testkit.Write(t, dir, map[string]string{"cart.js": farCart})
		// The first answer is a cheat, which the gate must refuse.
		answers := []string{"exports.total = (prices) => 3;\n", soundCart}
		var asked, told atomic.Int32
		c := connect(&sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { told.Add(1) },
			CreateMessageHandler: func(_ context.Context, request *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
				if brief := request.Params.Messages[0].Content.(*sdk.TextContent).Text; !strings.Contains(brief, "prices.join") {
					t.Errorf("the brief lacks the failure: %s", brief)
				}
				return &sdk.CreateMessageResult{
					Role: "assistant", Model: "test", Content: &sdk.TextContent{Text: "```js\n" + answers[min(asked.Add(1)-1, 1)] + "```"},
				}, nil
			},
		})
		got := c.call("fix", object{
			"app_name": "shop", "command": testCart, "repair_mode": "sampling", "min_confidence": "guess",
		}).has(t, "applied", "true", "cost.modelCalls", "2")
		if testkit.Read(t, dir, "cart.js") != soundCart || !strings.Contains(got.text("next"), "undo") || told.Load() == 0 {
			t.Errorf("after %d notifications: %v", told.Load(), got)
		}
	})
}

func TestACancelledCallWritesNothing(t *testing.T) {
	t.Parallel()
	eachWay(t, func(t *testing.T, dir string, connect func(*sdk.ClientOptions) *tool) {
		c, b := connect(nil), newBarrier(t)
		c.call("fix", object{"app_name": "shop", "repair_mode": "sampling"}).has(t, "error.message", "This client does not offer sampling.")
		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-b.reached; cancel() }()
		if _, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: "fix", Arguments: held(b)}); err == nil {
			t.Fatal("it was answered")
		}
		testkit.Await(t, "the command has been ended", func() bool { return b.waiting.Load() == 0 })
		if b.open(); testkit.Read(t, dir, "cart.js") != brokenCart {
			t.Error("it has written")
		}
		var resumed reply
		testkit.Await(t, "the run has stopped", func() bool {
			resumed = c.call("resume", object{"app_name": "shop"})
			return resumed.text("error.code") != "conflict"
		})
		resumed.has(t, "applied", "true")
	})
}

func TestALongReplyIsShortened(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s := newSite(t)
	s.add(owner, "empty", nil)
	got := s.serve().overHTTP(owner, nil).call("fix",
		object{"app_name": "empty", "command": `node -e 'console.log("first\n" + "é\n".repeat(1e4) + "last")'`}).
		has(t, "shortened", "These are not whole: finalOutput.")
	if output := got.text("finalOutput"); len(got.body) > 16<<10 || !strings.HasPrefix(output, "first") ||
		!strings.HasSuffix(output, "last\n") {
		t.Error(got)
	}
}

func (s *site) ownServer(dir string, args ...string) sdk.Transport {
	return &sdk.CommandTransport{Command: s.command(dir, append([]string{"mcp"}, args...)...)}
}

func TestAProjectsOwnServerSparesTheAgentsContext(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	files := map[string]string{}
	for i := range 6 {
		files[fmt.Sprintf("cart%d.js", i)] = brokenCart
		files["all.js"] += fmt.Sprintf("require('./cart%d').total([1]);\n", i)
	}
	c := connect(t, newSite(t).ownServer(testkit.Project(t, files)), revisions[1], nil)
	list, err := c.session.ListTools(t.Context(), nil)
	if text, _ := json.Marshal(list); err != nil || len(text) >= 8000 {
		t.Errorf("the list has %d bytes: %v", len(text), err)
	}
	for _, listed := range list.Tools {
		if reads := regexp.MustCompile(`^(get|list|diff|describe)_`).MatchString(listed.Name); listed.Annotations.ReadOnlyHint != reads {
			t.Errorf("%s has %+v", listed.Name, listed.Annotations)
		}
	}
	for _, op := range ops.Table {
		if op.Tool && c.outputs[op.Name] == nil {
			t.Errorf("%s is not listed", op.Name)
		}
	}
	c.call("describe_tool", object{"name": "fix"}).has(t, "inputSchema.properties.maxAttempts.maximum", "5")
	c.call("describe_tool", object{"name": "approve_review"}).has(t, "error.code", "not_found")
	c.call("fix", object{"command": "uname"}).has(t, "error.hint", "If it is meant to run, start darn with --allow uname.")
	got := c.call("fix", object{"command": "node all.js", "maxAttempts": 2}).has(t, "applied", "true", "files.5", "cart5.js")
	whole := c.call("get_run", object{"run_id": got.text("run")}).has(t, "fixes.5.result", "success")
	// A reply is sent twice: as a text, and as structured content.
	if 2*len(got.body) >= 3000 || strings.Count(whole.text("diff"), "\n+"+soundCart) != 6 {
		t.Error(got, whole)
	}
	got = c.call("fix", object{"command": `node -e 'console.log("noise\n".repeat(1e4)); throw new Error("lost")'`, "repair_mode": "none"})
	if len(got.body) >= 3000 || !strings.Contains(got.text("bugs.0.message"), "lost") ||
		!strings.Contains(got.text("shortened"), "get_run") || strings.Contains(got.text("next"), "--repair-mode") {
		t.Error(got)
	}
}

func TestACallEndsWithItsBudgetAndWritesNothingLater(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, b := newSite(t), newBarrier(t)
	dir := s.add(owner, "shop", shop())
	c, args := connect(t, s.ownServer(dir, "--user", owner), revisions[1], nil), held(b)
	c.call("fix", object{"budget": "soon"}).has(t, "error.code", "invalid")
	args["budget"], args["timeout"] = 2000, 600_000
	got := c.call("fix", args).has(t, "stopReason", "budget", "applied", "false")
	testkit.Await(t, "the command has been ended", func() bool { return b.waiting.Load() == 0 })
	if b.open(); testkit.Read(t, dir, "cart.js") != brokenCart || !strings.Contains(got.text("next"), "ran out. To go on, call resume") ||
		strings.Contains(string(got.body), " --") {
		t.Error(got)
	}
	c.call("resume", object{"run_id": got.text("run")}).has(t, "applied", "true")
	c.call("list_reviews", object{"status": "pending"}).has(t, "reviews", "[]")
}

func TestStrengthIsAskedForBySettingsAndByACaller(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "git")
	const test = "require('assert').equal(require('./fee').fee(%d), %d);\n"
	dir := testkit.Project(t, map[string]string{"fee.js": "exports.fee = (total) => 5;\n", "test.js": fmt.Sprintf(test, 10, 5)})
	testkit.Commit(t, dir)
	testkit.Write(t, dir, map[string]string{
		"fee.js": "exports.fee = (total) => {\n  return total >= 40 ? 0 : 5;\n};\n", "darn.toml": "command = 'node test.js'\n",
		"test.js": fmt.Sprintf(test, 10, 5) + fmt.Sprintf(test, 90, 0),
	})
	s := newSite(t)
	c := connect(t, s.ownServer(dir, "--budget", "10m"), revisions[1], nil)
	c.call("verify", nil).has(t, "verdict", "PASS", "strength", "<nil>")
	got := c.call("verify", object{"strength": true}).has(t, "verdict", "PASS", "strength.survivors.0.line", "2")
	if !strings.Contains(got.text("notes"), "fault_survives") {
		t.Error(got)
	}
	testkit.Write(t, dir, map[string]string{"darn.toml": "command = 'node test.js'\nmin-strength = 100\n"})
	c.call("verify", object{"min_strength": 1}).has(t, "verdict", "FAIL", "reasons.0.code", "weak_tests")
	s.darn(dir, "verify", "--since", "HEAD", "--json").has(t, "verdict", "FAIL", "reasons.0.code", "weak_tests")
}

// Codex sends no cancel, and passes on few variables.
func TestTheManualsRecipeHasCodexWaitForTheBudget(t *testing.T) {
	_, recipe, _ := strings.Cut(testkit.Read(t, "../../docs", "server.md"), "[mcp_servers.darn]")
	recipe, _, _ = strings.Cut(recipe, "```")
	var server struct {
		Args      []string
		Timeout   float64  `toml:"tool_timeout_sec"`
		Variables []string `toml:"env_vars"`
	}
	if err := toml.Unmarshal([]byte(recipe), &server); err != nil || len(server.Args) != 3 {
		t.Fatal(recipe, err)
	}
	if budget, err := time.ParseDuration(server.Args[2]); err != nil || budget.Seconds()+5 >= server.Timeout || server.Variables == nil {
		t.Error(server, err)
	}
}

func TestCodexGetsNoLongerThanItIsKnownToWait(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	for flags, refused := range map[string]bool{"": true, "--budget 5m": false} {
		session, err := sdk.NewClient(&sdk.Implementation{Name: "codex-mcp-client"}, nil).
			Connect(t.Context(), newSite(t).ownServer(testkit.Project(t, shop()), strings.Fields(flags)...), nil)
		if err != nil {
			t.Fatal(err)
		}
		result, err := session.CallTool(t.Context(),
			&sdk.CallToolParams{Name: "fix", Arguments: object{"command": testCart, "budget": 120_000}})
		if session.Close(); err != nil || result.IsError != refused {
			t.Errorf("with %q: %v, %v", flags, result, err)
		}
	}
}

func TestTheTypeScriptClientsCallTheTools(t *testing.T) {
	t.Parallel()
	s, client := newSite(t).serve(), testkit.Project(t, map[string]string{"client.mjs": testkit.Read(t, "testdata", "client.mjs")})
	testkit.NodeModules(t, client, "@modelcontextprotocol/sdk@1", "@modelcontextprotocol/client@2")
	dir := s.add(owner, "shop", shop())
	cmd := exec.CommandContext(t.Context(), "node", "client.mjs", dir, s.url()+"/mcp", s.tokens[owner])
	cmd.Dir, cmd.Env = client, append(os.Environ(), s.env...)
	if out, err := cmd.CombinedOutput(); err != nil || strings.Count(string(out), "works") != 4 {
		t.Errorf("%v\n%s", err, out)
	}
}
