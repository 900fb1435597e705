package llm

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
)

// Claude is the Messages API. The SDK reads ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL.
type Claude struct {
	*Link
	Model string
}

type claudeChat struct {
	*Link
	messages anthropic.MessageService
	params   anthropic.MessageNewParams
}

// Begin implements Provider. One mark for the cache follows the tools and the system prompt, which all attempts share.
// The other moves to the end of each request, so that the next one reads every earlier turn from the cache.
func (c Claude) Begin(system string, tools []Tool) Chat {
	options := append(anthropic.DefaultClientOptions(), option.WithMaxRetries(0), option.WithHTTPClient(&http.Client{Transport: c.Link}))
	chat := &claudeChat{Link: c.Link, messages: anthropic.NewMessageService(options...), params: anthropic.MessageNewParams{
		Model:  cmp.Or(c.Model, anthropic.ModelClaudeSonnet5_6),
		System: []anthropic.TextBlockParam{{Text: system, CacheControl: anthropic.NewCacheControlEphemeralParam()}},

		CacheControl: anthropic.NewCacheControlEphemeralParam(),
	}}
	for _, t := range tools {
		chat.params.Tools = append(chat.params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.Name, Description: anthropic.String(t.Description), InputSchema: anthropic.ToolInputSchemaParam{
				Properties: t.Parameters, Required: t.Required,
			},
		}})
	}
	return chat
}

func (c *claudeChat) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	var blocks []anthropic.ContentBlockParamUnion
	for _, r := range turn.Results {
		blocks = append(blocks, anthropic.NewToolResultBlock(r.ID, r.Text, r.Failed))
	}
	if turn.Text != "" {
		blocks = append(blocks, anthropic.NewTextBlock(turn.Text))
	}
	params := c.params
	params.MaxTokens, params.Messages = int64(maxTokens), append(slices.Clip(params.Messages), anthropic.NewUserMessage(blocks...))
	return c.send(ctx, func(ctx context.Context) (Reply, error) {
		message, err := c.stream(ctx, params)
		if err != nil {
			return Reply{}, err
		}
		// Thinking blocks must come back as they were sent.
		c.params.Messages = append(slices.Clip(params.Messages), message.ToParam())
		return claudeReply(message), nil
	})
}

func (c *claudeChat) stream(ctx context.Context, params anthropic.MessageNewParams) (message anthropic.Message, err error) {
	stream := c.messages.NewStreaming(ctx, params)
	defer stream.Close()
	for stream.Next() {
		if err := message.Accumulate(stream.Current()); err != nil {
			return message, err
		}
	}
	switch err := stream.Err(); {
	case err != nil && (c.status == http.StatusRequestEntityTooLarge || strings.Contains(err.Error(), "prompt is too long")):
		return message, fmt.Errorf("%w: %w", ErrTooLong, err)
	case err == nil && message.StopReason == "":
		return message, io.ErrUnexpectedEOF
	default:
		return message, err
	}
}

func claudeReply(message anthropic.Message) Reply {
	u := message.Usage
	reply := Reply{Input: int(u.InputTokens + u.CacheReadInputTokens + u.CacheCreationInputTokens), Output: int(u.OutputTokens)}
	for _, block := range message.Content {
		if reply.Text += block.Text; block.Type == "tool_use" {
			reply.Calls = append(reply.Calls, Call{ID: block.ID, Tool: block.Name, Arguments: string(block.Input)})
		}
	}
	if message.StopReason != anthropic.StopReasonEndTurn && message.StopReason != anthropic.StopReasonToolUse {
		reply.Unfinished = string(message.StopReason)
	}
	return reply
}
