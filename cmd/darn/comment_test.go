package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

// A thread stands in for the request from the branch "change" to "base", on GitHub and on GitLab. Both refuse a line that
// the diff does not show.
type thread struct {
	*forge
	head     string
	readOnly bool
	notes    []*threadNote
}

type threadNote struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	Type any    `json:"type"`
	User object `json:"user"`
	By   object `json:"author"`

	first, last int
}

const (
	// The diff shows lines 5 to 11 of it, and adds line 8.
	longCart = "// 1\n// 2\n// 3\n// 4\n// 5\n// 6\nexports.total = (prices) => prices.reduce((sum, price) => sum +\n  %s, 0);\n// 9\n// 10\n// 11\n"
	onGitLab = "/projects/1/merge_requests/7"
)

func newThread(t *testing.T, line string) *thread {
	f := newForge(t, map[string]string{"cart.js": fmt.Sprintf(longCart, "+price"), "cart.test.js": cartTest})
	testkit.Shell(t, f.work, "git branch base && git checkout -qb change")
	testkit.Write(t, f.work, map[string]string{"cart.js": fmt.Sprintf(longCart, line)})
	// The base moves on, so that the lines of the merge are not those of the change.
	testkit.Shell(t, f.work, `git commit -qam change && git checkout -q main && sed -i '1i // 0' cart.js && git commit -qam more &&
		git merge -q --no-edit change && git push -q `+f.bare+" HEAD:refs/heads/merge")
	h := &thread{forge: f, head: strings.TrimSpace(testkit.Git(t, f.work, "rev-parse", "change"))}
	f.api = h
	return h
}

func (h *thread) add(body string, first, last int) {
	n := &threadNote{ID: len(h.notes) + 1, Body: body, User: object{"login": "actions[bot]", "type": "Bot"}, By: object{"id": 1}}
	if n.first, n.last = first, last; last > 0 {
		n.Type = "DiffNote"
	}
	h.notes = append(h.notes, n)
}

func (h *thread) live(keep func(*threadNote) bool) []*threadNote {
	return slices.DeleteFunc(append([]*threadNote{}, h.notes...), func(n *threadNote) bool { return n.Body == "" || !keep(n) })
}

func inline(n *threadNote) bool { return n.last > 0 }
func plain(n *threadNote) bool  { return n.last == 0 }

