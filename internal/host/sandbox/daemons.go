package sandbox

import (
	"cmp"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// A build daemon works outside the view, on the real project. So each client is told to do without one, or to start
// its own. On Linux the fence also refuses the addresses of those that run, whatever a client was told.

// daemonCommand matches the command line of a build daemon, with a line for each argument.
var daemonCommand = regexp.MustCompile(`(?m)` + strings.Join([]string{
	`\b(GradleDaemon|KotlinCompileDaemon|NGServer|BloopServer|sbt-launch\.jar|A-server\.jar)$`,
	`^org\.mvndaemon\.`,
	`\A(bazel|blaze)\(`,
	`\bnx/(dist/)?src/daemon/server/`,
	`\bturbo\n(.*\n)*daemon$`,
	`\A(.*/)?(sccache|watchman|pantsd|buck2d|eslint_d|prettierd)( .*)?$`,
	`(/|^|\.)dmypy$`,
}, "|"))

// daemonFiles names the files in a project by which a client finds its daemon. No view has them.
var daemonFiles = []string{".dmypy.json"}

// daemonEnv returns the variables that keep clients from the user's daemons, given the environment so far.
func (v *View) daemonEnv(env []string) []string {
	gradle := ` -Dorg.gradle.daemon=false -Dorg.gradle.project.kotlin.compiler.execution.strategy=in-process` +
		` -Dorg.gradle.daemon.registry.base=` + filepath.Join(v.temp(), "gradle")
	return []string{
		"GRADLE_OPTS=" + strings.TrimSpace(lookup(env, "GRADLE_OPTS")+gradle),
		"MVND_DAEMON_STORAGE=" + filepath.Join(v.temp(), "mvnd"),
		"NX_DAEMON=false",
		"TURBO_DAEMON=false",
		"SCCACHE_SERVER_UDS=" + filepath.Join(v.temp(), "sccache.sock"),
		"SCCACHE_SERVER_PORT=" + FreePort(), // for versions before 0.9
	}
}

// hideDaemons takes the daemons' files out of the project's root and the command's folder.
func (v *View) hideDaemons(dir string) error {
	for _, name := range daemonFiles {
		for _, file := range []string{name, filepath.Join(dir, name)} {
			if !exists(filepath.Join(v.sandbox.Project, file)) {
				continue
			}
			if err := v.put(file, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// daemonAddresses returns where the running build daemons listen. It is empty without /proc.
func daemonAddresses() map[string]bool {
	var inodes []string
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, proc := range processes {
		if line, _ := os.ReadFile(proc + "/cmdline"); daemonCommand.MatchString(strings.ReplaceAll(string(line), "\x00", "\n")) {
			files, _ := filepath.Glob(proc + "/fd/*")
			for _, file := range files {
				inodes = append(inodes, socketInode(file))
			}
		}
	}
	if inodes == nil {
		return nil
	}
	addresses := map[string]bool{}
	for address, holders := range listeners("/proc/self") {
		if slices.ContainsFunc(holders, func(inode string) bool { return slices.Contains(inodes, inode) }) {
			addresses[cmp.Or(realPath(address), address)] = true
		}
	}
	return addresses
}

// FreePort returns a port of the loopback on which nobody listens now, or "0" if there is no loopback.
func FreePort() string {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "0"
	}
	defer free.Close()
	return strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
}
