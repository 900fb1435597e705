package deploy

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os/exec"
	"strings"
	"time"
)

// commandTimeout is how long the agent may take over one command.
const commandTimeout = 15 * time.Second

type object = map[string]any

// An Agent is QEMU's guest agent, reached by its socket or else through libvirt.
type Agent struct {
	Socket, Domain string

	conn   net.Conn
	reader *bufio.Reader
}

// An agentError is the agent's own refusal.
type agentError struct{ Desc string }

func (e *agentError) Error() string { return "the guest agent says: " + e.Desc }

// Close drops the connection. The next command makes a new one.
func (a *Agent) Close() {
	if a.conn != nil {
		a.conn.Close()
		a.conn = nil
	}
}

func (a *Agent) call(ctx context.Context, command string, arguments object, result any) error {
	request, _ := json.Marshal(object{"execute": command, "arguments": arguments}) // it is plain data
	send := a.bySocket
	if a.Socket == "" {
		send = a.byLibvirt
	}
	text, err := send(ctx, request)
	reply := struct {
		Return any
		Error  *agentError
	}{Return: result}
	if err == nil {
		err = json.Unmarshal(text, &reply)
	}
	if err != nil {
		a.Close()
		return fmt.Errorf("the guest agent, at %s: %w", command, err)
	}
	if reply.Error != nil {
		return reply.Error
	}
	return nil
}

func (a *Agent) byLibvirt(ctx context.Context, request []byte) ([]byte, error) {
	out, err := exec.CommandContext(ctx, "virsh", "qemu-agent-command", "--timeout", fmt.Sprint(commandTimeout.Seconds()),
		"--domain", a.Domain, "--cmd", string(request)).Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return nil, errors.New(strings.TrimSpace(string(failure.Stderr)))
	}
	return out, err
}

func (a *Agent) bySocket(ctx context.Context, request []byte) ([]byte, error) {
	if a.conn == nil {
		if err := a.connect(ctx); err != nil {
			return nil, err
		}
	}
	_ = a.conn.SetDeadline(time.Now().Add(commandTimeout)) // a closed connection fails the write too
	if _, err := a.conn.Write(append(request, '\n')); err != nil {
		return nil, err
	}
	return a.reader.ReadBytes('\n')
}

// connect gets in step with the agent, which may hold half a command or an unread reply of an earlier client. The byte 0xFF ends both.
func (a *Agent) connect(ctx context.Context) (err error) {
	if a.conn, err = (&net.Dialer{}).DialContext(ctx, "unix", a.Socket); err != nil {
		return err
	}
	_ = a.conn.SetDeadline(time.Now().Add(commandTimeout)) // as above
	id := rand.Int32()
	a.reader = bufio.NewReader(io.LimitReader(a.conn, 1<<30))
	_, err = fmt.Fprintf(a.conn, "\xff{\"execute\":\"guest-sync-delimited\",\"arguments\":{\"id\":%d}}\n", id)
	for line := ""; err == nil && !strings.Contains(line, fmt.Sprint(id)); {
		if _, err = a.reader.ReadBytes(0xff); err == nil {
			line, err = a.reader.ReadString('\n')
		}
	}
	return err
}

// run runs a program in the guest, without a shell, and returns what it printed. Its status must be 0.
func (a *Agent) run(ctx context.Context, argv ...string) (string, error) {
	var started struct{ PID int }
	if err := a.call(ctx, "guest-exec", object{"path": argv[0], "arg": argv[1:], "capture-output": true}, &started); err != nil {
		return "", err
	}
	var status struct {
		Exited           bool
		Exitcode, Signal int
		Out              []byte `json:"out-data"`
		Err              []byte `json:"err-data"`
	}
	// The agent sets no limit, and tells of the end only once.
	err := Await(ctx, 2*time.Minute, func(ctx context.Context) error {
		if err := a.call(ctx, "guest-exec-status", object{"pid": started.PID}, &status); err != nil {
			return fmt.Errorf("%w: %w", ErrFailed, err)
		} else if !status.Exited {
			return errors.New(argv[0] + " does not end")
		}
		return nil
	})
	if err == nil && status.Exitcode+status.Signal != 0 {
		err = &exitError{fmt.Sprintf("%s fails: %.300s", strings.Join(argv, " "), strings.TrimSpace(string(status.Err)))}
	}
	return strings.TrimSpace(string(status.Out)), err
}

// An exitError is that of a program that has run.
type exitError struct{ text string }

func (e *exitError) Error() string { return e.text }
