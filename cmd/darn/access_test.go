package main

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/server/ops"
	"github.com/darn/darn/internal/testkit"
)

// records holds the ids of one of each kind, all the owner's.
type records struct {
	dir, commit, task, run, review, walk, finding, picture, intent string
}

func furnish(s *site) (r records) {
	s.t.Helper()
	testkit.Need(s.t, "node", "chromium", "git")
	r.dir = s.add(owner, "shop", shop(), "--start", "node server.js")
	testkit.Commit(s.t, r.dir)
	r.commit = strings.TrimSpace(testkit.Git(s.t, r.dir, "rev-parse", "HEAD"))
	s.darn("", "app", "add", "origin", "--git", "file://"+r.dir, "--owner", owner)
	task := s.ended(s.submit("POST /api/runs", object{"app_name": "shop", "command": testCart, "min_confidence": "certain"}))
	r.task, r.run, r.review = task.text("task_id"), task.text("run"), task.text("result.review")
	walk := s.do("POST /api/walks", object{"app_name": "shop"}).has(s.t, "findings.1.severity", "minor")
	r.walk, r.finding, r.picture = walk.text("walk_id"), walk.text("findings.1.finding_id"),
		filepath.Base(walk.text("findings.1.screenshot"))
	r.intent = s.do("POST "+ops.WalkFix+"/findings/"+r.finding+"/propose", nil).text("intent_id")
	return r
}

// rest calls a route, with each argument in its place.
func (s *site) rest(user, route string, args object) reply {
	s.t.Helper()
	body, query := object{}, url.Values{}
	for name, value := range args {
		if strings.Contains(route, "{"+name+"}") {
			route = strings.Replace(route, "{"+name+"}", fmt.Sprint(value), 1)
		} else {
			body[name], query[name] = value, []string{fmt.Sprint(value)}
		}
	}
	if strings.HasPrefix(route, "GET") {
		return s.call(user, route+"?"+query.Encode(), nil)
	}
	return s.call(user, route, body)
}

