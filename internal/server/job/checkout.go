// Package job makes a commit of a repository ready to be repaired.
package job

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
)

// Limits on a fetch: its time, and how many commits it takes. Those before the job's own tell what has changed lately.
const (
	maxFetch = 10 * time.Minute
	depth    = "4"
)

// A Checkout is a job's own folder. Its lock tells it from one that a killed worker has left.
type Checkout struct {
	Dir  string
	lock *flock.Flock
}

func checkoutAt(dir, name string) *Checkout {
	return &Checkout{Dir: filepath.Join(dir, name), lock: flock.New(filepath.Join(dir, name+".lock"))}
}

// A FetchError is git's. Temporary is true if another try may work.
type FetchError struct {
	Output    string
	Temporary bool
}

func (e *FetchError) Error() string { return "The commit cannot be fetched: " + e.Output }

var permanent = regexp.MustCompile(`(?i)not our ref|unadvertised object|not found|not appear to be a git repository|` +
	`couldn't find remote ref|not a commit|could not read Username|Authentication failed|Permission denied`)

// Fetch checks a commit out in a new folder under dir. The caller must remove it.
func Fetch(ctx context.Context, dir, name, address, commit string) (*Checkout, error) {
	err := os.MkdirAll(dir, 0o700)
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	sweep(dir)
	c := checkoutAt(dir, name)
	if _, err := c.lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return nil, err
	}
	sandbox.Remove(c.Dir)
	ctx, cancel := context.WithTimeout(ctx, maxFetch)
	defer cancel()
	for _, args := range [][]string{
		{"init", "--quiet", "--object-format=" + map[int]string{40: "sha1", 64: "sha256"}[len(commit)], c.Dir},
		{"-C", c.Dir, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--depth", depth, "--", address, commit},
		{"-C", c.Dir, "-c", "core.hooksPath=" + os.DevNull, "checkout", "--quiet", "--detach", commit},
	} {
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Env, cmd.WaitDelay = append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C"), time.Second
		if out, err := cmd.CombinedOutput(); err != nil {
			c.Remove()
			said, _, _ := strings.Cut(cmp.Or(string(bytes.TrimSpace(out)), err.Error()), "\n")
			return nil, &FetchError{Output: redact.New(os.Environ(), "").Text(said), Temporary: !permanent.Match(out)}
		}
	}
	return c, nil
}

// sweep removes the checkouts that no process is at work on.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		left := checkoutAt(dir, entry.Name())
		if free, _ := left.lock.TryLock(); free {
			left.Remove()
		}
	}
}

// Remove deletes the folder.
func (c *Checkout) Remove() {
	sandbox.Remove(c.Dir)
	_ = os.Remove(c.lock.Path()) // an empty file that stays does no harm
	c.lock.Close()
}

// SetUp runs a shell line for a guest, and keeps what it writes into the checkout. If the line fails, it returns its output.
func (c *Checkout) SetUp(ctx context.Context, line string, guest *sandbox.Guest, limit time.Duration) (failure string, err error) {
	// A copy would not keep anything, and would not keep the line from git's settings.
	box, err := app.OpenSandbox(ctx, sandbox.Options{
		Project: c.Dir, GitDir: filepath.Join(c.Dir, ".git"), Writable: []string{c.Dir}, Guest: guest,
	})
	if err != nil {
		return "", err
	}
	defer box.Close()
	if box.Kind == sandbox.Copy {
		return "A set-up command needs bubblewrap, which does not work on this machine.", nil
	}
	project := source.Open(c.Dir)
	report, err := check.Command{Line: line, Dir: ".", Sandbox: box, Limit: limit}.Run(ctx, project)
	if err != nil || report.Passed {
		return "", err
	}
	ending := "It has failed."
	if report.TimedOut {
		ending = "It did not end within " + limit.String() + "."
	}
	return redact.New(os.Environ(), c.Dir).Text(report.Output) + ending, nil
}
