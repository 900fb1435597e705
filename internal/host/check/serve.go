package check

import (
	"context"
	"io"
	"net"
	"sync"
	"time"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
)

// A Server is the command, running until it is closed.
type Server struct {
	// Address is where it listens, or "" if it ended or its time ran out first.
	Address string
	Close   func()

	mu    sync.Mutex
	out   capture
	ended chan struct{}
}

func (s *Server) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(p)
}

// Printed returns the lines since the last call.
func (s *Server) Printed() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	lines := s.out.lines()
	s.out = capture{}
	return lines
}

// Ended reports whether the command has.
func (s *Server) Ended() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// Serve starts the command in a view with a free port in $PORT, and waits until it listens there.
func (c Command) Serve(ctx context.Context, project *source.Project) (*Server, error) {
	view, err := open(ctx, c.Sandbox.View, c.Packs, project)
	if err != nil {
		return nil, err
	}
	if c.OnRun != nil {
		c.OnRun()
	}
	return serve(ctx, c.Line, c.Limit, func(ctx context.Context, command sandbox.Command) error {
		const forever = 1000 * time.Hour
		defer view.Close()
		command.Dir, command.Limit, command.Stretch, command.Listens = c.Dir, forever, forever, true
		_, err := view.Run(ctx, command)
		return err
	})
}

// Host is Serve in a real folder. What the command prints also goes to log.
func Host(ctx context.Context, line, dir string, limit time.Duration, log io.Writer) (*Server, error) {
	return serve(ctx, line, limit, func(ctx context.Context, command sandbox.Command) error {
		both := io.MultiWriter(command.Stdout, log)
		command.Dir, command.Stdout, command.Stderr = dir, both, both
		return sandbox.Host(ctx, command)
	})
}

type runner func(context.Context, sandbox.Command) error

func serve(ctx context.Context, line string, limit time.Duration, run runner) (*Server, error) {
	port := sandbox.FreePort()
	running, stop := context.WithCancel(ctx)
	s := &Server{ended: make(chan struct{})}
	s.Close = func() { stop(); <-s.ended }
	var failure error
	go func() {
		defer close(s.ended)
		env := []string{"PORT=" + port, "BROWSER=none", "PYTHONUNBUFFERED=1"}
		failure = run(running, sandbox.Command{Argv: shell.Argv(line), Env: env, Stdout: s, Stderr: s})
	}()
	for late := time.After(limit); ; {
		for _, host := range []string{"127.0.0.1", "::1"} {
			if conn, err := net.DialTimeout("tcp", net.JoinHostPort(host, port), time.Second); err == nil {
				s.Address = net.JoinHostPort(host, port)
				return s, conn.Close()
			}
		}
		select {
		case <-time.After(20 * time.Millisecond):
		case <-late:
			return s, nil
		case <-s.ended:
			if failure != nil {
				s.Close()
				return nil, failure
			}
			return s, nil
		}
	}
}
