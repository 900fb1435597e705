package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/source"
)

// chunk is how many bytes go in one command. In base64 that fits one argument of virsh, and so libvirt's 4 MiB.
const chunk = 64 << 10

// A VM is an app that systemd runs in a virtual machine.
type VM struct {
	*Agent
	Root, Unit, Health string
	// Wait is how long it may take to be healthy.
	Wait time.Duration
}

// ErrOutside means that a path leaves the app's root.
var ErrOutside = errors.New("it leaves the app's root by a link")

// Read returns a file's content, or nil if there is none.
func (v VM) Read(ctx context.Context, file string) ([]byte, error) {
	name := path.Join(v.Root, file)
	resolved, err := v.run(ctx, "realpath", "-m", "--", v.Root, name)
	if root, target, _ := strings.Cut(resolved, "\n"); err != nil || target != path.Join(root, file) {
		return nil, cmp.Or(err, ErrOutside)
	}
	if _, err := v.run(ctx, "test", "-e", name); errors.As(err, new(*exitError)) {
		return nil, nil
	}
	content := []byte{}
	err = v.open(ctx, name, "r", func(handle int) error {
		for len(content) <= source.MaxFileSize {
			var part struct {
				Data []byte `json:"buf-b64"`
				EOF  bool
			}
			err := v.call(ctx, "guest-file-read", object{"handle": handle, "count": 16 * chunk}, &part)
			if content = append(content, part.Data...); err != nil || part.EOF || len(part.Data) == 0 {
				return err
			}
		}
		return fmt.Errorf("%s is larger than %d MiB", file, source.MaxFileSize>>20)
	})
	return content, err
}

func (v VM) open(ctx context.Context, name, mode string, use func(handle int) error) error {
	var handle int
	if err := v.call(ctx, "guest-file-open", object{"path": name, "mode": mode}, &handle); err != nil {
		return err
	}
	if err := use(handle); err != nil {
		_ = v.call(ctx, "guest-file-close", object{"handle": handle}, nil) // the first error is the one that tells
		return err
	}
	return v.call(ctx, "guest-file-close", object{"handle": handle}, nil)
}

// Write replaces a file, whole or not at all, and keeps its owner and mode. Nil content deletes it.
func (v VM) Write(ctx context.Context, file string, content []byte) error {
	name := path.Join(v.Root, file)
	temporary := name + ".darn-new"
	if content == nil {
		_, err := v.run(ctx, "rm", "-f", "--", name, temporary)
		return err
	}
	const begin = `mkdir -p -- "${1%/*}" && rm -f -- "$2" && if [ -e "$1" ]; then cp -p -- "$1" "$2"; else : >"$2" && chmod 644 "$2"; fi`
	if _, err := v.run(ctx, "sh", "-c", begin, "sh", name, temporary); err != nil {
		return err
	}
	err := v.open(ctx, temporary, "w", func(handle int) error {
		for part := range slices.Chunk(content, chunk) {
			var wrote struct{ Count int }
			if err := v.call(ctx, "guest-file-write", object{"handle": handle, "buf-b64": part}, &wrote); err != nil ||
				wrote.Count != len(part) {
				return cmp.Or(err, errors.New("the guest has taken only a part of "+file))
			}
		}
		return nil
	})
	if err == nil {
		_, err = v.run(ctx, "mv", "-f", "--", temporary, name)
	}
	return err
}

// Restart restarts the unit, and waits until it is active and the health check answers 200.
func (v VM) Restart(ctx context.Context) error {
	for _, verb := range []string{"stop", "reset-failed", "restart"} {
		// A unit that is not loaded has no failure to reset.
		if _, err := v.run(ctx, "systemctl", verb, "--", v.Unit); err != nil && verb != "reset-failed" {
			return err
		}
	}
	return Await(ctx, v.Wait, func(ctx context.Context) error {
		state, err := v.run(ctx, "systemctl", "is-active", "--", v.Unit)
		if state == "failed" {
			return fmt.Errorf("%s: %w", v.Unit, ErrFailed)
		} else if err != nil {
			return err
		}
		return Answers(ctx, v.Health, "")
	})
}