func (h *thread) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+pushToken || h.readOnly && r.Method != http.MethodGet {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	handle := h.write
	if r.Method == http.MethodGet {
		handle = h.get
	}
	answer := handle(r)
	if answer == nil {
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (h *thread) get(r *http.Request) any {
	_, hunks, _ := strings.Cut(testkit.Git(h.t, h.work, "diff", "base", "change"), "+++ b/cart.js\n")
	switch strings.TrimPrefix(r.URL.Path, "/repos/team/shop") {
	case "/user":
		return object{"id": 1}
	case "/pulls/7", onGitLab:
		return object{"head": object{"sha": h.head}, "diff_refs": object{"base_sha": "b", "start_sha": "s", "head_sha": h.head}}
	case "/pulls/7/files", onGitLab + "/diffs":
		return []object{{"filename": "cart.js", "patch": hunks, "old_path": "cart.js", "new_path": "cart.js", "diff": hunks}}
	case "/contents/cart.js", "/projects/1/repository/files/cart.js":
		return object{"content": []byte(testkit.Git(h.t, h.work, "show", r.URL.Query().Get("ref")+":cart.js"))}
	case "/issues/7/comments":
		return h.live(plain)
	case "/pulls/7/comments":
		return h.live(inline)
	case onGitLab + "/notes":
		return h.live(func(*threadNote) bool { return true })
	}
	return nil
}

func (h *thread) write(r *http.Request) any {
	var sent struct {
		Body     string
		Commit   string `json:"commit_id"`
		Comments []struct {
			Body  string
			Line  int
			Start int `json:"start_line"`
		}
		Position struct {
			Head string `json:"head_sha"`
			Old  int    `json:"old_line"`
			New  int    `json:"new_line"`
		}
	}
	_ = json.NewDecoder(r.Body).Decode(&sent)
	id, _ := strconv.Atoi(r.URL.Path[strings.LastIndexByte(r.URL.Path, '/')+1:])
	switch at := sent.Position; {
	case len(sent.Body) > 65536:
		return nil
	case id > 0:
		h.notes[id-1].Body = sent.Body
	case strings.HasSuffix(r.URL.Path, "/reviews"):
		for _, c := range sent.Comments {
			if sent.Commit != h.head || cmp.Or(c.Start, c.Line) < 5 || c.Line > 11 || c.Start >= c.Line {
				return nil
			}
			h.add(c.Body, cmp.Or(c.Start, c.Line), c.Line)
		}
	case strings.HasSuffix(r.URL.Path, "/discussions"):
		var above int
		_, block, _ := strings.Cut(sent.Body, "```suggestion:")
		_, _ = fmt.Sscanf(block, "-%d+0", &above)
		if at.Head != h.head || at.New < 5 || at.New > 11 || (at.Old == 0) != (at.New == 8) {
			return nil
		}
		h.add(sent.Body, at.New-above, at.New)
	default:
		h.add(sent.Body, 0, 0)
	}
	return object{}
}

// applied returns the change's cart once each suggestion is taken.
func (h *thread) applied() string {
	lines := strings.SplitAfter(testkit.Git(h.t, h.work, "show", "change:cart.js"), "\n")
	for _, n := range slices.Backward(h.live(inline)) {
		lines = slices.Replace(lines, n.first-1, n.last, regexp.MustCompile("(?s)```suggestion[^\n]*\n(.*)```").FindStringSubmatch(n.Body)[1])
	}
	return strings.Join(lines, "")
}

func (h *thread) runAction(dir, commit string) job {
	return h.act(dir, map[string]string{"command": testCart}, map[string]string{"GITHUB_EVENT_NAME": "pull_request"},
		fmt.Sprintf(`{"pull_request": {"number": 7, "head": {"sha": %q}}}`, commit))
}

func TestTheActionSuggestsItsPatchAndKeepsOneComment(t *testing.T) {
	t.Parallel()
	h := newThread(t, "prcie")
	dir := h.checkout("merge", 1)
	j := h.runAction(dir, h.head)
	if h.applied() != fmt.Sprintf(longCart, "price") || len(h.notes) != 2 {
		t.Fatalf("%s\n%+v", h.applied(), j)
	}
	// A person's comment that begins as darn's does stays as it is.
	own := h.live(plain)[0]
	mimic := &threadNote{ID: own.ID, Body: own.Body, User: object{"login": "someone", "type": "User"}}
	h.notes[own.ID-1], own.ID = mimic, 3
	h.notes = append(h.notes, own)
	if j = h.runAction(dir, h.head); len(h.notes) != 3 {
		t.Errorf("a second run has left %d notes: %+v", len(h.notes), j)
	}
	testkit.Git(t, dir, "apply", j.artifact+"/darn.patch")
	if j = h.runAction(dir, "earlier"); !strings.Contains(j.summary, "later commit") || own.Body != mimic.Body {
		t.Errorf("%+v", j)
	}
	if j = h.runAction(dir, h.head); !strings.Contains(own.Body, "The command passed") || !strings.Contains(mimic.Body, "proven patch") {
		t.Errorf("%s\n%+v", own.Body, j)
	}
	h.readOnly = true
	if j = h.runAction(dir, h.head); !j.passed || !strings.Contains(j.summary, "pull-requests: write") {
		t.Errorf("%+v", j)
	}
}

func TestAPatchOutsideTheDiffIsOnlyShown(t *testing.T) {
	t.Parallel()
	h := newThread(t, "price")
	dir := h.checkout("merge", 1)
	testkit.Shell(t, dir, `echo 'console.log((1);' >>cart.test.js`)
	j := h.runAction(dir, h.head)
	if j.status() != "proven" || len(h.notes) != 1 || !strings.Contains(h.notes[0].Body, "lines that this diff does not show") {
		t.Errorf("%d notes: %+v", len(h.notes), j)
	}
}

func TestTheRecipeForGitLabSuggestsItsPatch(t *testing.T) {
	t.Parallel()
	var jobs map[string]any
	readYAML(t, "examples/gitlab-ci.yml", &jobs)
	h := newThread(t, "prcie")
	dir := h.checkout("merge", 1)
	for _, name := range []string{"darn-fix", "darn-comment", "darn-comment"} {
		if log, passed := runScript(t, dir, scriptOf(jobs[name]), map[string]string{
			"TEST_COMMAND": testCart, "SETUP_COMMAND": "true", "DARN_HOME": t.TempDir(), "GITLAB_TOKEN": pushToken, "CI_API_V4_URL": h.url,
			"CI_MERGE_REQUEST_PROJECT_ID": "1", "CI_MERGE_REQUEST_IID": "7", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA": h.head,
		}); !passed {
			t.Fatal(log)
		}
	}
	if h.applied() != fmt.Sprintf(longCart, "price") || len(h.notes) != 2 {
		t.Errorf("%d notes make %s", len(h.notes), h.applied())
	}
}
