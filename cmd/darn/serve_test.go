package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/darn/darn/internal/testkit"
)

// held returns the arguments of a fix whose command waits at a barrier.
func held(b barrier) object { return object{"app_name": "shop", "command": b.line + " && " + testCart} }

func TestLongWorkIsFollowedAndCancelled(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, b := newSite(t).serve("--parallel", "1", "--max-queue", "2"), newBarrier(t)
	dir := s.add(owner, "shop", shop())
	running := s.submit("POST /api/runs", held(b))
	b.await(t)
	waiting := s.submit("POST /api/runs", held(b))
	if got := s.call(owner, "POST /api/runs", held(b)); got.status != http.StatusTooManyRequests || got.header.Get("Retry-After") == "" {
		t.Errorf("past the queue's limit: %v", got)
	}
	s.do("GET "+waiting.header.Get("Location"), nil).has(t, "status", "queued")
	s.do("GET /api/runs/"+running.text("run"), nil).has(t, "status", "running")

	s.do("POST "+running.header.Get("Location")+"/cancel", nil).has(t, "status", "cancelled")
	s.do("GET /api/runs/"+running.text("run"), nil).has(t, "stopReason", "interrupted")
	if b.await(t); testkit.Read(t, dir, "cart.js") != brokenCart {
		t.Error("a cancelled run has written")
	}

	b.open()
	events := "GET " + waiting.header.Get("Location") + "/events"
	stream := string(s.do(events, nil).body)
	_, end, _ := strings.Cut(stream, "event: end\ndata: ")
	reply{body: []byte(end)}.has(t, "status", "done", "result.status", "repaired")
	if later := string(s.do(events, nil, "Last-Event-ID", "1").body); !strings.Contains(stream, "id: 1\nevent: progress") ||
		strings.Contains(later, "id: 1\n") || !strings.Contains(later, "id: 2\n") {
		t.Errorf("%s\nand after the first:\n%s", stream, later)
	}
	page := s.do("GET /api/runs?limit=1", nil).has(t, "runs.0.run", waiting.text("run"))
	s.do("GET /api/runs?limit=1&cursor="+page.text("next_cursor"), nil).has(t, "runs.0.run", running.text("run"), "next_cursor", "<nil>")
}

func TestACallerWhoHangsUpCancels(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, b := newSite(t).serve(), newBarrier(t)
	s.add(owner, "shop", shop())
	ctx, hangUp := context.WithCancel(t.Context())
	body, _ := json.Marshal(held(b))
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.url()+"/api/runs", strings.NewReader(string(body)))
	go func() { <-b.reached; hangUp() }()
	if _, err := s.client(owner).Do(request); err == nil {
		t.Fatal("it was answered")
	}
	testkit.Await(t, "it is cancelled", func() bool { return s.do("GET /api/tasks", nil).text("tasks.0.status") == "cancelled" })
}

func TestWorkSurvivesARestart(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	for signal, exit := range map[syscall.Signal]int{syscall.SIGTERM: 0, syscall.SIGKILL: -1} {
		s, b := newSite(t).serve(), newBarrier(t)
		dir := s.add(owner, "shop", shop())
		task := s.submit("POST /api/runs", held(b))
		b.await(t)
		if got := s.server.End(signal); got != exit {
			t.Errorf("%v: exit code %d", signal, got)
		}
		b.open()
		s.serve().ended(task).has(t, "status", "done", "result.run", task.text("run"), "result.applied", "true")
		if runs := s.do("GET /api/runs", nil); runs.count("runs") != 1 || testkit.Read(t, dir, "cart.js") != soundCart {
			t.Errorf("%v: %v", signal, runs)
		}
	}
}

func TestTheRateIsEachUsersOwn(t *testing.T) {
	t.Parallel()
	s := newSite(t).serve("--rate", "1")
	testkit.Await(t, "the rate is reached", func() bool { return s.call(owner, "GET /api/apps", nil).status == http.StatusTooManyRequests })
	s.call(other, "GET /api/apps", nil).has(t, "user", other)
	if got := s.call(other, "GET /metrics", nil); !strings.Contains(string(got.body),
		`darn_http_requests_total{route="GET /api/apps",status="429"} 1`) {
		t.Error(got)
	}
	s.call(nobody, "GET /healthz", nil).has(t, "status", "ok")
}

func resolve(t testing.TB, text []byte) *jsonschema.Resolved {
	t.Helper()
	var schema jsonschema.Schema
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestRealResultsFitThePublishedSchema(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s, schema := newSite(t), resolve(t, []byte(testkit.Read(t, "../../docs", "result.schema.json")))
	for _, c := range []struct{ cart, flags, status, stop string }{
		{soundCart, "", "noop", "noop"},
		{brokenCart, "", "repaired", "success"},
		{brokenCart, "--min-confidence certain", "repaired", "success"},
		{brokenCart, "--repair-mode none", "failed", "noop"},
		{strings.Replace(soundCart, "+", "-", 1), "", "repaired", "success"},
		{brokenCart + "exports.total([1]);\nthrow new Error('closed');\n", "--strategies names", "partial", "noop"},
		{"require('left-pad');\n", "", "failed", "environment"},
	} {
		dir := testkit.Project(t, map[string]string{
			"cart.js": c.cart, "cart.test.js": cartTest, "package.json": `{"dependencies": {"left-pad": "1"}}`,
		})
		result := s.darn(dir, append([]string{"fix", testCart, "--json"}, strings.Fields(c.flags)...)...).
			has(t, "status", c.status, "stopReason", c.stop).at("").(object)
		if err := schema.Validate(result); err != nil {
			t.Errorf("%+v: %v", c, err)
		}
		if result["stopReason"] = "whim"; schema.Validate(result) == nil {
			t.Error("the schema takes any reason")
		}
	}
}

func TestSchemathesisFindsNoFault(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "schemathesis")
	s := newSite(t).serve("--offline")
	r := furnish(s)
	// Made-up ids would never get past the check of their owner.
	config := fmt.Sprintf("[parameters]\nrun_id = %q\nsession_id = %[1]q\nreview_id = %q\ntask_id = %q\nwalk_id = %q\nbaseline_walk_id = %[4]q\nfinding_id = %q\nintent_id = %q\napp_name = \"shop\"\n",
		r.run, r.review, r.task, r.walk, r.finding, r.intent)
	for _, config := range []string{"", config} {
		cmd := exec.CommandContext(t.Context(), "schemathesis", "run", s.url()+"/openapi.json", "--header",
			"Authorization: Bearer "+s.tokens[owner], "--seed", "1", "--max-examples", "10",
			"--phases", "coverage,fuzzing", "--checks",
			"not_a_server_error,content_type_conformance,response_schema_conformance", "--request-timeout", "120")
		if config != "" {
			// With a real finding, each of its many cases would be a whole repair and a walk.
			cmd.Args = append(cmd.Args, "--exclude-operation-id", "repair_finding")
		}
		cmd.Dir = testkit.Project(t, map[string]string{"schemathesis.toml": config})
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
	}
}
