package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/darn/darn/internal/testkit"
)

const pushToken = "made-up-token"

// A forge serves one repository with real git, takes pushes only with the token, and stands in for the API of pull requests.
type forge struct {
	t               *testing.T
	url, bare, work string
	pulls           chan object
	// refuses is "early" if the token may open no pull request, and "late" if that shows only for one that is sound.
	refuses string
	// api, if set, answers for a pull request or a merge request.
	api http.Handler
}

func newForge(t *testing.T, files map[string]string) *forge {
	testkit.Need(t, "git", "node", "bash")
	f := &forge{t: t, work: testkit.Project(t, files), bare: t.TempDir() + "/shop.git", pulls: make(chan object, 10)}
	testkit.Commit(t, f.work)
	testkit.Shell(t, f.work, "git clone -q --bare . "+f.bare+" && cd "+f.bare+
		" && git config http.receivepack true && git config receive.advertisePushOptions true")
	testkit.Write(t, f.bare, map[string]string{"hooks/pre-receive": "#!/bin/sh\nenv | grep ^GIT_PUSH_OPTION_ >options; true\n"})
	git, _ := exec.LookPath("git")
	backend := &cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(f.bare), "GIT_HTTP_EXPORT_ALL=1"},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, password, _ := r.BasicAuth()
		var pull object
		switch {
		case r.URL.Path == "/repos/team/shop/pulls" && r.Header.Get("Authorization") == "Bearer "+pushToken &&
			json.NewDecoder(r.Body).Decode(&pull) == nil:
			f.openPull(w, pull)
		case f.api != nil && !strings.HasPrefix(r.URL.Path, "/shop.git"):
			f.api.ServeHTTP(w, r)
		case strings.Contains(r.URL.String(), "receive-pack") && password != pushToken:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		default:
			backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func (f *forge) openPull(w http.ResponseWriter, pull object) {
	switch {
	case pull["head"] == pull["base"] && f.refuses != "early":
		http.Error(w, "No commits between them", http.StatusUnprocessableEntity)
	case f.refuses != "":
		http.Error(w, "GitHub Actions is not permitted to create or approve pull requests.", http.StatusForbidden)
	default:
		f.pulls <- pull
		fmt.Fprint(w, `{"html_url": "https://github.example/pull/7"}`)
	}
}

// checkout makes a shallow one with no branch, as runners do.
func (f *forge) checkout(branch string, depth int) string {
	dir := testkit.Project(f.t, nil)
	testkit.Shell(f.t, dir,
		fmt.Sprintf("git init -q && git remote add origin %s/shop.git && git fetch -q --depth %d origin '%s' && git checkout -q FETCH_HEAD",
			f.url, depth, branch))
	return dir
}

// offered returns the cart in each of darn's branches.
func (f *forge) offered() (carts string) {
	for branch := range strings.FieldsSeq(testkit.Git(f.t, f.bare, "for-each-ref", "--format=%(refname)", "refs/heads/darn")) {
		carts = fmt.Sprint(carts, testkit.Git(f.t, f.bare, "show", branch+":cart.js"))
	}
	return carts
}

func readYAML(t *testing.T, name string, into any) {
	if err := yaml.Unmarshal([]byte(testkit.Read(t, "../..", name)), into); err != nil {
		t.Fatal(err)
	}
}

func runScript(t *testing.T, dir, script string, env map[string]string) (output string, passed bool) {
	cmd := exec.CommandContext(t.Context(), "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GITHUB_ACTIONS=",
		"GITHUB_TOKEN=", "GITHUB_OUTPUT=", "GITHUB_STEP_SUMMARY=")
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct {
		Steps []struct {
			ID, If, Run, Uses string
			Dir               string `yaml:"working-directory"`
			Env, With         map[string]string
		}
	}
}

// A job is what the action has left with the runner.
type job struct {
	values                 map[string]string // by their expressions
	log, summary, artifact string
	passed                 bool
}

var (
	expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)
	comparison = regexp.MustCompile(`^(\S+) (==|!=) '(.*)'$`)
)

