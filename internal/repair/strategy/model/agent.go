package model

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

// An Agent is the adapter for a program that edits files. It runs in a scratch view.
type Agent struct {
	Line  string
	Limit time.Duration
	Meter *Meter
}

// Name implements Adapter.
func (Agent) Name() string { return "agent" }

// Propose implements Adapter.
func (a Agent) Propose(ctx context.Context, workspace *Workspace) error {
	a.Meter.Calls++
	task := rules + "\n\n" + workspace.Brief + "\nEdit the files in place. Do not commit.\n"
	site := workspace.problem.Site
	site.Project = site.Project.Vouched() // the agent is the user's own program, and must reach its model
	answer, err := site.Ask(ctx, lang.ToolCall{Argv: shell.Argv(a.Line), Stdin: []byte(task), Keep: true, Limit: a.Limit})
	workspace.Said = string(answer.Stdout)
	complaint := strings.TrimSpace(string(answer.Stderr))
	complaint = complaint[strings.LastIndexByte(complaint, '\n')+1:]
	switch {
	case err != nil:
		return err
	case answer.TimedOut:
		return &Fatal{"provider", fmt.Errorf("the agent timed out after %s", a.Limit)}
	case answer.Exit == 126 || answer.Exit == 127:
		return &Fatal{"provider", errors.New("the agent cannot be started: " + complaint)}
	case answer.Exit != 0:
		return fmt.Errorf("the agent exits with status %d: %s", answer.Exit, complaint)
	}
	var changes []patch.Change
	for _, c := range answer.Left.Since(workspace.draft) {
		// An agent keeps its own notes in hidden files.
		if c.Old == nil && strings.Contains("/"+c.File, "/.") {
			continue
		}
		if redact.Marks(c.New) > redact.Marks(c.Old) {
			return fmt.Errorf("the agent wrote a mark of redaction into %s", c.File)
		}
		changes = append(changes, c)
	}
	next, err := workspace.draft.Apply(patch.From(changes))
	if err == nil {
		workspace.draft = next
	}
	return err
}
