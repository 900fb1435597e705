package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
)

// maxAnswer is the size in bytes of the largest answer that is read.
const maxAnswer = 16 << 20

var errNoReply = errors.New("the server's answer holds no reply")

type object = map[string]any

// A completionsChat is a conversation through Chat Completions. Servers add fields of their own to a message, and need them
// back: Gemini's thought_signature, Ollama's reasoning. A library's types would drop those, so a message stays raw JSON.
type completionsChat struct {
	*Link
	address, model string
	tools          []object
	messages       []any
}

func (o *OpenAI) beginCompletions(base, system string, tools []Tool) Chat {
	chat := &completionsChat{
		Link: o.Link, address: base + "/chat/completions", model: o.Model, messages: []any{object{"role": "system", "content": system}},
	}
	for _, t := range tools {
		chat.tools = append(chat.tools, object{
			"type": "function", "function": object{"name": t.Name, "description": t.Description, "parameters": t.schema()},
		})
	}
	return chat
}

func (c *completionsChat) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	messages := slices.Clip(c.messages)
	for _, r := range turn.Results {
		messages = append(messages, object{"role": "tool", "tool_call_id": r.ID, "content": r.Text})
	}
	if turn.Text != "" {
		messages = append(messages, object{"role": "user", "content": turn.Text})
	}
	request := object{"model": c.model, "messages": messages}
	if c.tools != nil {
		request["tools"] = c.tools
	}
	// OpenAI's reasoning models refuse what Ollama needs: it reads only max_tokens, and takes no temperature as 1.
	if reasons(c.model) {
		request["max_completion_tokens"] = maxTokens
	} else {
		request["max_tokens"], request["temperature"] = maxTokens, 0.2
	}
	return c.send(ctx, func(ctx context.Context) (Reply, error) {
		answer, err := c.post(ctx, request)
		if err != nil {
			return Reply{}, err
		}
		reply, message, err := readCompletion(answer)
		if err == nil {
			c.messages = append(slices.Clip(messages), message)
		}
		return reply, err
	})
}

// reasons reports whether a model is one of OpenAI's o-series, or GPT-5 or later, under a gateway's prefix or none.
func reasons(model string) bool {
	var version int
	if _, err := fmt.Sscanf(path.Base(model), "o%d", &version); err == nil {
		return true
	}
	_, err := fmt.Sscanf(path.Base(model), "gpt-%d", &version)
	return err == nil && version >= 5
}

func (c *completionsChat) post(ctx context.Context, body object) ([]byte, error) {
	text, _ := json.Marshal(body) // it is plain data, and JSON that has been read
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := strings.TrimSpace(os.Getenv("OPENAI_API_KEY")); key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := (&http.Client{Transport: c.Link}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if response.StatusCode >= http.StatusBadRequest {
		return nil, refused(response.StatusCode, string(answer))
	}
	return answer, err
}

// refused returns the error of an answer with a bad status. No two servers give one cause the same code, so their words are read.
func refused(status int, words string) error {
	err := fmt.Errorf("the server answers %d: %.500s", status, strings.Join(strings.Fields(words), " "))
	says := func(phrases ...string) bool {
		plain := strings.ReplaceAll(strings.ToLower(words), "_", " ")
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(plain, phrase) })
	}
	switch {
	case says("does not support tools", "tools param requires", "tool choice requires"):
		return fmt.Errorf("%w: %w", ErrNoTools, err)
	case status == http.StatusBadRequest && says("context size", "context length", "context window"):
		return fmt.Errorf("%w: %w", ErrTooLong, err)
	case status < http.StatusInternalServerError && says("v1/responses"):
		return fmt.Errorf("%w: %w", errWantsResponses, err)
	}
	return err
}

// readCompletion returns an answer's reply, and its message as it came.
func readCompletion(answer []byte) (Reply, json.RawMessage, error) {
	var completion struct {
		Choices []struct {
			Message json.RawMessage
			Finish  string `json:"finish_reason"`
		}
		Usage struct {
			Input  int `json:"prompt_tokens"`
			Output int `json:"completion_tokens"`
			Total  int `json:"total_tokens"`
		}
	}
	var message struct {
		Content any
		Refusal string
		Calls   []struct {
			ID       string
			Function struct{ Name, Arguments string }
		} `json:"tool_calls"`
	}
	if json.Unmarshal(answer, &completion) != nil || len(completion.Choices) == 0 ||
		json.Unmarshal(completion.Choices[0].Message, &message) != nil {
		return Reply{}, nil, errNoReply
	}
	choice, usage := completion.Choices[0], completion.Usage
	// Gemini counts its thinking only in the total.
	reply := Reply{Text: textOf(message.Content), Input: usage.Input, Output: max(usage.Output, usage.Total-usage.Input)}
	for _, call := range message.Calls {
		reply.Calls = append(reply.Calls, Call{ID: call.ID, Tool: call.Function.Name, Arguments: call.Function.Arguments})
	}
	switch {
	case message.Refusal != "":
		reply.Unfinished = "refusal"
	case choice.Finish != "stop" && choice.Finish != "tool_calls":
		reply.Unfinished = cmp.Or(choice.Finish, "unknown")
	}
	return reply, choice.Message, nil
}

// textOf returns that of a message's content, which is a text or a list of parts.
func textOf(content any) string {
	var all strings.Builder
	switch content := content.(type) {
	case string:
		return content
	case []any:
		for _, part := range content {
			fields, _ := part.(object)
			text, _ := fields["text"].(string)
			all.WriteString(text)
		}
	}
	return all.String()
}
