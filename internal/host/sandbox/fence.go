package sandbox

import "errors"

// ErrNoIsolation means that this machine cannot keep a command from the network and from sockets.
var ErrNoIsolation = errors.New("invented code cannot be isolated on this machine")

// A fence says what a command may not connect or send to. What it has bound itself it can always reach.
type fence struct {
	network bool // any port or abstract socket
	sockets bool // any socket that has a path
	// private is true if a network namespace holds the command, so that each port and abstract socket is its own.
	private bool
	// listens is true if darn must be able to connect to the command.
	listens bool
	// daemons holds the addresses at which build daemons listen.
	daemons map[string]bool
	seal    *Seal // told of what is refused; it may be nil
}

func (v *View) fence(c Command) fence {
	s := v.sandbox
	f := fence{sockets: v.Isolated && !s.NoIsolation, listens: c.Listens}
	if c.Listens && s.Seal != nil {
		f.sockets, f.seal = true, s.Seal
	}
	f.network = f.sockets || s.Offline
	f.private = f.network && s.Kind != Copy && !c.Listens
	if !f.sockets {
		f.daemons = daemonAddresses()
	}
	return f
}

// required reports whether the command must not run without the fence. Daemons are also avoided by other means.
func (f fence) required() bool { return f.sockets || f.network && !f.private }
