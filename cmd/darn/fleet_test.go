package main

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/darn/darn/internal/testkit"
)

// A fleet is a server with Postgres and Temporal, and a folder of repositories that both users may fetch from.
type fleet struct {
	*site
	repos, state, temporalPort string
	temporal                   *testkit.Process
}

func newFleet(t *testing.T, temporalFlags ...string) *fleet {
	testkit.Need(t, "node", "git", "bwrap", "temporal")
	f := &fleet{
		site: newSite(t, "DARN_DATABASE="+testkit.Postgres(t)), repos: testkit.Project(t, nil),
		state: t.TempDir(), temporalPort: testkit.FreePort(t),
	}
	for _, user := range []string{owner, other} {
		f.darn("", "app", "add", user, "--git", "file://"+f.repos+"/", "--owner", user)
	}
	f.temporal = testkit.Temporal(t, f.state, f.temporalPort, temporalFlags...)
	f.start()
	return f
}

func (f *fleet) address() string { return "127.0.0.1:" + f.temporalPort }

func (f *fleet) start() { f.serve("--temporal", f.address(), "--heartbeat-timeout", "5s") }

// worker starts one, with a folder of its own as on another machine.
func (f *fleet) worker(flags ...string) *testkit.Process {
	cmd := f.command(f.t.TempDir(),
		append([]string{"worker", "--temporal", f.address(), "--parallel", "1", "--toolchains", "node"}, flags...)...)
	cmd.Env = append(cmd.Env, "DARN_HOME="+f.t.TempDir(), "GITHUB_TOKEN=the-workers-own")
	p := testkit.Start(f.t, cmd)
	p.Await(f.t, func() bool { return strings.Contains(p.Output(), `"working"`) })
	return p
}

// job makes a repository, and returns the arguments of a job for it.
func (f *fleet) job(name, command string, files map[string]string) object {
	dir := f.repos + "/" + name
	testkit.Write(f.t, dir, files)
	testkit.Commit(f.t, dir)
	return object{"git_url": "file://" + dir, "commit": strings.TrimSpace(testkit.Git(f.t, dir, "rev-parse", "HEAD")), "command": command}
}

// ask runs Temporal's own client.
func (f *fleet) ask(args ...string) reply {
	out, err := exec.CommandContext(f.t.Context(), "temporal", append(args, "--address", f.address(), "--output", "json")...).Output()
	if err != nil {
		f.t.Fatal(err)
	}
	return reply{body: out}
}

func TestThirtyJobsEndOnceThoughMachinesDie(t *testing.T) {
	t.Parallel()
	const jobs = 30
	f, b := newFleet(t), newBarrier(t)
	var tasks []reply
	for i := range jobs {
		// Every tenth cannot be repaired.
		cart := map[bool]string{true: "throw new Error('closed');\n", false: brokenCart}[i%10 == 0]
		job := f.job(fmt.Sprint("shop", i), testCart, map[string]string{
			"cart.js": fmt.Sprintf("// Shop %d\n%s", i, cart), "cart.test.js": cartTest,
		})
		if i < 3 {
			job["command"] = b.line + " && " + testCart
		}
		tasks = append(tasks, f.submit("POST /api/jobs", job))
	}
	workers := []*testkit.Process{f.worker(), f.worker(), f.worker()}
	replace := func(i int, signal syscall.Signal) {
		workers[i].End(signal)
		workers[i] = f.worker()
	}
	after := func(ended int) {
		testkit.Await(t, fmt.Sprint(ended, " jobs have ended"), func() bool {
			return strings.Count(string(f.do("GET /api/tasks", nil).body), `"status":"done"`) >= ended
		})
	}

	for range workers {
		b.await(t)
	}
	replace(0, syscall.SIGKILL)
	replace(1, syscall.SIGKILL)
	f.server.End(syscall.SIGKILL)
	b.open()
	f.start()
	after(10)
	replace(2, syscall.SIGKILL)
	replace(0, syscall.SIGTERM)
	after(20)
	f.temporal.End(syscall.SIGKILL)
	f.temporal = testkit.Temporal(t, f.state, f.temporalPort)

	begunAgain := 0
	for i, task := range tasks {
		tasks[i] = f.ended(task).has(t, "status", "done", "result.run", task.text("run"), "result.success", fmt.Sprint(i%10 != 0))
		if diff := tasks[i].text("result.diff"); i%10 != 0 &&
			!strings.Contains(diff, fmt.Sprintf(" // Shop %d\n-%s+%s", i, brokenCart, soundCart)) {
			t.Errorf("job %d: %s", i, diff)
		}
		if tasks[i].text("starts") != "1" {
			begunAgain++
		}
	}
	testkit.Await(t, "Temporal has seen each end", func() bool {
		return f.ask("workflow", "count", "--query", `ExecutionStatus="Completed"`).text("count") == fmt.Sprint(jobs)
	})
	f.ask("workflow", "count").has(t, "count", fmt.Sprint(jobs))
	for _, task := range tasks {
		f.ended(task).has(t, "", task.text(""))
	}
	if runs, reviews := f.do("GET /api/runs", nil), f.do("GET /api/reviews", nil); runs.count("runs") != jobs ||
		reviews.count("reviews") != jobs/10 || begunAgain < 2 {
		t.Errorf("%d were begun again\n%v\n%v", begunAgain, runs, reviews)
	}
	// A worker that dies or is slow adds events of its own, so their number says little.
	history := string(f.ask("workflow", "show", "--workflow-id", tasks[1].text("task_id")).body)
	if activities := strings.Count(history, "EVENT_TYPE_ACTIVITY_TASK_SCHEDULED"); activities != 1 || len(history) > 16<<10 {
		t.Errorf("the history has %d activities in %d bytes:\n%s", activities, len(history), history)
	}
}