// act runs the action's steps as GitHub's runner would.
func (f *forge) act(dir string, inputs, variables map[string]string, payload string) (j job) {
	var a action
	readYAML(f.t, "action.yml", &a)
	temp := testkit.Project(f.t, map[string]string{"event": payload, "summary": ""})
	env := map[string]string{
		"GITHUB_ACTIONS": "true", "GITHUB_EVENT_NAME": "push", "GITHUB_REF": "refs/heads/main",
		"GITHUB_REPOSITORY": "team/shop", "GITHUB_SERVER_URL": f.url, "GITHUB_API_URL": f.url,
		"GITHUB_EVENT_PATH": temp + "/event", "GITHUB_STEP_SUMMARY": temp + "/summary", "GITHUB_OUTPUT": temp + "/output",
		"RUNNER_TEMP": temp, "DARN_HOME": f.t.TempDir(),
	}
	maps.Copy(env, variables)
	j.values, j.passed = map[string]string{
		"github.token": pushToken, "github.job": "test", "github.event_name": env["GITHUB_EVENT_NAME"],
		"runner.os": "Linux", "runner.environment": variables["RUNNER_ENVIRONMENT"],
	}, true
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(e string) string { return j.values[strings.Fields(e)[1]] })
	}
	for name, input := range a.Inputs {
		j.values["inputs."+name] = cmp.Or(inputs[name], expand(input.Default))
	}
	for _, step := range a.Runs.Steps {
		if strings.Contains(step.Run, "${{") {
			f.t.Errorf("a script has an expression: %s", step.Run)
		}
		runs := j.passed
		for term := range strings.SplitSeq(step.If, " && ") {
			m := comparison.FindStringSubmatch(term)
			runs = runs && (term == "" || (j.values[m[1]] == m[3]) == (m[2] == "=="))
		}
		if runs && step.Uses != "" {
			j.artifact = expand(step.With["path"])
		} else if runs {
			own := maps.Clone(env)
			for name, value := range step.Env {
				own[name] = expand(value)
			}
			testkit.Write(f.t, temp, map[string]string{"output": ""})
			out, passed := runScript(f.t, filepath.Join(dir, expand(step.Dir)), step.Run, own)
			j.log, j.passed = j.log+out, passed
			for line := range strings.Lines(testkit.Read(f.t, temp, "output")) {
				name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
				j.values["steps."+step.ID+".outputs."+name] = value
			}
		}
	}
	j.summary = testkit.Read(f.t, temp, "summary")
	return j
}

func (j job) status() string { return j.values["steps.run.outputs.status"] }

func TestTheActionOffersAPatch(t *testing.T) {
	t.Parallel()
	f := newForge(t, map[string]string{
		"app/cart.js":      brokenCart,
		"app/cart.test.js": cartTest + "console.log('token:' + process.env.GITHUB_TOKEN + '\\n::warning::injected');\n",
	})
	dir := f.checkout("main", 1)
	j := f.act(dir, map[string]string{"command": testCart + "\necho done\n", "working-directory": "app"}, nil, "{}")
	if j.passed || j.status() != "proven" ||
		j.log != "::error title=ReferenceError,file=app/cart.js,line=1::prcie is not defined%0Adarn: prcie should be price.\n" ||
		!strings.Contains(j.summary, "\n+"+soundCart) {
		t.Fatalf("%+v", j)
	}
	if result := testkit.Read(t, j.artifact, "result.json"); !strings.Contains(result, `token:\n`) ||
		testkit.Git(t, dir, "status", "--short") != "" || f.offered() != "" {
		t.Errorf("the command had the token, or something was written: %s", result)
	}
	testkit.Git(t, dir, "apply", j.artifact+"/darn.patch")
	for want, inputs := range map[string]map[string]string{
		"passed": {"command": "node app/cart.test.js"}, "failed": {"command": "node -e 'throw 1'"},
		"error": {"command": "unknown-program --go"},
	} {
		if j := f.act(dir, inputs, nil, "{}"); j.status() != want || j.passed != (want == "passed") {
			t.Errorf("%+v", j)
		}
	}
}

