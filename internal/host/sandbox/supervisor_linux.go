package sandbox

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The kernel's struct seccomp_notif and struct seccomp_notif_resp; see seccomp_unotify(2).
type (
	notification struct {
		id         uint64
		pid, _     uint32
		call, _    uint32
		_          uint64
		fd, a1, a2 uint64
		_, a4, a5  uint64
	}
	response struct {
		id, _ uint64
		errno int32
		flags uint32
	}
)

// A supervisor holds one command to a fence. It judges each address that the command connects or sends to.
// A program that sets out to deceive it can change the address after the verdict.
type supervisor struct {
	fence
	inodes map[string]bool // of the sockets that the command has bound or used
	paths  map[string]bool // at which it has bound one
}

// supervise answers a filter's notifications until stop is called. After that, the calls fail.
func supervise(listener int, f fence) (stop func(), err error) {
	stopped, stopper, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, unix.Close(listener))
	}
	s := &supervisor{fence: f, inodes: map[string]bool{}, paths: map[string]bool{}}
	go func() {
		defer unix.Close(listener)
		defer stopped.Close()
		for {
			polled := []unix.PollFd{{Fd: int32(listener), Events: unix.POLLIN}, {Fd: int32(stopped.Fd()), Events: unix.POLLIN}}
			_, _ = unix.Poll(polled, -1) // after a signal there are no events
			if (polled[0].Revents|polled[1].Revents)&unix.POLLHUP != 0 {
				return
			}
			if polled[0].Revents&unix.POLLIN != 0 {
				s.answer(uintptr(listener))
			}
		}
	}()
	return func() { stopper.Close() }, nil
}

// answer judges one call. Either ioctl fails if the caller has been interrupted, and then needs no answer.
func (s *supervisor) answer(fd uintptr) {
	var n notification
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, fd, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n))); errno != 0 {
		return
	}
	r := response{id: n.id, errno: -int32(s.judge(n))}
	if r.errno == 0 {
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	for errno := unix.EINTR; errno == unix.EINTR; {
		_, _, errno = unix.Syscall(unix.SYS_IOCTL, fd, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&r)))
	}
}

// judge returns the error with which a call fails, or 0.
func (s *supervisor) judge(n notification) unix.Errno {
	proc := fmt.Sprintf("/proc/%d", n.pid)
	addresses, err := n.addresses(proc)
	if err != nil && s.required() {
		return unix.EACCES
	}
	if len(addresses) > 0 {
		s.inodes[socketInode(fmt.Sprintf("%s/fd/%d", proc, int32(n.fd)))] = true
	}
	for _, raw := range addresses {
		family, address, local := parseAddress(proc, raw)
		switch {
		case n.call == unix.SYS_BIND:
			// Where the path exists, the call fails.
			if _, err := os.Lstat(proc + "/root" + address); filepath.IsAbs(address) && errors.Is(err, fs.ErrNotExist) {
				s.paths[address] = true
			}
		case family == unix.AF_NETLINK, family == unix.AF_UNSPEC && n.call == unix.SYS_CONNECT: // the kernel, or a disconnection
		case filepath.IsAbs(address):
			if (s.sockets || s.daemons[realPath(address)]) && !s.paths[address] {
				if exists(address) {
					s.seal.note(address, true)
				}
				return unix.ECONNREFUSED
			}
		case s.private:
		case s.network && !local:
			s.seal.note(address, false)
			return unix.ENETUNREACH
		case (s.network || local && s.daemons[address]) && !s.owns(proc, address):
			if s.seal != nil && len(listeners(proc)[address]) > 0 {
				s.seal.note(address, true)
			}
			return unix.ECONNREFUSED
		}
	}
	return 0
}

// owns reports whether the command, and nobody else, listens at a port or an abstract name.
func (s *supervisor) owns(proc, address string) bool {
	inodes := listeners(proc)[address]
	return len(inodes) > 0 && !slices.ContainsFunc(inodes, func(inode string) bool { return !s.inodes[inode] })
}

// addresses returns each struct sockaddr that a call names, from the caller's memory.
func (n notification) addresses(proc string) (addresses [][]byte, err error) {
	memory, err := os.Open(proc + "/mem")
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	read := func(at, size uint64) []byte {
		data := make([]byte, min(size, unix.SizeofSockaddrAny))
		_, readErr := io.ReadFull(io.NewSectionReader(memory, int64(at), int64(len(data))), data)
		err = errors.Join(err, readErr)
		return data
	}
	add := func(at uint64, size uint32) {
		if at != 0 && size >= 2 {
			addresses = append(addresses, read(at, uint64(size)))
		}
	}
	const sizeofMmsghdr, maxMessages = unix.SizeofMsghdr + 8, 1024
	var messages uint32
	switch n.call {
	case unix.SYS_SENDTO:
		add(n.a4, uint32(n.a5))
	case unix.SYS_SENDMSG:
		messages = 1
	case unix.SYS_SENDMMSG:
		messages = min(uint32(n.a2), maxMessages)
	default:
		add(n.a1, uint32(n.a2))
	}
	for i := range uint64(messages) {
		header := read(n.a1+i*sizeofMmsghdr, 12) // its msg_name and msg_namelen
		add(binary.NativeEndian.Uint64(header), binary.NativeEndian.Uint32(header[8:]))
	}
	return addresses, err
}

// parseAddress returns a struct sockaddr as listeners spells it, and whether it is of this machine.
func parseAddress(proc string, raw []byte) (family uint16, address string, local bool) {
	family = binary.NativeEndian.Uint16(raw)
	var ip netip.Addr
	switch {
	case family == unix.AF_UNIX && len(raw) > 2 && raw[2] == 0:
		return family, strings.ReplaceAll(string(raw[2:]), "\x00", "@"), true
	case family == unix.AF_UNIX && len(raw) > 2:
		path, _, _ := bytes.Cut(raw[2:], []byte{0})
		dir := "/"
		if path[0] != '/' {
			dir, _ = os.Readlink(proc + "/cwd") // without it, the address is nobody's
		}
		return family, filepath.Join("/", dir, string(path)), true
	case family == unix.AF_INET && len(raw) >= 8:
		ip = netip.AddrFrom4([4]byte(raw[4:8]))
	case family == unix.AF_INET6 && len(raw) >= 24:
		ip = netip.AddrFrom16([16]byte(raw[8:24])).Unmap()
	default:
		return family, "", false
	}
	return family, fmt.Sprintf(":%04X", binary.BigEndian.Uint16(raw[2:])), ip.IsLoopback() || ip.IsUnspecified()
}
