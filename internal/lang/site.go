package lang

import (
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
)

// A Site is where a pack does its work: a version of the project, the user's
// command, and a way to ask the toolchain questions.
type Site struct {
	Project *source.Project
	Command string // the shell line that fails
	Dir     string // the project's folder in which it runs; "." for the root
	Runner  Runner
}

// A Runner runs a program in a fresh scratch view of a version of the project.
// It fails only if the view does: a program that is missing exits with 127.
type Runner interface {
	Ask(ctx context.Context, project *source.Project, q ToolCall) (ToolOutput, error)
	// Try runs a task as the user's command is run, and reads what it prints.
	Try(ctx context.Context, project *source.Project, t Task) (*diag.Report, error)
}

// A Task is a shell line, and the project's folder in which it runs.
type Task = diag.Call

// A ToolCall is a program to run. Nothing that it writes reaches the project.
type ToolCall struct {
	Argv  []string
	Dir   string // relative to the project
	Env   []string
	Stdin []byte
	// Talk, if set, speaks with the program in place of Stdin, and what it returns stands for the program's output.
	// root is where the program sees the project.
	Talk func(ctx context.Context, root string, conn io.ReadWriteCloser) ([]byte, error)
	// Foreign is true of a program that is neither the project's nor the user's. It gets none of their secrets.
	Foreign bool
	// Keep asks for the project as the program leaves it.
	Keep bool
	// Limit, if set, replaces the time that a run of the command may take.
	Limit time.Duration
}

// A ToolOutput is what a program printed, up to 16 MiB of each stream. Paths in
// it name the project's real folder, wherever the view was.
type ToolOutput struct {
	Stdout, Stderr []byte
	Exit           int
	TimedOut       bool
	Left           *source.Project // if the question asks for it
}

// Ask runs a program on the site's version of the project, in the command's
// folder unless the question names another.
func (s Site) Ask(ctx context.Context, q ToolCall) (ToolOutput, error) {
	if q.Dir == "" {
		q.Dir = s.Dir
	}
	return s.Runner.Ask(ctx, s.Project, q)
}

const packagesOnPath = `for d in .venv/bin ../../node_modules/.bin ../node_modules/.bin node_modules/.bin; do PATH=$PWD/$d:$PATH; done; `

// Do runs a task with the programs of the project's packages on the PATH, and keeps what it writes.
func (s Site) Do(ctx context.Context, t Task) (ToolOutput, error) {
	return s.Ask(ctx, ToolCall{Argv: shell.Argv(packagesOnPath + t.Line), Dir: t.Dir, Keep: true})
}

// Migrate is Do for a task that fetches a tool and runs it.
func (s Site) Migrate(ctx context.Context, t Task) (ToolOutput, error) {
	return s.Ask(ctx, ToolCall{Argv: shell.Argv(packagesOnPath + t.Line), Dir: t.Dir, Keep: true, Foreign: true, Limit: 3 * time.Minute})
}

// Shell is Do for a task of which only the output matters.
func (s Site) Shell(ctx context.Context, t Task) (ToolOutput, error) {
	return s.Ask(ctx, ToolCall{Argv: shell.Argv(packagesOnPath + t.Line), Dir: t.Dir})
}

// Calls returns the programs that the command runs, through scripts and Makefiles.
func (s Site) Calls() []script.Call { return script.Calls(s.Project, s.Dir, s.Command) }

// Runs reports whether the command, or a script of it, has a call that matches.
func (s Site) Runs(call *regexp.Regexp) bool {
	return slices.ContainsFunc(s.Calls(), func(c script.Call) bool { return call.MatchString(strings.Join(c.Args, " ")) })
}

// Lines returns all that the program printed.
func (a ToolOutput) Lines() []string { return strings.Split(string(a.Stdout)+string(a.Stderr), "\n") }

// Words runs a program, and returns the words that it printed if it succeeded.
func (s Site) Words(ctx context.Context, argv ...string) []string {
	answer, err := s.Ask(ctx, ToolCall{Argv: argv})
	if err != nil || answer.Exit != 0 {
		return nil
	}
	return strings.Fields(string(answer.Stdout))
}

// Program returns the first program in the command whose name matches, or else the usual one.
func (s Site) Program(name *regexp.Regexp, usual string) string {
	calls, _ := shell.Calls(s.Command) // it has run, so it parses
	for _, call := range calls {
		if name.MatchString(path.Base(call.Args[0])) {
			return call.Args[0]
		}
	}
	return usual
}
