package test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/deliver/deploy"
	"github.com/darn/darn/internal/testkit"
)

// systemctl stands in for the guest's. The unit fails with "crash" in its file, and with "vanish" the agent that runs this goes away.
const systemctl = `#!/bin/sh
cd "$(dirname "$0")/.." && echo "$*" >>calls
case $1 in
restart) if grep -q vanish app/server.js; then kill -KILL $PPID; fi ;;
is-active) if grep -q crash app/server.js; then echo failed; exit 3; fi; echo active ;;
esac
`

// virsh stands in for libvirt's, and passes its command to the same agent.
const virsh = `#!/usr/bin/env node
const [verb, , , , domain, , command] = process.argv.slice(2);
if (verb !== "qemu-agent-command" || domain !== "guest") process.exit(1);
const agent = require("net").connect(__dirname + "/../agent");
agent.write(command + "\n");
require("readline").createInterface(agent).on("line", (line) => { console.log(line); agent.destroy(); });
`

// startAgent runs a real guest agent that knows only its own folder's systemctl.
func startAgent(t *testing.T, guest string) {
	t.Helper()
	socket := filepath.Join(guest, "agent")
	os.Remove(socket)
	agent := exec.CommandContext(t.Context(), "qemu-ga", "-m", "unix-listen", "-p", socket, "-t", guest, "-f", filepath.Join(guest, "pid"))
	agent.Env = []string{"PATH=" + guest + "/bin:/usr/bin:/bin"}
	must(0, agent.Start())(t)
	t.Cleanup(func() { _ = agent.Wait() })
	must(0, deploy.Await(t.Context(), time.Minute, func(context.Context) error { _, err := os.Stat(socket); return err }))(t)
}

func TestAFixReachesAVMThroughItsGuestAgent(t *testing.T) {
	testkit.Need(t, "qemu-ga")
	guest := must(os.MkdirTemp("", "guest"))(t)
	t.Cleanup(func() { os.RemoveAll(guest) })
	testkit.Write(t, guest, map[string]string{"bin/systemctl": systemctl, "bin/virsh": virsh, "app/server.js": "old"})
	testkit.Shell(t, guest, "chmod +x bin/* app/server.js; ln -s .. app/up")
	startAgent(t, guest)
	health := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if text, _ := os.ReadFile(guest + "/app/server.js"); r.URL.Path != "/health" || string(text) == "sick" {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer health.Close()
	var registered app.App
	s := ship(t, brokenPage, func(_ string, a *app.App) {
		a.URL, a.Delivering = health.URL, app.Delivering{
			Mode: "local-vm", AgentSocket: guest + "/agent", VMRoot: guest + "/app", Health: "/health", Wait: 6,
		}
		registered = *a
	})
	wantGuest := func(want string) {
		t.Helper()
		if got := testkit.Read(t, guest, "app/server.js"); got != want || must(os.Stat(guest+"/app/server.js"))(t).Mode()&0o100 == 0 {
			t.Fatalf("the guest has %.40q, want %.40q", got, want)
		}
	}
	_, err := s.Apply(t.Context(), s.intent.ID, "up/x", nil, "")
	wantCode(t, err, "bad_path")

	large := strings.Repeat("größe \x00\xff\n", 450_000)
	s.apply("server.js", large, "applied restarted")
	wantGuest(large)
	const unit = " -- of-app-shop.service\n"
	if calls := testkit.Read(t, guest, "calls"); calls != "stop"+unit+"reset-failed"+unit+"restart"+unit+
		"is-active"+unit || *s.intent.OriginalCode != "old" {
		t.Errorf("systemctl was called so:\n%s", calls)
	}
	for _, harmful := range []string{"crash", "sick"} {
		s.apply("server.js", harmful, "rolled_back rolled_back")
		wantGuest(large)
	}

	s.apply("server.js", "vanish", "failed not_needed")
	wantGuest("vanish")
	_, err = s.Apply(t.Context(), s.intent.ID, "server.js", []byte("new"), "")
	wantCode(t, err, "conflict")
	startAgent(t, guest)
	if s.reopen(); must(s.Intent(t.Context(), s.intent.ID))(t).Status != "rolled_back" {
		t.Error("the next start has not taken it back")
	}
	wantGuest(large)

	t.Setenv("PATH", guest+"/bin:"+os.Getenv("PATH"))
	registered.AgentSocket, registered.VM = "", "guest"
	must(s.Add(t.Context(), registered))(t)
	s.apply("lib/new.js", large[:200_000], "applied restarted")
	if testkit.Read(t, guest, "app/lib/new.js") != large[:200_000] || testkit.Read(t, s.dir, "server.js") != staticServer {
		t.Error("the files are not as they should be")
	}
}
