package app

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/hook"
	"github.com/darn/darn/internal/host/workspace"
)

// A HookChange says what became of one tool's hook.
type HookChange struct {
	Tool string `json:"tool"`
	// File is relative to the project's root.
	File string `json:"file"`
	// Status is "installed", "removed" or "unchanged".
	Status string `json:"status"`
	// Advice says what the user must still do before the hook runs.
	Advice string `json:"advice,omitempty"`
}

// A HookCall is what a hook runs: Program hook run TOOL Flags Command.
type HookCall struct {
	Program string
	Flags   []string
	// Command is "" if the hook is to take it from the settings, or run the usual one.
	Command string
}

func (c HookCall) line(tool, dir string) string {
	words := []string{c.Program, "hook", "run", tool}
	if dir != "." {
		words = append(words, "--dir", dir)
	}
	if words = append(words, c.Flags...); c.Command != "" {
		words = append(words, "--", c.Command)
	}
	return shell.Join(words...)
}

// InstallHooks sets hooks up for some tools; by default for git, and each agent that has a folder in the project.
// It writes nothing if any of the files cannot take one.
func InstallHooks(ctx context.Context, tools []string, call HookCall, o Options) ([]HookChange, error) {
	place, err := findRepository(ctx, o)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(call.Command+strings.Join(call.Flags, ""), "\t\r\n") {
		return nil, Refuse("usage", `Put it in darn.toml, as command = "…".`, "A hook's command must be one line, without tabs.")
	}
	// What would stop the hook is better told now than at each commit.
	l, err := openHarness(ctx, o)
	if err != nil {
		return nil, err
	}
	l.close()
	if len(tools) == 0 {
		tools = slices.DeleteFunc(hook.Tools(), func(tool string) bool {
			agent := hook.Find(tool)
			return agent != nil && source.Open(place.Root).Vacant(filepath.Dir(agent.File))
		})
	}
	return editHooks(ctx, place, tools, func(f *hookFile) error {
		return f.install(place, call.line(f.tool, place.Dir), l.Budget+time.Minute)
	})
}

// UninstallHooks takes darn's hooks out of the files of some tools; by default of all.
func UninstallHooks(ctx context.Context, tools []string, o Options) ([]HookChange, error) {
	place, err := findRepository(ctx, o)
	if err != nil {
		return nil, err
	}
	if len(tools) == 0 {
		tools = hook.Tools()
	}
	return editHooks(ctx, place, tools, func(f *hookFile) (err error) {
		if f.status = "removed"; place.Owns(f.path) {
			f.next, err = f.without()
		}
		return err
	})
}

func findRepository(ctx context.Context, o Options) (*workspace.Workspace, error) {
	place, err := findPlace(ctx, o.Dir, o.Home)
	if err == nil && place.GitDir == "" {
		return nil, Refuse("usage", "Run it in a git work tree, or make one with git init.", "A hook needs git to tell what has changed.")
	}
	return place, err
}

// editHooks plans the edit of each tool's file, and then makes them.
func editHooks(ctx context.Context, place *workspace.Workspace, tools []string, plan func(*hookFile) error) ([]HookChange, error) {
	var files []*hookFile
	for _, tool := range slices.Compact(slices.Sorted(slices.Values(tools))) {
		f := newHookFile(ctx, place, tool)
		memo, err := place.OpenMemo(ctx, "installs", f.path, &f.last)
		if err != nil {
			return nil, err
		}
		defer memo.Close()
		if f.memo, err = memo, f.read(); err == nil {
			err = plan(f)
		}
		if _, refused := errors.AsType[*Error](err); refused {
			return nil, err
		} else if err != nil {
			return nil, Refuse("bad_settings", "Correct it there, and try again. Nothing was written.", "%s: %v.", f.name, err)
		}
		files = append(files, f)
	}
	var changes []HookChange
	for _, f := range files {
		change := HookChange{Tool: f.tool, File: f.name, Status: f.status}
		if source.Same(f.now, f.next) {
			change.Status = "unchanged"
		} else if err := f.write(place); err != nil {
			return nil, err
		} else if f.agent != nil && f.status == "installed" {
			change.Advice = f.agent.Advice
		}
		changes = append(changes, change)
	}
	return changes, nil
}