func TestEachRouteAndToolServesOnlyTheOwner(t *testing.T) {
	t.Parallel()
	s := newSite(t).serve()
	r := furnish(s)
	calls := []struct {
		operation string
		args      object // without any, it lists what the caller has
	}{
		{"list_apps", nil}, {"list_runs", nil}, {"list_reviews", nil}, {"list_walks", nil}, {"list_fix_intents", nil}, {"list_tasks", nil},
		{"list_runs", object{"app_name": "shop"}}, {"list_reviews", object{"app_name": "shop"}}, {"list_walks", object{"app_name": "shop"}},
		{"list_fix_intents", object{"walk_id": r.walk}},
		{"get_task", object{"task_id": r.task}}, {"follow_task", object{"task_id": r.task}}, {"cancel_task", object{"task_id": r.task}},
		{"get_run", object{"run_id": r.run}}, {"get_review", object{"review_id": r.review}},
		{"approve_review", object{"review_id": r.review}}, {"undo", object{"run_id": r.run}},
		{"reject_review", object{"review_id": r.review}},
		{"correct", object{"session_id": r.run, "correction": "Wrong file! It is in cart.js"}}, {"resume", object{"run_id": r.run}},
		{"upgrade", object{"app_name": "shop", "command": testCart, "all": true}},
		{"fix", object{"app_name": "shop", "command": testCart}}, {"verify", object{"app_name": "shop", "command": testCart}},
		{"run_job", object{"git_url": "file://" + r.dir, "commit": r.commit, "command": testCart}},
		{"get_app", object{"app_name": "shop"}}, {"list_tasks", object{"app_name": "shop"}}, {"get_report", object{"walk_id": r.walk}},
		{"list_findings", object{"walk_id": r.walk}}, {"get_finding", object{"finding_id": r.finding}},
		{"get_walk", object{"walk_id": r.walk}}, {"get_screenshot", object{"walk_id": r.walk, "name": r.picture}},
		{"diff_walks", object{"walk_id": r.walk, "baseline_walk_id": r.walk}}, {"run_fix_cycle", object{"walk_id": r.walk}},
		{"propose_fix", object{"finding_id": r.finding}}, {"get_fix_intent", object{"intent_id": r.intent}},
		{
			"apply_fix", object{
				"intent_id": r.intent, "target_file": "public/index.html", "patch": strings.Replace(shopPage, "tae", "tea", 1),
			},
		},
		{"close_finding", object{"finding_id": r.finding, "resolution": "fixed", "fix_intent_id": r.intent}},
		{"repair_finding", object{"finding_id": r.finding}}, {"walk_app", object{"app_name": "shop"}},
	}

	// The server itself says what there is to try.
	routes, tools := map[string]string{}, map[string]*tool{owner: s.overHTTP(owner, nil), other: s.overHTTP(other, nil)}
	for path, methods := range s.do("GET /openapi.json", nil).at("paths").(object) {
		for method, operation := range methods.(object) {
			routes[operation.(object)["operationId"].(string)] = strings.ToUpper(method) + " " + path
		}
	}
	untried := maps.Clone(routes)
	for _, c := range calls {
		delete(untried, c.operation)
		fronts := map[string]func(string) reply{"REST": func(user string) reply { return s.rest(user, routes[c.operation], c.args) }}
		if tools[owner].outputs[c.operation] != nil {
			fronts["MCP"] = func(user string) reply {
				if user == nobody {
					return s.call(user, "POST /mcp", object{
						"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": c.operation, "arguments": c.args},
					})
				}
				return tools[user].call(c.operation, c.args)
			}
		}
		for front, ask := range fronts {
			if got := ask(nobody); got.status != http.StatusUnauthorized {
				t.Errorf("%s %s as nobody: %v", front, c.operation, got)
			}
			shows := func(got reply) bool {
				return slices.ContainsFunc([]string{r.dir, r.run, r.walk},
					func(id string) bool { return strings.Contains(string(got.body), id) })
			}
			if got := ask(other); c.args != nil && got.text("error.code") != "forbidden" ||
				c.args == nil && (got.status != http.StatusOK || shows(got)) {
				t.Errorf("%s %s as another: %v", front, c.operation, got)
			}
			if got := ask(owner); got.status != http.StatusOK || c.args == nil && !shows(got) {
				t.Errorf("%s %s as the owner: %v", front, c.operation, got)
			}
		}
	}
	if left := slices.Sorted(maps.Keys(untried)); !slices.Equal(left, []string{"health", "metrics"}) {
		t.Errorf("not tried: %v", left)
	}
	for name := range tools[owner].outputs {
		if routes[name] == "" {
			t.Errorf("the tool %s is not tried", name)
		}
	}
	for user, want := range map[string]int{nobody: http.StatusUnauthorized, other: http.StatusOK} {
		if got := s.call(user, "GET /metrics", nil); got.status != want || strings.Contains(string(got.body), r.run) {
			t.Errorf("metrics as %q: %v", user, got)
		}
	}
	for _, token := range s.tokens {
		if strings.Contains(s.server.Output(), token) {
			t.Error("a token is in the log")
		}
	}
}