func TestTheActionPushesOnlyWhereItIsSafe(t *testing.T) {
	t.Parallel()
	const odd = "$(touch${IFS}hacked)"
	pull := func(repo, ref string) string {
		return fmt.Sprintf(`{"pull_request": {"title": "`+"`touch hacked`"+`", "head": {"ref": %q, "repo": {"full_name": %q}}}}`, ref, repo)
	}
	for name, c := range map[string]struct{ event, ref, payload, confidence, base string }{
		"a push":            {"push", "refs/heads/main", "{}", "", "main"},
		"a pull request":    {"pull_request", "refs/pull/1/merge", pull("team/shop", odd), "", odd},
		"a fork":            {"pull_request", "refs/pull/1/merge", pull("stranger/shop", "main"), "", ""},
		"a privileged run":  {"pull_request_target", "refs/heads/main", pull("team/shop", "main"), "", ""},
		"a tag":             {"push", "refs/tags/main", "{}", "", ""},
		"its own branch":    {"pull_request", "refs/pull/1/merge", pull("team/shop", "darn/own"), "", ""},
		"its own commit":    {"push", "refs/heads/merged", "{}", "", ""},
		"too unsure of one": {"push", "refs/heads/main", "{}", "certain", ""},
	} {
		t.Run(name, func(t *testing.T) {
			f := newForge(t, shop())
			testkit.Shell(t, f.work,
				fmt.Sprintf("git push -q %s 'main:%s' main:darn/own && git commit -q --allow-empty -m 'Repair: npm test (#7)' && git push -q %[1]s main:merged",
					f.bare, odd))
			dir := f.checkout("main", 1)
			// The checkout has left a login of its own.
			testkit.Git(t, dir, "config", "http."+f.url+"/.extraheader", "Authorization: Basic b2xkOm9sZA==")
			j := f.act(dir, map[string]string{"command": testCart, "pull-request": "true", "min-confidence": c.confidence},
				map[string]string{"GITHUB_EVENT_NAME": c.event, "GITHUB_REF": c.ref}, c.payload)
			if pushed := strings.Contains(f.offered(), soundCart); pushed != (c.base != "") ||
				pushed != (len(f.pulls) == 1) || testkit.Git(t, dir, "status", "--short") != "" {
				t.Fatalf("%+v", j)
			}
			if c.base != "" && ((<-f.pulls)["base"] != c.base ||
				j.values["steps.offer.outputs.pull-request"] != "https://github.example/pull/7") {
				t.Errorf("%+v", j)
			}
			if c.base == "" && c.confidence == "" && !strings.Contains(j.summary, "No pull request: ") {
				t.Errorf("it does not say why: %+v", j)
			}
		})
	}
}

func TestTheActionLeavesNoBranchWithoutAPullRequest(t *testing.T) {
	t.Parallel()
	for _, when := range []string{"early", "late"} {
		f := newForge(t, shop())
		f.refuses = when
		j := f.act(f.checkout("main", 1), map[string]string{"command": testCart, "pull-request": "true"}, nil, "{}")
		_, notPushed := os.Stat(f.bare + "/options")
		if f.offered() != "" || (notPushed != nil) != (when == "early") || !strings.Contains(j.summary, "Allow GitHub Actions to create") {
			t.Errorf("%s: %+v", when, j)
		}
	}
}

