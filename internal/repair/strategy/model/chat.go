package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/redact"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/repair/llm"
)

const (
	// maxSteps is how many replies one attempt may take, and maxCalls how many tools one reply may call.
	maxSteps = 20
	maxCalls = 16
	// maxReply is the most tokens that one reply may have, thinking included.
	maxReply = 16000
	// leastReply is the room below which a reply is not worth asking for.
	leastReply = 256
)

// A Meter counts a run's calls and tokens, and holds them to a cap.
type Meter struct {
	Cap                  int
	Calls, Input, Output int
}

// A Chat is the adapter for a model that darn talks to.
type Chat struct {
	Called   string
	Provider llm.Provider
	Meter    *Meter
	// Toolless is true once the model is known to take no tools.
	Toolless bool
}

// Name implements Adapter.
func (c *Chat) Name() string { return c.Called }

// Propose implements Adapter. A model that takes no tools, or has a small context, is asked again with less.
func (c *Chat) Propose(ctx context.Context, workspace *Workspace) error {
	err := c.converse(ctx, workspace, workspace.Brief)
	if errors.Is(err, llm.ErrNoTools) {
		c.Toolless = true
		err = c.converse(ctx, workspace, workspace.Brief)
	}
	if errors.Is(err, llm.ErrTooLong) {
		c.Toolless, workspace.draft = true, workspace.problem.Project
		err = c.converse(ctx, workspace, workspace.Short)
	}
	if errors.Is(err, llm.ErrNoTools) || errors.Is(err, llm.ErrTooLong) {
		return &Fatal{"provider", err}
	}
	return err
}

func (c *Chat) converse(ctx context.Context, workspace *Workspace, brief string) error {
	offered, how := tools, "Use the tools to look further, to edit, and to run the command. End with one sentence on the cause."
	if c.Toolless {
		offered, how = nil, ""
	}
	if workspace.Whole {
		how += fmt.Sprintf(" If you use no tool, reply with the whole new text of %s in one fenced code block, with "+
			"nothing left out.", workspace.File)
	} else if c.Toolless {
		how = fmt.Sprintf("Reply with two fenced code blocks: some lines of %s exactly as they are, without their "+
			"numbers, and then those lines as they should be.", workspace.File)
	}
	chat, turn := c.Provider.Begin(rules, offered), llm.Turn{Text: brief + "\n" + strings.TrimSpace(how)}
	size, checks := llm.Tokens(rules+turn.Text+fmt.Sprint(offered)), 0
	for step := range maxSteps {
		reply, err := c.send(ctx, chat, redact.Value(workspace.redactor, turn), size)
		if err != nil {
			return err
		}
		switch workspace.Said = fenced.ReplaceAllString(reply.Text, ""); {
		case reply.Unfinished != "":
			return fmt.Errorf("the reply was not finished: %s", reply.Unfinished)
		case len(reply.Calls) == 0 && step == 0 && offered != nil && callAsText.MatchString(reply.Text):
			return llm.ErrNoTools
		case len(reply.Calls) == 0:
			return workspace.conclude(reply.Text)
		}
		turn, size = llm.Turn{}, max(size, reply.Input)+max(reply.Output, llm.Tokens(reply.Text+fmt.Sprint(reply.Calls)))
		for i, call := range reply.Calls {
			text, err := "", errors.New("there are too many calls in one reply")
			if i < maxCalls {
				text, err = workspace.use(ctx, call, &checks)
			}
			if err != nil {
				text = err.Error()
			}
			turn.Results = append(turn.Results, llm.Result{ID: call.ID, Text: cmp.Or(text, "It is empty."), Failed: err != nil})
			size += llm.Tokens(text)
		}
	}
	return fmt.Errorf("it had not finished after %d steps", maxSteps)
}

// send makes one call, if the cap has room for its estimated input and for a reply.
func (c *Chat) send(ctx context.Context, chat llm.Chat, turn llm.Turn, size int) (llm.Reply, error) {
	m := c.Meter
	room := m.Cap - m.Input - m.Output - size
	if room < leastReply {
		return llm.Reply{}, &Fatal{"budget", fmt.Errorf("the next call would pass --max-model-tokens %d", m.Cap)}
	}
	m.Calls++
	reply, err := chat.Send(ctx, turn, min(room, maxReply))
	if errors.Is(err, llm.ErrNoTools) || errors.Is(err, llm.ErrTooLong) {
		return reply, err
	} else if err != nil {
		return reply, &Fatal{"provider", err}
	}
	// A server that reports no usage is charged the estimate.
	m.Input += cmp.Or(max(reply.Input, 0), size)
	m.Output += cmp.Or(max(reply.Output, 0), llm.Tokens(reply.Text+fmt.Sprint(reply.Calls)))
	return reply, nil
}

// callAsText matches the reply of a model whose server has dropped the tools without a word, or cannot read its calls.
var callAsText = regexp.MustCompile(`<(tool|tool_call|function)[ =>]|\{\s*"name":\s*"\w+",\s*"(arguments|parameters)":`)

var fenced = regexp.MustCompile("(?s)(?:^|\n)[ \t]*(```+)[^\n`]*\n.*")

// conclude takes a last reply. Unless tools have edited the draft, its one fenced block is the suspect file's new text.
// For a long file, two blocks are some lines and their replacement.
func (d *Workspace) conclude(reply string) error {
	if len(d.draft.Since(d.problem.Project)) > 0 {
		return nil
	}
	blocks, closed := fencedBlocks(reply)
	switch {
	case strings.TrimSpace(reply) == "":
		return errors.New("the reply was empty")
	case !closed:
		return errors.New("the reply ends inside a block of code")
	case len(blocks) == 2 && !d.Whole && strings.TrimSpace(blocks[0]) != "":
		return d.Replace(d.File, blocks[0], blocks[1])
	case len(blocks) != 1 || strings.TrimSpace(blocks[0]) == "":
		return errors.New("the reply makes no edit, and is not one block of code")
	case !d.Whole:
		return errors.New("the reply is a block of code, and the file is too long to be replaced whole")
	}
	return d.Write(d.File, blocks[0])
}

// fencedBlocks returns the texts between Markdown's fences, and whether the last one is closed.
func fencedBlocks(text string) (blocks []string, closed bool) {
	fence := ""
	for line := range strings.Lines(text) {
		bare := strings.TrimSpace(line)
		switch ticks := bare[:len(bare)-len(strings.TrimLeft(bare, "`"))]; {
		case fence == "" && len(ticks) >= 3:
			fence, blocks = ticks, append(blocks, "")
		case fence != "" && bare == ticks && len(ticks) >= len(fence) && line[0] == '`':
			fence = ""
		case fence != "":
			blocks[len(blocks)-1] += line
		}
	}
	return blocks, fence == ""
}
