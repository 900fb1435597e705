package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"

	"github.com/sashabaranov/go-openai"
)

// OpenAI is the Chat Completions API of the server at OPENAI_BASE_URL, with the key OPENAI_API_KEY.
type OpenAI struct {
	*Link
	// Model may be empty for a server that has just one.
	Model string
}

type openAIChat struct {
	*Link
	client  *openai.Client
	request openai.ChatCompletionRequest
	own     bool // the server is OpenAI's
}

// Begin implements Provider. Servers cache the start of a prompt by themselves.
func (o OpenAI) Begin(system string, tools []Tool) Chat {
	config := openai.DefaultConfig(os.Getenv("OPENAI_API_KEY"))
	usual := config.BaseURL
	config.BaseURL = strings.TrimSuffix(cmp.Or(os.Getenv("OPENAI_BASE_URL"), usual), "/")
	config.HTTPClient = &http.Client{Transport: o.Link}
	chat := &openAIChat{Link: o.Link, client: openai.NewClientWithConfig(config), own: config.BaseURL == usual,
		request: openai.ChatCompletionRequest{
			Model: o.Model, Messages: []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: system}},
		}}
	for _, t := range tools {
		schema := map[string]any{"type": "object", "properties": t.Parameters, "required": append([]string{}, t.Required...)}
		chat.request.Tools = append(chat.request.Tools, openai.Tool{
			Type:     openai.ToolTypeFunction,
			Function: &openai.FunctionDefinition{Name: t.Name, Description: t.Description, Parameters: schema},
		})
	}
	return chat
}

var (
	noTools   = regexp.MustCompile(`does not support tools|tools param requires|tool choice requires`)
	tooLong   = regexp.MustCompile(`(?i)context.(size|length|window)`)
	reasoning = regexp.MustCompile(`^(\w+/)?(o\d|gpt-([5-9]|\d\d))`)
)

func (c *openAIChat) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	request := c.request
	request.Messages = slices.Clip(request.Messages)
	for _, r := range turn.Results {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{
			Role: openai.ChatMessageRoleTool, ToolCallID: r.ID, Content: r.Text,
		})
	}
	if turn.Text != "" {
		request.Messages = append(request.Messages, openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: turn.Text})
	}
	// OpenAI's reasoning models refuse what Ollama needs: it reads only max_tokens, and takes no temperature as 1.
	if c.own || reasoning.MatchString(request.Model) {
		request.MaxCompletionTokens = maxTokens
	} else {
		request.MaxTokens, request.Temperature = maxTokens, 0.2 //nolint:staticcheck // see above
	}
	return c.send(ctx, func(ctx context.Context) (Reply, error) {
		response, err := c.client.CreateChatCompletion(ctx, request)
		switch {
		case err != nil && noTools.MatchString(err.Error()):
			return Reply{}, fmt.Errorf("%w: %w", ErrNoTools, err)
		case err != nil && c.status == http.StatusBadRequest && tooLong.MatchString(err.Error()):
			return Reply{}, fmt.Errorf("%w: %w", ErrTooLong, err)
		case err != nil:
			return Reply{}, err
		case len(response.Choices) == 0:
			return Reply{}, errors.New("the server's answer holds no reply")
		}
		choice := response.Choices[0]
		c.request.Messages = append(slices.Clip(request.Messages), choice.Message)
		return openAIReply(choice, response.Usage), nil
	})
}

func openAIReply(choice openai.ChatCompletionChoice, usage openai.Usage) Reply {
	reply := Reply{Text: choice.Message.Content, Input: usage.PromptTokens, Output: usage.CompletionTokens}
	for _, call := range choice.Message.ToolCalls {
		reply.Calls = append(reply.Calls, Call{ID: call.ID, Tool: call.Function.Name, Arguments: call.Function.Arguments})
	}
	switch {
	case choice.Message.Refusal != "":
		reply.Unfinished = "refusal"
	case choice.FinishReason != openai.FinishReasonStop && choice.FinishReason != openai.FinishReasonToolCalls:
		reply.Unfinished = cmp.Or(string(choice.FinishReason), "unknown")
	}
	return reply
}