// The stand-in for bubblewrap fails as AppArmor has it fail, and that for sudo only keeps what it is given.
func TestTheActionCuresOnlyGitHubsOwnUbuntu(t *testing.T) {
	t.Parallel()
	f := newForge(t, shop())
	for runner, cured := range map[string]bool{"github-hosted": true, "self-hosted": false} {
		bin := testkit.Project(t, map[string]string{
			"bwrap": "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n",
			"sudo":  "#!/bin/sh\n{ echo \"$*\"; cat; } >>\"$0.log\"\n", "sudo.log": "",
		})
		env := map[string]string{"PATH": bin + ":" + os.Getenv("PATH"), "RUNNER_ENVIRONMENT": runner, "DARN_HOME": t.TempDir()}
		j := f.act(f.checkout("main", 1), map[string]string{"command": testCart}, env, "{}")
		loaded := regexp.MustCompile(`(?s)^-n apparmor_parser --replace\nabi .*profile darn "/.*" flags=\(unconfined\) \{\s+userns,`)
		if log := testkit.Read(t, bin, "sudo.log"); loaded.MatchString(log) != cured || !cured && log != "" ||
			j.status() != "proven" || !strings.Contains(j.summary, "in a copy of the project, since AppArmor") {
			t.Errorf("%s: %s\n%+v", runner, log, j)
		}
		if out, _ := runScript(t, f.work, "darn doctor", env); !strings.Contains(out, "✗ bwrap") ||
			!strings.Contains(out, "doctor --apparmor") {
			t.Error(out)
		}
	}
}

func TestTheActionBuildsOnlyWhereNoReleaseFits(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "curl", "git")
	name := "darn_1.2.3_" + runtime.GOOS + "_" + runtime.GOARCH
	site := testkit.Project(t, map[string]string{name + "/darn": "#!/bin/sh\necho released\n", "bin/go": "#!/bin/sh\necho built\n"})
	testkit.Commit(t, site)
	testkit.Shell(t, site, `git tag -am one v1.2.3; git tag v1; git commit -q --allow-empty -m more; git clone -q --bare . team/darn
		cd team/darn; git update-server-info; mkdir -p releases/download/v1.2.3 releases/download/v1.2.4; cd releases/download/v1.2.3
		tar -czf `+name+`.tar.gz -C `+site+` `+name+`; sha256sum darn_* >SHA256SUMS
		for file in *.gz; do cp $file ../v1.2.4/${file/1.2.3/1.2.4}; echo "$(printf %064d 0)  ${file/1.2.3/1.2.4}" >../v1.2.4/SHA256SUMS; done`)
	server := httptest.NewServer(http.FileServer(http.Dir(site)))
	defer server.Close()
	for version, want := range map[string]string{
		"v1.2.3": "released", "v1": "released", strings.TrimSpace(testkit.Git(t, site, "rev-parse", "HEAD^")): "released",
		"main": "built", "": "built", "v9.0.0": "built", "v1.2.4": "does not have the sum",
	} {
		temp := t.TempDir()
		out, _ := runScript(t, "../..", `tools/install-action.sh; test ! -e "$(cat $GITHUB_PATH)/darn" || "$(cat $GITHUB_PATH)/darn"`,
			map[string]string{
				"PATH": site + "/bin:" + os.Getenv("PATH"), "RUNNER_TEMP": temp, "GITHUB_PATH": temp + "/path", "GITHUB_ACTION_PATH": ".",
				"GITHUB_SERVER_URL": server.URL, "REPOSITORY": "team/darn", "VERSION": version,
			})
		if !strings.Contains(out, want) || strings.Contains(out, "built") != (want == "built") {
			t.Errorf("%q: %s", version, out)
		}
	}
}

// propose makes the merge of a change with main, as a forge does for a pull request.
func (f *forge) propose(files map[string]string) {
	testkit.Shell(f.t, f.work, "git checkout -q --detach main")
	testkit.Write(f.t, f.work, files)
	testkit.Shell(f.t, f.work,
		"git commit -qam change && git commit -q --allow-empty -m more && change=$(git rev-parse HEAD) && git checkout -q --detach main && git merge -q --no-ff $change && git push -qf "+
			f.bare+" HEAD:refs/heads/merge")
}

