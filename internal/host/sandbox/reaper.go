package sandbox

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// reaperScript waits for its input to close, which also happens if darn is
// killed. It then ends a process group, and every process that left the group
// but still has the view's mark in its environment.
const reaperScript = `
read -r _
kill -s KILL -- "-$1"
for _ in 1 2 3 4 5; do
	if [ -d /proc/self ]; then
		pids=$(grep -lF "DARN_VIEW=$2" /proc/[0-9]*/environ | cut -d/ -f3)
	else
		pids=$(ps -axEww -o pid=,command= | awk -v mark="$2" 'index($0, "DARN_VIEW=" mark) { print $1 }')
	fi
	[ -n "$pids" ] || break
	kill -s KILL $pids
done`

// startReaper stands in for a process namespace. The function that it returns
// ends the tree.
func startReaper(group int, mark string) (func(), error) {
	cmd := exec.CommandContext(context.Background(), "sh", "-c", reaperScript, "sh", strconv.Itoa(group), mark)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	return func() {
		input.Close()
		_ = cmd.Wait() // kill fails where the tree has ended by itself
	}, cmd.Start()
}