func TestAFleetTakesUsersInTurn(t *testing.T) {
	t.Parallel()
	// Temporal keeps an order only within one partition of a queue.
	const set = "--dynamic-config-value"
	f, b := newFleet(t, set, "matching.enableFairness=true",
		set, "matching.numTaskqueueReadPartitions=1", set, "matching.numTaskqueueWritePartitions=1"), newBarrier(t)
	f.worker()
	job := f.job("shop", b.line, map[string]string{"README": ""})
	f.submit("POST /api/jobs", job)
	b.await(t)
	// The last two never end, so the other user's job must come before them.
	stuck := newBarrier(t)
	for _, command := range []string{"node -v", "node -v", "node -v", stuck.line, stuck.line} {
		job["command"] = command
		f.awaitScheduled(f.submit("POST /api/jobs", job))
	}
	job["command"] = "node -v"
	theirs := f.call(other, "POST /api/jobs", job, "Prefer", "respond-async")
	f.awaitScheduled(theirs)
	b.open()
	stuck.await(t)
	f.call(other, "GET /api/tasks/"+theirs.text("task_id"), nil).has(t, "status", "done")
}

// awaitScheduled waits until a job is in its workers' queue.
func (f *fleet) awaitScheduled(task reply) {
	testkit.Await(f.t, "the job is scheduled", func() bool {
		out, _ := exec.CommandContext(f.t.Context(), "temporal", "workflow", "describe", "--workflow-id", task.text("task_id"),
			"--address", f.address(), "--output", "json").Output() // it fails until the job is handed over
		return reply{body: out}.count("pendingActivities") > 0
	})
}

func TestWhatAWorkerTakesAndShares(t *testing.T) {
	t.Parallel()
	f, b := newFleet(t), newBarrier(t)
	const farTax, soundTax = "exports.rate = (code) => code.length;\n", "exports.rate = (code) => ({ de: 19, fr: 20 })[code.toLowerCase()];\n"
	agent := func(script string) []string {
		return []string{
			"--repair-mode", "agent", "--min-confidence", "guess", "--agent-cmd",
			testkit.Project(t, map[string]string{"agent": "#!/bin/sh\n" + script}) + "/agent",
		}
	}
	first := f.worker(agent(fmt.Sprintf("if grep -q join cart.js; then printf %q >cart.js; else %s; fi\n", soundCart, b.line))...)

	// The set-up command's files stay, and neither command has the worker's credentials.
	job := f.job("set-up", "node look.js", map[string]string{"README": ""})
	job["setup"] = `echo "console.log('$DARN_DATABASE$GITHUB_TOKEN', process.env.DARN_DATABASE, process.env.GITHUB_TOKEN)" >look.js`
	f.do("POST /api/jobs", job).has(t, "finalOutput", " undefined undefined\n")
	job["setup"] = "echo no registry && false"
	if got := f.do("POST /api/jobs", job).has(t, "stopReason", "environment"); !strings.Contains(got.text("finalOutput"), "no registry") {
		t.Error(got)
	}
	job["setup"], job["needs"] = "", []string{"go"}
	needsGo := f.submit("POST /api/jobs", job)

	// The second worker's agent cannot repair the first bug, so that patch must come from the checkpoint.
	two := f.submit("POST /api/jobs", f.job("two", testCart+" && node tax.test.js", map[string]string{
		"cart.js": farCart, "cart.test.js": cartTest, "tax.js": farTax,
		"tax.test.js": `require("node:assert").deepEqual(["DE", "FR"].map(require("./tax.js").rate), [19, 20]);`,
	}))
	b.await(t)
	first.End(syscall.SIGKILL)
	second := f.worker(agent(fmt.Sprintf("printf %q >tax.js\n", soundTax))...)
	f.ended(two).has(t, "result.status", "repaired", "starts", "2")
	second.End(syscall.SIGTERM)
	f.do("GET /api/tasks/"+needsGo.text("task_id"), nil).has(t, "status", "queued")

	// A third has no agent at all.
	f.worker("--toolchains", "go")
	f.ended(needsGo).has(t, "status", "done")
	again := f.job("again", testCart, map[string]string{"cart.js": farCart, "cart.test.js": cartTest})
	f.call(other, "POST /api/jobs", again).has(t, "status", "failed")
	f.do("POST /api/jobs", again).has(t, "success", "true", "fixes.0.strategy", "recall")

	testkit.Await(t, "the first agent has gone", func() bool { return b.waiting.Load() == 0 })
	again["command"] = b.line
	stuck := f.submit("POST /api/jobs", again)
	b.await(t)
	f.do("POST /api/tasks/"+stuck.text("task_id")+"/cancel", nil).has(t, "status", "cancelled")
	testkit.Await(t, "the worker has ended the command", func() bool { return b.waiting.Load() == 0 })
}
