package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/check"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
	"github.com/darn/darn/internal/repair/gate"
)

// A harness is where a project's command is run, for a fix or for a verdict.
type harness struct {
	Options
	place    *workspace.Workspace
	command  check.Command
	redactor *redact.Redactor
	revisions
	runs atomic.Int64
}

// findPlace returns the project around a folder, with darn's own folder.
func findPlace(ctx context.Context, dir, home string) (*workspace.Workspace, error) {
	home, err := findHome(home)
	if err != nil {
		return nil, err
	}
	place, err := workspace.Find(ctx, dir, home)
	if errors.Is(err, os.ErrNotExist) {
		return nil, Refuse("not_found", "Name a folder that exists.", "There is no folder %s.", dir)
	}
	return place, err
}

// openHarness checks the options and finds a sandbox. The caller must close the harness.
func openHarness(ctx context.Context, o Options) (*harness, error) {
	if err := o.complete(); err != nil {
		return nil, err
	}
	place, err := findPlace(ctx, o.Dir, o.Home)
	if err != nil {
		return nil, err
	}
	if o.Command == "" {
		if o.Command = all.Packs.UsualCommand(source.Open(place.Root), place.Dir); o.Command == "" {
			return nil, Refuse("usage", `Name one, as in: darn fix "npm test". Or put command = "…" in darn.toml.`,
				"No command was given, and no manifest here names a usual one.")
		}
	}
	l := &harness{Options: o, place: place}
	l.redactProgress()
	if err := l.allow(); err != nil {
		return nil, err
	}
	box := sandbox.Options{
		Project: place.Root, GitDir: place.GitDir, Kind: o.Sandbox, Guest: o.Guest,
		Offline: o.Offline, NoIsolation: o.NoIsolation,
	}
	for _, path := range o.Writable {
		if !filepath.IsAbs(path) {
			path = filepath.Join(place.Root, place.Dir, path)
		}
		resolved, err := filepath.EvalSymlinks(path)
		if inside, _ := filepath.Rel(resolved, place.Root); err != nil || filepath.IsLocal(inside) {
			return nil, Refuse("usage", "Name a file or folder that exists, and does not hold the whole project.",
				"--writable %s cannot be used.", path).about("writable")
		}
		box.Writable = append(box.Writable, resolved)
	}
	l.command = check.Command{Line: o.Command, Dir: place.Dir, Packs: all.Packs, Limit: o.Timeout, OnRun: func() { l.runs.Add(1) }}
	if o.Timeout == 0 {
		l.command.Limit, l.command.Stretch = min(time.Minute, o.Budget/3), o.Budget/3
	}
	if l.command.Sandbox, err = OpenSandbox(ctx, box); errors.Is(err, sandbox.ErrUnavailable) {
		return nil, Refuse("usage", "darn doctor says what works here.", "%v", err)
	}
	return l, err
}

func (l *harness) close() { l.command.Sandbox.Close() }

// InvisibleSpaces holds the blanks that come with pasted text, and that neither a shell nor TOML takes for one.
const InvisibleSpaces = "\u00a0\u200b\u202f\u3000"

// allow holds the command and its guards to the allowlist.
func (l *harness) allow() error {
	policy := shell.Policy{
		Project: l.place.Root, Dir: filepath.Join(l.place.Root, l.place.Dir), Extra: l.Allow,
		Toolchain: lang.Gather(all.Packs, (*lang.Pack).Programs),
	}
	for i, line := range append([]string{l.Command}, l.Guards...) {
		err, setting := policy.Allow(line), "guard"
		if i == 0 {
			setting = "command"
		}
		if refused, ok := errors.AsType[*shell.Refused](err); ok {
			hint := fmt.Sprintf("If it is meant to run, start darn with --allow %s.", shell.Join(refused.Program))
			if strings.ContainsAny(refused.Program, InvisibleSpaces) {
				hint = "Its name has a no-break or invisible space. Type a plain one."
			}
			return Refuse("not_allowed", hint, "The program %v.", refused).about(setting)
		}
		if err != nil {
			return Refuse("usage", "Check its quotes and brackets.", "The command %q is not a valid shell line: %v.", line,
				err).about(setting)
		}
	}
	return nil
}

// baseline runs the command on the files as they are. One that waits, as a
// watch mode does, is asked once more with CI=1.
func (l *harness) baseline(ctx context.Context, project *source.Project) (*diag.Report, error) {
	l.Progress(Event{Step: "run", Message: "Running " + l.Command})
	report, err := l.command.Baseline(ctx, project)
	if err != nil || !report.TimedOut || !report.Idle || os.Getenv("CI") != "" || l.command.Env != nil {
		return report, err
	}
	l.Progress(Event{Step: "run", Message: "It waits; running it with CI=1"})
	l.command.Env = []string{"CI=1"}
	return l.command.Baseline(ctx, project)
}

func (l *harness) judge() gate.Judge {
	j := gate.Judge{Check: l.command, Runner: l.command, Base: l.base}
	j.Tell = func(message string) { l.Progress(Event{Step: "run", Message: message}) }
	if l.OnlyNew {
		j.Check = l.onlyNew()
	}
	for _, line := range l.Guards {
		guard := l.command
		guard.Line = line
		j.Guards = append(j.Guards, guard)
	}
	return j
}
