package app

import (
	"context"
	"os/exec"

	"github.com/darn/darn/internal/host/sandbox"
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
	Tools     []Tool `json:"tools"`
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
	{Name: "node", For: "TypeScript, JavaScript", Install: "apt install nodejs npm"},
	{Name: "python3", For: "Python", Install: "apt install python3"},
	{Name: "go", For: "Go", Install: "see https://go.dev/doc/install"},
	{Name: "cargo", For: "Rust", Install: "see https://rustup.rs"},
	{Name: "javac", For: "Java", Install: "apt install default-jdk"},
	{Name: "cc", For: "C", Install: "apt install build-essential"},
	{Name: "c++", For: "C++", Install: "apt install build-essential"},
}

// Doctor finds the best sandbox that works for the project around dir, and the
// toolchains on PATH. dir and home are as in Options, and may be empty.
func Doctor(ctx context.Context, dir, home string) (*Checkup, error) {
	place, err := findPlace(ctx, dir, home)
	if err != nil {
		return nil, err
	}
	box, err := sandbox.Open(ctx, sandbox.Options{Project: place.Root, GitDir: place.GitDir})
	if err != nil {
		return nil, err
	}
	defer box.Close()
	c := &Checkup{Project: place.Root, Home: place.Home, Command: usualCommand(place), Sandbox: box.Kind, Isolation: box.Describe()}
	for _, tool := range tools {
		if path, err := exec.LookPath(tool.Name); err == nil {
			tool.Path, tool.Install = path, ""
		}
		c.Tools = append(c.Tools, tool)
	}
	return c, nil
}
