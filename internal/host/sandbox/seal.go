package sandbox

import (
	"runtime"
	"strconv"
	"sync"

	"github.com/darn/darn/internal/base/regexp"
)

// A Seal isolates the commands that listen, whoever wrote their code, and notes what they are kept from.
type Seal struct {
	mu      sync.Mutex
	refused int
	service string
}

// Unsealable says why something that a sealed command does could outlast its view, or returns "".
func (s *Sandbox) Unsealable() string {
	switch {
	case s.NoIsolation:
		return "--no-isolation was given"
	case len(s.Writable) > 0:
		return "it may really write " + s.Writable[0]
	case runtime.GOOS != "linux" || s.Kind == Copy && landlockVersion() == 0:
		return "this machine cannot isolate it"
	}
	return ""
}

// Refused counts the connections that were refused and might have worked. service is the first address that is surely
// one of a service. A lookup of a name or a call to the web is not: it may be a tool's search for updates.
func (s *Seal) Refused() (count int, service string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refused, s.service
}

// systemSocket matches those that the C library and others try by themselves, and do without.
var systemSocket = regexp.MustCompile(`^(/var)?/run/(nscd|systemd|dbus|user/\d+/bus)|^/var/lib/sss/|^/dev/log$`)

// note takes an address as listeners spells it.
func (s *Seal) note(address string, local bool) {
	if s == nil || address == "" || systemSocket.MatchString(address) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refused++
	port, err := strconv.ParseUint(address[1:], 16, 16)
	switch {
	case s.service != "":
	case address[0] != ':' || err != nil:
		s.service = address
	case port == 53, !local && (port == 0 || port == 80 || port == 443 || port == 65535):
	case local:
		s.service = "port " + strconv.FormatUint(port, 10)
	default:
		s.service = "port " + strconv.FormatUint(port, 10) + " of another machine"
	}
}

// env keeps the usual tools from calling home, which would look like a need of the app's.
func (s *Seal) env() []string {
	if s == nil {
		return nil
	}
	return []string{"npm_config_update_notifier=false", "NEXT_TELEMETRY_DISABLED=1", "DO_NOT_TRACK=1"}
}