func TestWhatARequestMayNotDo(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	s := newSite(t).serve("--host", "darn.example")
	dir := s.add(owner, "shop", shop(), "--start", "node server.js")
	s.darn("", "app", "add", "repos", "--git", "file://"+dir+"/ours/", "--owner", owner)
	fix := func(key string, value any) object { return object{"app_name": "shop", "command": testCart, key: value} }
	job := func(address string) object {
		return object{"git_url": "file://" + dir + address, "commit": strings.Repeat("a", 40), "command": testCart}
	}
	for name, c := range map[string]struct {
		route   string
		body    any
		headers []string
		want    int
	}{
		"its own name":       {"GET /api/runs", nil, []string{"Host", "darn.example", "Origin", "https://darn.example"}, 200},
		"a foreign host":     {"GET /api/runs", nil, []string{"Host", "elsewhere.example"}, 403},
		"a foreign origin":   {"POST /mcp", "{}", []string{"Origin", "http://elsewhere.example"}, 403},
		"another port":       {"GET /api/runs", nil, []string{"Origin", "http://127.0.0.1:1"}, 403},
		"an opaque origin":   {"GET /api/runs", nil, []string{"Origin", "null"}, 403},
		"no app":             {"POST /api/runs", object{"command": testCart}, nil, 400},
		"a folder":           {"POST /api/runs", fix("app_name", dir), nil, 404},
		"a wider allowlist":  {"POST /api/runs", fix("allow", []string{"curl"}), nil, 422},
		"another sandbox":    {"POST /api/runs", fix("sandbox", "copy"), nil, 422},
		"an agent of theirs": {"POST /api/runs", fix("agent_cmd", "true"), nil, 422},
		"another program":    {"POST /api/runs", fix("command", "curl --version"), nil, 400},
		"another address":    {"POST /api/walks", object{"app_name": "shop", "app_url": s.url()}, nil, 400},
		"no scheme":          {"POST /api/walks", object{"app_name": "shop", "app_url": "//127.0.0.1:" + s.port}, nil, 400},
		"another VM":         {"POST /api/walks", object{"app_name": "shop", "vm_name": "db"}, nil, 400},
		"another repository": {"POST /api/jobs", job("/ours/../theirs"), nil, 403},
		"no such repository": {"POST /api/jobs", job("/ours/gone"), nil, 404},
		"no JSON":            {"POST /api/runs", "app_name=shop", nil, 400},
		"too much":           {"POST /api/runs", fix("command", strings.Repeat("x", 1<<20)), nil, 413},
		"too long a page":    {"GET /api/runs?limit=201", nil, nil, 422},
	} {
		if got := s.call(owner, c.route, c.body, c.headers...); got.status != c.want {
			t.Errorf("%s: %v", name, got)
		}
	}
	if got := s.call(nobody, "GET /api/runs", nil, "X-User-Id", owner); got.status != http.StatusUnauthorized {
		t.Errorf("a header was trusted: %v", got)
	}
	s.darn("", "token", "revoke", s.darn("", "token", "list", "--json").has(t, "tokens.0.user", owner).text("tokens.0.id"))
	s.call(owner, "GET /api/runs", nil).has(t, "error.code", "unauthorized")
}

func TestACallersCommandSeesNothingOfTheServersOrOfOthers(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node", "bwrap")
	secrets := testkit.Project(t, map[string]string{"key": "hidden", "open": "visible"})
	s := newSite(t, "DEPLOY_TOKEN=hidden", "REGION=hidden", "MIRROR=visible").serve("--pass-env", "MIRROR", "--hide", secrets+"/key")
	theirs := s.add(other, "theirs", map[string]string{"plan": "theirs"})
	s.add(owner, "ours", map[string]string{"look.js": `const fs = require("node:fs");
const read = (path) => { try { return fs.readFileSync(path, "latin1").slice(0, 7); } catch { return ""; } };
console.log([process.env.DEPLOY_TOKEN, process.env.REGION, process.env.MIRROR, ...process.argv.slice(2).map(read)].join());`})
	if _, err := os.Stat(s.home + "/darn.db"); err != nil {
		t.Fatal(err)
	}
	command := fmt.Sprintf("node look.js %s/darn.db %s/plan %s/key %[3]s/open", s.home, theirs, secrets)
	s.do("POST /api/runs", object{"app_name": "ours", "command": command}).has(t, "finalOutput", ",,visible,,,,visible\n")

	s.darn(theirs, "app", "add", "shared", "--owner", owner)
	s.do("POST /api/runs", object{"app_name": "ours", "command": command}).has(t, "finalOutput", ",,visible,,theirs,,visible\n")
}
