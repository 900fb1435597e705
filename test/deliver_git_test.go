package test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/testkit"
)

// withRemote commits a project, pushes it to a new repository on disk as the branch live, and returns that repository.
func withRemote(t *testing.T, dir string) string {
	t.Helper()
	remote := t.TempDir() + "/team/shop.git"
	testkit.Commit(t, dir)
	testkit.Shell(t, dir, "git init -q --bare -b live '"+remote+"' && git remote add origin '"+remote+
		"' && git push -q origin HEAD:live && echo mine >draft.txt && git add draft.txt")
	return remote
}

// pullsStandIn answers as GitHub does for pull requests, first with a limit on rate. It returns their bodies, by their branches.
func pullsStandIn(t *testing.T) map[string]string {
	t.Helper()
	bodies, branch, limited := map[string]string{}, "", false
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var pull struct{ Base, Head, Body string }
		_ = json.NewDecoder(r.Body).Decode(&pull)
		switch call := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/repos/team/shop"); {
		case !limited:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusForbidden)
			limited = true
		case r.Header.Get("Authorization") != "Bearer made-up-token" || len(pull.Body) > 65536:
			w.WriteHeader(http.StatusBadRequest)
		case call == "POST /pulls" && (bodies[pull.Head] != "" || pull.Base != "live" || pull.Head == pull.Base):
			w.WriteHeader(http.StatusUnprocessableEntity)
		case call == "GET /pulls" && r.URL.Query().Get("head") == "team:"+branch:
			fmt.Fprint(w, `[{"number": 7}]`)
		case call == "POST /pulls":
			branch = pull.Head
			fallthrough
		case call == "PATCH /pulls/7":
			bodies[branch] = pull.Body
			fmt.Fprint(w, `{"html_url": "https://github.example/pull/7"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	t.Setenv("GITHUB_API_URL", server.URL)
	t.Setenv("GITHUB_TOKEN", "made-up-token")
	t.Setenv("GITHUB_REPOSITORY", "")
	return bodies
}

func checkout(t *testing.T, dir string) string {
	t.Helper()
	return testkit.Git(t, dir, "status", "--porcelain", "--branch") +
		testkit.Git(t, dir, "log", "--branches", "--format=%H") + fmt.Sprint(ownFiles(dir))
}

func TestASecondApplyUpdatesTheSamePullRequest(t *testing.T) {
	var remote string
	s := ship(t, brokenPage, func(dir string, registered *app.App) { registered.Mode, remote = "github-pr", withRemote(t, dir) })
	bodies, before := pullsStandIn(t), checkout(t, s.dir)
	s.apply(pageFile, soundPage+"<p>", "applied not_needed")
	d, branch := s.apply(pageFile, soundPage, "applied not_needed"), "darn/"+s.walk.Findings[0].Fingerprint
	if len(bodies) != 1 || !strings.Contains(bodies[branch], "greeet is not defined") ||
		d.Detail != "https://github.example/pull/7" || checkout(t, s.dir) != before {
		t.Errorf("%+v: %q", d, bodies)
	}
	if testkit.Git(t, remote, "show", branch+":"+pageFile) != soundPage ||
		testkit.Git(t, remote, "diff", "--name-only", "live", branch) != pageFile+"\n" {
		t.Error("the branch is not the fix alone")
	}
	t.Setenv("GITHUB_TOKEN", "wrong")
	s.apply(pageFile, soundPage+"<hr>", "failed not_needed")
}

func TestACommandsFixIsOfferedAsAPullRequest(t *testing.T) {
	testkit.Need(t, "python3", "git")
	o := app.Options{
		Command: "python3 main.py", Dir: testkit.Project(t, map[string]string{"main.py": broken}), Home: t.TempDir(), PullRequest: true,
	}
	remote := withRemote(t, o.Dir)
	bodies, before := pullsStandIn(t), checkout(t, o.Dir)
	for range 2 {
		if r := fix(t, o); r.PullRequest == "" || r.Applied || len(bodies) != 1 || checkout(t, o.Dir) != before {
			t.Fatalf("%+v", r)
		}
	}
	for branch, body := range bodies {
		if testkit.Git(t, remote, "show", branch+":main.py") != mended ||
			testkit.Git(t, remote, "rev-list", "--count", branch) != "2\n" || !strings.Contains(body, "passes with it") {
			t.Error(body)
		}
	}
	// The remote does not have the line that is at fault here.
	testkit.Write(t, o.Dir, map[string]string{"main.py": strings.Replace(broken, "> 1", "> 0", 1)})
	if r := fix(t, o); r.PullRequest != "" || r.Review == nil || !strings.Contains(r.Next, "push or pull first") {
		t.Errorf("%+v", r)
	}
}

func TestAProviderIsWaitedForAndAHarmfulCommitIsTakenBack(t *testing.T) {
	var remote string
	var live atomic.Value
	var hooks atomic.Int32
	live.Store(brokenPage)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch page := live.Load().(string); {
		case r.URL.Path == "/hook/secret-key" && hooks.Add(1) == 1:
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		case r.URL.Path == "/hook/secret-key":
			built, _ := exec.CommandContext(r.Context(), "git", "-C", remote, "show", "live:"+pageFile).Output()
			time.AfterFunc(300*time.Millisecond, func() { live.Store(string(built)) })
		case page == "down":
			w.WriteHeader(http.StatusBadGateway)
		default:
			fmt.Fprint(w, page)
		}
	}))
	defer provider.Close()
	t.Parallel()
	s := ship(t, brokenPage, func(dir string, registered *app.App) {
		remote, registered.URL = withRemote(t, dir), provider.URL
		registered.Delivering = app.Delivering{
			Mode: "provider-redeploy", Branch: "live", DeployHook: provider.URL + "/hook/secret-key", Wait: 20,
		}
	})
	before := checkout(t, s.dir)
	s.apply(pageFile, "down", "rolled_back rolled_back")
	if log := testkit.Git(t, remote, "log", "--format=%s", "live"); !strings.HasPrefix(log, "Take back: Repair: ") ||
		live.Load() != brokenPage {
		t.Errorf("%q is live after:\n%s", live.Load(), log)
	}
	if s.apply(pageFile, soundPage, "applied restarted"); live.Load() != soundPage || hooks.Load() != 4 || checkout(t, s.dir) != before {
		t.Errorf("%q is live after %d calls", live.Load(), hooks.Load())
	}
	if shown, _ := json.Marshal([]any{must(s.Apps(t.Context()))(t), s.intent}); strings.Contains(string(shown), "secret-key") {
		t.Errorf("the hook is shown: %s", shown)
	}
}