func TestTheActionJudgesAPullRequest(t *testing.T) {
	t.Parallel()
	f, inputs := newForge(t, shop()), map[string]string{"command": testCart, "mode": "verify"}
	f.propose(map[string]string{"cart.js": soundCart})
	if j := f.act(f.checkout("merge", 2), inputs, nil, "{}"); !j.passed || !strings.Contains(j.summary, "earned its green") {
		t.Errorf("%+v", j)
	}
	if j := f.act(f.checkout("merge", 1), inputs, nil, "{}"); j.passed || !strings.Contains(j.log, "fetch-depth: 2") {
		t.Errorf("%+v", j)
	}
	f.propose(map[string]string{"cart.test.js": "// " + cartTest})
	if j := f.act(f.checkout("merge", 2), inputs, nil, "{}"); j.passed ||
		!strings.Contains(j.log, "::error title=test_changed,file=cart.test.js,line=1::") {
		t.Errorf("%+v", j)
	}
}

// GitHub warns of each action that still runs on Node 20.
func TestNoRecipeUsesAnOutdatedAction(t *testing.T) {
	least := map[string]int{"checkout": 5, "setup-go": 6, "upload-artifact": 6, "download-artifact": 7}
	files, _ := fs.Glob(os.DirFS("../.."), "examples/github-*.yml")
	workflows, _ := fs.Glob(os.DirFS("../.."), ".github/workflows/*.yml")
	uses := regexp.MustCompile(`uses: actions/([\w-]+)@v(\d+)`)
	for _, file := range slices.Concat(files, workflows, []string{"action.yml"}) {
		for _, m := range uses.FindAllStringSubmatch(testkit.Read(t, "../..", file), -1) {
			if version, _ := strconv.Atoi(m[2]); version < least[m[1]] {
				t.Errorf("%s: %s", file, m[0])
			}
		}
	}
}

// git refuses a repository of another user's, so the image is run as the project's owner, who is unknown to it.
func TestTheImageHasAHomeForAnyUser(t *testing.T) {
	image := testkit.Read(t, "../..", "Dockerfile")
	home := regexp.MustCompile(`(?m)^ENV HOME=(\S+)`).FindStringSubmatch(image)
	if home == nil || !strings.Contains(image, "install -d -m 1777 "+home[1]) {
		t.Error("the image has no home folder that anyone can write")
	}
	if !strings.Contains(testkit.Read(t, "../../docs", "install.md"), `docker run --rm --user "$(id -u):$(id -g)"`) {
		t.Error("the manual does not run it as the project's owner")
	}
}

// actionlint reads no action's steps, so they are also given to it as a workflow's.
func TestActionlintFindsNothing(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "actionlint", "shellcheck", "git")
	var a struct {
		Inputs map[string]object
		Runs   object
	}
	readYAML(t, "action.yml", &a)
	for name := range a.Inputs {
		a.Inputs[name] = object{"type": "string"}
	}
	steps, _ := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": a.Inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": a.Runs["steps"]}},
	})
	files := map[string]string{
		"action.yml": testkit.Read(t, "../..", "action.yml"), ".github/workflows/steps.yml": string(steps),
		".github/workflows/example.yml": strings.ReplaceAll(testkit.Read(t, "../../examples", "github-workflow.yml"),
			"darn/darn@main", "./"),
		".github/workflows/upgrades.yml": strings.ReplaceAll(testkit.Read(t, "../../examples", "github-upgrades.yml"),
			"darn/darn@main", "./"),
	}
	for _, name := range []string{".github/workflows/ci.yml", ".github/workflows/release.yml"} {
		files[name] = testkit.Read(t, "../..", name)
	}
	testkit.Shell(t, testkit.Project(t, files), "git init -q && actionlint")
}

