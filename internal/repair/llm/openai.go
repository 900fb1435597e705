package llm

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"
)

// OpenAI is the server at OPENAI_BASE_URL, with the key OPENAI_API_KEY. OpenAI's current models take tools only through
// the Responses API, and most other servers have only Chat Completions. All of them cache the start of a prompt unasked.
type OpenAI struct {
	*Link
	// Model may be empty for a server that has just one.
	Model string

	gateway bool // the server has asked for the Responses API
}

// errWantsResponses is how a gateway to one of OpenAI's current models refuses Chat Completions.
var errWantsResponses = errors.New("the model needs the Responses API")

// Begin implements Provider.
func (o *OpenAI) Begin(system string, tools []Tool) Chat {
	base := strings.TrimSuffix(cmp.Or(os.Getenv("OPENAI_BASE_URL"), "https://api.openai.com/v1"), "/")
	if o.gateway || isOpenAIs(base) {
		return o.beginResponses(base, system, tools)
	}
	return &switching{Chat: o.beginCompletions(base, system, tools), instead: func() Chat {
		o.gateway = true
		return o.Begin(system, tools)
	}}
}

// isOpenAIs reports whether an address is OpenAI's own, in any region.
func isOpenAIs(base string) bool {
	u, err := url.Parse(base)
	return err == nil && strings.HasSuffix("."+u.Hostname(), ".api.openai.com")
}

// A switching chat goes over to the Responses API if its first turn is refused for want of that.
type switching struct {
	Chat
	instead func() Chat // nil once there is a history
}

func (s *switching) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	reply, err := s.Chat.Send(ctx, turn, maxTokens)
	if errors.Is(err, errWantsResponses) && s.instead != nil {
		s.Chat = s.instead()
		reply, err = s.Chat.Send(ctx, turn, maxTokens)
	}
	if err == nil {
		s.instead = nil
	}
	return reply, err
}

// schema returns that of a tool's arguments.
func (t Tool) schema() map[string]any {
	return map[string]any{"type": "object", "properties": t.Parameters, "required": append([]string{}, t.Required...)}
}
