package sandbox

import (
	"os"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// Lines of the tables in proc_net(5), for sockets that take connections or datagrams.
var (
	// Its groups are the port, the state and the inode.
	portLine = regexp.MustCompile(`(?m)^ *\d+: \w+(:\w{4}) \S+ (\w\w)(?: +\S+){5} +(\d+)`)
	// Its groups are the inode and the name. A stream must be listening.
	unixLine = regexp.MustCompile(`(?m)^\w+: \w+ \w+ (?:00010000 \w+|\w+ 0002) \w+ +(\d+) (.+)$`)
)

const tcpListening = "0A"

// listeners returns the inodes of the sockets that listen in the network of a process, which is given as its folder
// in /proc. They are keyed by address: a path, "@" and an abstract name, or ":" and a port in four hex digits.
func listeners(proc string) map[string][]string {
	inodes := unixListeners(proc)
	for _, protocol := range []string{"tcp", "tcp6", "udp", "udp6"} {
		table, _ := os.ReadFile(proc + "/net/" + protocol) // a kernel may lack the protocol
		for _, m := range portLine.FindAllStringSubmatch(string(table), -1) {
			if m[2] == tcpListening || strings.HasPrefix(protocol, "udp") {
				inodes[m[1]] = append(inodes[m[1]], m[3])
			}
		}
	}
	return inodes
}

func unixListeners(proc string) map[string][]string {
	inodes := map[string][]string{}
	table, _ := os.ReadFile(proc + "/net/unix")
	for _, m := range unixLine.FindAllStringSubmatch(string(table), -1) {
		inodes[m[2]] = append(inodes[m[2]], m[1])
	}
	return inodes
}

// socketInode returns the inode of the socket that a file in /proc/PID/fd stands for, or "".
func socketInode(file string) string {
	target, _ := os.Readlink(file)
	if inode, ok := strings.CutPrefix(target, "socket:["); ok {
		return strings.TrimSuffix(inode, "]")
	}
	return ""
}