func TestTheRecipeForUpgradesPushesOnce(t *testing.T) {
	t.Parallel()
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	readYAML(t, "examples/github-upgrades.yml", &workflow)
	f, temp := newForge(t, shop()), t.TempDir()
	dir := f.checkout("main", 1)
	testkit.Write(t, dir, map[string]string{"cart.js": soundCart})
	testkit.Write(t, temp, map[string]string{"darn/darn.patch": testkit.Git(t, dir, "diff")})
	testkit.Shell(t, dir, "git checkout -q . && git remote set-url origin "+f.bare)
	for range 2 {
		log, passed := runScript(t, dir, workflow.Jobs["push"].Steps[2].Run,
			map[string]string{"RUNNER_TEMP": temp, "BRANCH": "dependabot/x"})
		if !passed || testkit.Git(t, f.bare, "show", "dependabot/x:cart.js") != soundCart ||
			testkit.Git(t, f.bare, "log", "--format=%s", "main..dependabot/x") != "Repair: the upgrade [dependabot skip]\n" {
			t.Fatal(log)
		}
	}
}

func scriptOf(job any) string {
	var script strings.Builder
	for _, line := range job.(object)["script"].([]any) {
		fmt.Fprintln(&script, line)
	}
	return script.String()
}

func TestTheRecipeForGitLab(t *testing.T) {
	t.Parallel()
	var jobs map[string]any
	readYAML(t, "examples/gitlab-ci.yml", &jobs)
	if entry := fmt.Sprintf("%q", jobs["default"].(object)["image"].(object)["entrypoint"]); entry != `[""]` {
		t.Errorf("the image's entry point is %s", entry)
	}
	f := newForge(t, shop())
	base := strings.TrimSpace(testkit.Git(t, f.work, "rev-parse", "HEAD"))
	run := func(dir, name string, variables ...string) (string, bool) {
		env := map[string]string{
			"TEST_COMMAND": testCart, "SETUP_COMMAND": "true", "DARN_HOME": t.TempDir(), "PUSH_TOKEN": pushToken,
			"CI_PROJECT_ID": "1", "CI_PROJECT_URL": f.url + "/shop",
			"CI_COMMIT_BRANCH": "main", "CI_COMMIT_SHA": base, "CI_COMMIT_SHORT_SHA": base[:8], "CI_MERGE_REQUEST_DIFF_BASE_SHA": base,
		}
		for i := 0; i < len(variables); i += 2 {
			env[variables[i]] = variables[i+1]
		}
		return runScript(t, dir, scriptOf(jobs[name]), env)
	}
	dir := f.checkout("main", 20)
	if log, passed := run(dir, "darn-fix"); !passed || !strings.Contains(log, "+"+soundCart) {
		t.Fatal(log)
	}
	reply{
		body: []byte(testkit.Read(t, dir, "darn-report/code-quality.json")),
	}.has(t, "0.location.path", "cart.js", "0.location.lines.begin", "1", "0.check_name", "ReferenceError")
	for _, variables := range [][]string{{"CI_MERGE_REQUEST_SOURCE_PROJECT_ID", "2"}, {"CI_COMMIT_BRANCH", "darn/own"}, nil} {
		if log, passed := run(dir, "darn-offer", variables...); !passed || (f.offered() == soundCart) != (variables == nil) {
			t.Fatalf("%v: %s", variables, log)
		}
	}
	if log, passed := run(dir, "darn-offer", "CI_COMMIT_SHA", "HEAD"); !passed || log != "" ||
		!strings.Contains(testkit.Read(t, f.bare, "options"), "merge_request.target=main") {
		t.Errorf("on its own commit: %s", log)
	}
	if log, passed := run(dir, "darn-offer", "CI_COMMIT_BRANCH", "renovate/cart"); !passed ||
		testkit.Git(t, f.bare, "show", "renovate/cart:cart.js") != soundCart {
		t.Errorf("on a bot's branch: %s", log)
	}
	for file, text := range map[string]string{"cart.js": soundCart, "cart.test.js": "// " + cartTest} {
		f.propose(map[string]string{file: text})
		if log, passed := run(f.checkout("merge", 20), "darn-verify"); passed != (file == "cart.js") {
			t.Error(log)
		}
	}
}
