package sandbox

import (
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"syscall"
)

// reaperScript reads a process group, and waits for its input to close, which also happens if darn is killed.
// It then ends the group, and every process that left it but still has the mark in its environment.
const reaperScript = `
read -r group
read -r _
[ -z "$group" ] || kill -s KILL -- "-$group"
for _ in 1 2 3 4 5; do
	if [ -d /proc/self ]; then
		pids=$(grep -lF "DARN_VIEW=$1" /proc/[0-9]*/environ | cut -d/ -f3)
	else
		pids=$(ps -axEww -o pid=,command= | awk -v mark="$1" 'index($0, "DARN_VIEW=" mark) { print $1 }')
	fi
	[ -n "$pids" ] || break
	kill -s KILL $pids
done`

// A reaper is a process that ends a command's whole tree.
type reaper struct {
	cmd   *exec.Cmd
	input io.WriteCloser
}

// startReaper marks a command that has not started. The caller must call reap or dismiss.
func startReaper(marked *exec.Cmd) (r reaper, err error) {
	mark := rand.Text()
	marked.Env = append(marked.Env, "DARN_VIEW="+mark)
	r.cmd = exec.CommandContext(context.Background(), "sh", "-c", reaperScript, "sh", mark)
	r.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if r.input, err = r.cmd.StdinPipe(); err != nil {
		return r, err
	}
	return r, r.cmd.Start()
}

func (r reaper) watch(group int) { fmt.Fprintln(r.input, group) }

func (r reaper) reap() {
	r.input.Close()
	_ = r.cmd.Wait() // kill fails where the tree has ended by itself
}

// dismiss ends a reaper that has nothing to do.
func (r reaper) dismiss() {
	_ = r.cmd.Process.Kill()
	_ = r.cmd.Wait()
}
