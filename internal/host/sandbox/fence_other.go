//go:build !linux

package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"sync"
)

const (
	seatbelt  = "/usr/bin/sandbox-exec"
	noConnect = `(version 1)(allow default)(deny network-outbound)`
)

// canFence fails where there is no sandbox-exec, or darn is in a sandbox already.
var canFence = sync.OnceValue(func() error {
	return exec.CommandContext(context.Background(), seatbelt, "-p", noConnect, "true").Run()
})

// raise puts a command that has not started under sandbox-exec. That cannot tell the command's own ports from others,
// so of what it binds, it reaches only the Unix sockets in its own folders.
func (f fence) raise(cmd *exec.Cmd, own []string) (lower func(), err error) {
	if !f.required() {
		return func() {}, nil
	}
	profile := noConnect
	if !f.sockets {
		own = []string{"/"}
	}
	for _, dir := range own {
		profile += fmt.Sprintf(`(allow network-outbound (remote unix-socket (subpath %q)))`, dir)
	}
	cmd.Path, cmd.Args = seatbelt, append([]string{seatbelt, "-p", profile}, cmd.Args...)
	return func() {}, canFence()
}
