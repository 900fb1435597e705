package app

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/browse/browser"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/host/store"
	"github.com/darn/darn/internal/host/workspace"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
)

// A Checkup says what darn can use on this machine.
type Checkup struct {
	Project string `json:"project"`
	Home    string `json:"home"`
	// Command is what Fix would run if it were given none, or "".
	Command string `json:"command"`
	// Sandbox is the kind of scratch view, and Isolation what it means.
	Sandbox   string `json:"sandbox"`
	Isolation string `json:"isolation"`
	// Obstacle is why that kind is a copy, if a better one could be had.
	Obstacle *sandbox.Obstacle `json:"obstacle,omitempty"`
	// Git is why git cannot be used in the project's repository, if it cannot.
	Git   string `json:"git,omitempty"`
	Tools []Tool `json:"tools"`
	// Store is nil if the records can be read, and else says what is wrong with them.
	Store *Error `json:"store,omitempty"`
	// Settings says what is wrong with the files of settings. Only the command line reads those.
	Settings *Error `json:"settings,omitempty"`
}

// A Tool is a program that darn or a project's command may need.
type Tool struct {
	Name string `json:"name"`
	For  string `json:"for"`
	// Path is "" if the program is missing, and Install then says how to get it.
	Path    string `json:"path"`
	Install string `json:"install,omitempty"`
}

var tools = []Tool{
	{Name: "bwrap", For: "quick, tight views on Linux", Install: "apt install bubblewrap"},
	{Name: "git", For: "snapshots, verify --since", Install: "apt install git"},
	{Name: "chromium", For: "darn walk", Install: "apt install chromium"},
}

// Doctor finds the best sandbox that works for the project around dir, and the
// toolchains on PATH. dir and home are as in Options, and may be empty.
func Doctor(ctx context.Context, dir, home string) (*Checkup, error) {
	place, err := findPlace(ctx, dir, home)
	if err != nil {
		return nil, err
	}
	box, err := OpenSandbox(ctx, sandbox.Options{Project: place.Root, GitDir: place.GitDir})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	c := &Checkup{Project: place.Root, Home: place.Home, Sandbox: box.Kind, Isolation: box.Describe()}
	c.Command = all.Packs.UsualCommand(source.Open(place.Root), place.Dir)
	if c.Obstacle = box.Obstacle; place.Foreign {
		c.Git = workspace.ErrForeign.Error()
	}
	c.Store = checkStore(ctx, place.Home)
	wanted := slices.Clone(tools)
	programs := func(p *lang.Pack) []lang.Compiler { return slices.Concat(p.Ecosystem.Compilers, p.Checker.Servers) }
	for _, c := range lang.Gather(all.Packs, programs) {
		wanted = append(wanted, Tool{Name: c.Name, For: c.For, Install: c.Install})
	}
	for _, tool := range wanted {
		if tool.Path = findProgram(ctx, place.Root, tool.Name); tool.Path != "" {
			tool.Install = ""
		}
		c.Tools = append(c.Tools, tool)
	}
	return c, nil
}

// OwnProfile returns the AppArmor profile that lets this very program mount its views.
func OwnProfile() (string, error) {
	program, err := os.Executable()
	return sandbox.AppArmorProfile(program), err
}

// hostRemarks tells what this machine keeps a run from doing.
func (l *harness) hostRemarks() (remarks []string) {
	if obstacle := l.command.Sandbox.Obstacle; obstacle != nil {
		remarks = append(remarks, "The command ran in a copy of the project, since "+obstacle.Why+". darn doctor has the cure.")
	}
	if l.place.Foreign {
		remarks = append(remarks, "The project's history was not used: "+workspace.ErrForeign.Error()+".")
	}
	return remarks
}

// findProgram looks in the project's environment and on PATH, and returns "" if there is no such program.
func findProgram(ctx context.Context, project, name string) string {
	if name == "chromium" {
		path, _ := browser.Find("") // Chrome will do too
		return path
	}
	if own, err := exec.LookPath(filepath.Join(project, ".venv/bin", name)); err == nil {
		return own
	}
	path, err := exec.LookPath(name)
	// rustup has a stand-in for each component, installed or not.
	if err != nil || name == "rust-analyzer" && exec.CommandContext(ctx, path, "--version").Run() != nil {
		return ""
	}
	return path
}

func checkStore(ctx context.Context, home string) *Error {
	a, err := Open(ctx, home, "")
	if err == nil {
		err = errors.Join(a.store.Check(ctx), a.Close())
	}
	switch file := store.File(home); {
	case err == nil:
		return nil
	case store.Damaged(err):
		cure := "While no darn runs, restore it from a backup. Or move it aside with its -wal and -shm files, and darn starts with no " +
			"history; your projects and their snapshots stay. To save what can be saved: sqlite3 OLD .recover | sqlite3 " + shell.Join(file)
		return Refuse("store_damaged", cure, "The store %s is damaged (%v).", file, strings.TrimPrefix(err.Error(), file+": "))
	}
	return Refuse("store_unusable", "Check the disk's space, the folder's permissions and "+DatabaseVariable+
		"; or name another folder in DARN_HOME.",
		"The store cannot be used: %v.", err)
}
