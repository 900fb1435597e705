package check

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
)

// Ask implements lang.Runner, with the command's sandbox and limits.
func (c Command) Ask(ctx context.Context, project *source.Project, q lang.ToolCall) (lang.ToolOutput, error) {
	if q.Foreign && c.Sandbox.Guest == nil {
		c.Sandbox.Guest = &sandbox.Guest{}
		defer func() { c.Sandbox.Guest = nil }()
	}
	view, err := open(ctx, c.Sandbox.View, c.Packs, project)
	if err != nil {
		return lang.ToolOutput{}, err
	}
	defer view.Close()
	var stdout, stderr bounded
	command := sandbox.Command{
		Argv: q.Argv, Dir: q.Dir, Env: slices.Concat(c.Env, q.Env), Stdin: bytes.NewReader(q.Stdin),
		Stdout: &stdout, Stderr: &stderr, Limit: cmp.Or(q.Limit, c.Limit), Stretch: cmp.Or(q.Limit, c.Stretch),
	}
	if q.Talk != nil {
		learned, err := view.Converse(ctx, command, q.Talk)
		return lang.ToolOutput{Stdout: learned}, err
	}
	outcome, err := view.Run(ctx, command)
	home := func(b bounded) []byte { return bytes.ReplaceAll(b.data, []byte(view.Root()), []byte(project.Root())) }
	answer := lang.ToolOutput{Stdout: home(stdout), Stderr: home(stderr), Exit: outcome.Exit, TimedOut: outcome.TimedOut}
	if q.Keep && err == nil {
		answer.Left = left(view, project)
	}
	return answer, err
}

// left returns the project's own files as they are in a view.
func left(view *sandbox.View, project *source.Project) *source.Project {
	files := view.Changed(project.Files(), source.Protected)
	var fresh []string
	for file := range files {
		if _, known := slices.BinarySearch(project.Files(), file); !known {
			fresh = append(fresh, file)
		}
	}
	for _, file := range project.Ignored(fresh) {
		delete(files, file)
	}
	return project.With(files)
}

// Try implements lang.Runner.
func (c Command) Try(ctx context.Context, project *source.Project, t lang.Task) (*diag.Report, error) {
	return c.For(t).Run(ctx, project)
}

// For returns the check that runs a task instead.
func (c Command) For(t lang.Task) Command {
	c.Dir, c.Line = t.Dir, t.Line
	return c
}