// A hookFile is the file that holds one tool's hooks, with an edit of it. Nil content is a file that is not there.
type hookFile struct {
	tool, path, name string
	agent            *hook.Agent // nil for git
	husky            bool
	memo             *workspace.Memo
	// last is the file without darn's hook, and as darn last wrote it.
	last struct {
		Without []byte `json:"without"`
		With    []byte `json:"with"`
	}
	now, next []byte
	setAside  bool // what is there now is to be renamed, and called by next
	status    string
}

func newHookFile(ctx context.Context, place *workspace.Workspace, tool string) *hookFile {
	f := &hookFile{tool: tool, agent: hook.Find(tool)}
	if f.agent != nil {
		f.path = filepath.Join(place.Root, f.agent.File)
	} else {
		// Husky writes the folder "_" anew at each install, and runs the scripts beside it.
		dir := place.HooksDir(ctx)
		if _, err := os.Stat(filepath.Join(dir, "h")); err == nil && filepath.Base(dir) == "_" {
			dir, f.husky = filepath.Dir(dir), true
		}
		f.path = filepath.Join(dir, "pre-commit")
	}
	if f.name, _ = filepath.Rel(place.Root, f.path); !filepath.IsLocal(f.name) {
		f.name = f.path
	}
	return f
}

func (f *hookFile) read() (err error) {
	if f.now, err = os.ReadFile(f.path); errors.Is(err, fs.ErrNotExist) {
		f.now, err = nil, nil
	}
	f.next = f.now
	return err
}

// without returns the file without darn's hook: as it was, or with what others have written since.
func (f *hookFile) without() ([]byte, error) {
	switch {
	case f.now != nil && source.Same(f.now, f.last.With):
		return f.last.Without, nil
	case !hook.Calls(string(f.now), f.tool):
		return f.now, nil
	case f.agent != nil:
		return f.agent.Remove(f.now)
	}
	return hook.RemoveLine(f.now), nil
}

func (f *hookFile) install(place *workspace.Workspace, call string, limit time.Duration) (err error) {
	byHand := "Have it run this line, and take status 1 for a refusal: " + call
	if f.agent != nil {
		byHand = "Make it a file of the project's own."
	}
	if !place.Owns(f.path) {
		return Refuse("usage", byHand, "%s leads out of this repository, where other projects may use it.", f.name)
	}
	without, err := f.without()
	info, missing := os.Stat(f.path)
	switch f.status = "installed"; {
	case err != nil:
	case f.agent != nil:
		f.next, err = f.agent.Add(f.now, call, limit)
	case missing != nil:
		f.next = hook.AddLine([]byte(hook.Empty), call)
	case hook.Manager(f.now) != "":
		return Refuse("usage", byHand, "%s belongs to %s, which would write over darn's line.", f.name, hook.Manager(f.now))
	case info.Mode()&0o100 == 0 && !f.husky:
		return Refuse("usage", "Make it executable, or remove it.", "%s is there, and git ignores it.", f.name)
	case hook.IsShell(f.now) || f.husky:
		f.next = hook.AddLine(f.now, call)
	default:
		without, f.setAside = []byte(hook.Chain), true
		f.next = hook.AddLine(without, call)
	}
	f.last.Without, f.last.With = without, f.next
	return err
}

func (f *hookFile) write(place *workspace.Workspace) error {
	if f.status == "removed" {
		f.last.Without, f.last.With = nil, nil
	}
	// The memo comes first, so that the old bytes are safe while the file is written.
	err := f.memo.Save(f.last)
	if err == nil && f.setAside {
		err = place.MoveHook(f.path, f.path+hook.Kept)
	}
	if err != nil {
		return err
	}
	if string(f.next) == hook.Chain {
		return errors.Join(place.PutHook(f.path, nil), place.MoveHook(f.path+hook.Kept, f.path))
	}
	return place.PutHook(f.path, f.next)
}
