package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// Offsets in the kernel's struct seccomp_data. Those of arguments are of their low halves.
const (
	offsetCall = 0
	offsetArch = 4
	offsetArgs = 16
)

var auditArch = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]

// canSupervise reports whether Yama lets darn read the memory of its children, where their addresses are.
var canSupervise = sync.OnceValue(func() bool {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // without Yama there is no such file
	return number(string(bytes.TrimSpace(scope))) < 2
})

// raise puts the calling thread, and what it starts, behind the fence for good. It needs no privilege.
// A supervisor judges each address. Where there can be none, whole families of sockets are refused.
func (f fence) raise(*exec.Cmd, []string) (lower func(), err error) {
	if !f.required() && len(f.daemons) == 0 {
		return func() {}, nil
	}
	var sideDoors []bpf.Instruction
	if f.required() {
		sideDoors = closeSideDoors()
	}
	if canSupervise() {
		// Only a kernel that knows TSYNC_ESRCH (5.7) is sure to let a supervised call go on. Alone, the flag does nothing.
		const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_TSYNC_ESRCH
		if listener, err := installFilter(slices.Concat(sideDoors, f.notifications(), f.families(true)), flags); err == nil {
			return supervise(listener, f)
		}
	}
	switch {
	case f.listens && f.required():
		err = errors.New("an app needs a supervisor, and so Linux 5.7 and leave to trace one's children")
	case f.required():
		_, err = installFilter(slices.Concat(sideDoors, f.families(false)), 0)
	}
	return func() {}, err
}

// when returns instructions that give a verdict if the loaded value passes a test.
func when(test bpf.JumpTest, value, verdict uint32) []bpf.Instruction {
	return []bpf.Instruction{bpf.JumpIf{Cond: test, Val: value, SkipFalse: 1}, bpf.RetConstant{Val: verdict}}
}

func load(offset uint32) []bpf.Instruction {
	return []bpf.Instruction{bpf.LoadAbsolute{Off: offset, Size: 4}}
}

// onCall returns instructions that run a body, which ends in a verdict, for one system call.
func onCall(call uint32, body []bpf.Instruction, otherwise uint32) []bpf.Instruction {
	skip := bpf.JumpIf{Cond: bpf.JumpEqual, Val: call, SkipFalse: uint8(len(body) + 1)}
	return slices.Concat(load(offsetCall), []bpf.Instruction{skip}, body, []bpf.Instruction{bpf.RetConstant{Val: otherwise}})
}

// closeSideDoors refuses the ways to a socket that the other rules do not see: other calling conventions, and io_uring.
func closeSideDoors() []bpf.Instruction {
	const missing, x32 = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS), 1 << 30
	return slices.Concat(
		load(offsetArch), when(bpf.JumpNotEqual, auditArch, missing),
		load(offsetCall), when(bpf.JumpGreaterOrEqual, x32, missing), when(bpf.JumpEqual, unix.SYS_IO_URING_SETUP, missing),
	)
}

// notifications hands the supervisor each call that may name an address. A daemon is reached only by connecting.
func (f fence) notifications() []bpf.Instruction {
	const notify = unix.SECCOMP_RET_USER_NOTIF
	connections := slices.Concat(
		load(offsetArch), when(bpf.JumpNotEqual, auditArch, unix.SECCOMP_RET_ALLOW),
		onCall(unix.SYS_BIND, nil, notify), onCall(unix.SYS_CONNECT, nil, notify),
	)
	if !f.required() {
		return connections
	}
	noAddress := slices.Concat(load(offsetArgs+5*8), when(bpf.JumpEqual, 0, unix.SECCOMP_RET_ALLOW))
	return slices.Concat(
		connections, onCall(unix.SYS_SENDTO, noAddress, notify),
		onCall(unix.SYS_SENDMSG, nil, notify), onCall(unix.SYS_SENDMMSG, nil, notify),
	)
}

// families refuses to make a socket of any family that could cross the fence unseen. socketpair is left alone.
func (f fence) families(supervised bool) []bpf.Instruction {
	if !f.required() {
		return nil
	}
	allowed := []uint32{unix.AF_NETLINK}
	if supervised || !f.sockets {
		allowed = append(allowed, unix.AF_UNIX)
	}
	if supervised || f.private {
		allowed = append(allowed, unix.AF_INET, unix.AF_INET6)
	}
	body := load(offsetArgs)
	for _, family := range allowed {
		body = append(body, when(bpf.JumpEqual, family, unix.SECCOMP_RET_ALLOW)...)
	}
	return onCall(unix.SYS_SOCKET, body, unix.SECCOMP_RET_ERRNO|uint32(unix.EACCES))
}

// installFilter binds the calling thread to a seccomp filter, which allows what the rules leave open.
// Libraries for seccomp need cgo, or cannot return a listener.
func installFilter(rules []bpf.Instruction, flags uintptr) (listener int, err error) {
	if auditArch == 0 {
		return 0, errors.New("seccomp: there is no filter for " + runtime.GOARCH)
	}
	raw, err := bpf.Assemble(append(rules, bpf.RetConstant{Val: unix.SECCOMP_RET_ALLOW}))
	if err := errors.Join(err, unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)); err != nil {
		return 0, fmt.Errorf("seccomp: %w", err)
	}
	program := unix.SockFprog{Len: uint16(len(raw)), Filter: (*unix.SockFilter)(unsafe.Pointer(&raw[0]))}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return 0, fmt.Errorf("seccomp: %w", errno)
	}
	return int(fd), nil
}
