package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/darn/darn/internal/app"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/darn/darn/internal/repair/llm"
	"github.com/darn/darn/internal/server/ops"
)

const (
	// maxQuestions keeps a call within the ten rounds that the official SDKs allow it.
	maxQuestions = 8
	// maxPending is how long a call waits for a client that may never come back.
	maxPending = 5 * time.Minute
	// question names the one request of each round.
	question = "patch"
)

// sample asks the client's model. The tool returns the question, and the client calls it again with the answer.
func (w *work) sample(ctx context.Context, system, prompt string, maxTokens int) (string, error) {
	if w.asked++; w.asked > maxQuestions {
		return "", fmt.Errorf("one call may ask the client's model %d times", maxQuestions)
	}
	select {
	case w.questions <- &sdk.CreateMessageParams{SystemPrompt: system, MaxTokens: int64(maxTokens),
		Messages: []*sdk.SamplingMessage{{Role: "user", Content: &sdk.TextContent{Text: prompt}}}}:
	case <-ctx.Done():
		return "", ctx.Err()
	}
	select {
	case answer := <-w.answers:
		return read(answer)
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func read(answer sdk.InputResponse) (string, error) {
	message, _ := answer.(*sdk.CreateMessageWithToolsResult)
	if message == nil {
		return "", errors.New("the client gave no answer of its model")
	}
	if message.StopReason == "maxTokens" {
		return "", llm.ErrCutOff
	}
	var text strings.Builder
	for _, part := range message.Content {
		if words, ok := part.(*sdk.TextContent); ok {
			text.WriteString(words.Text)
		}
	}
	return text.String(), nil
}

// pending holds one caller's work that waits for an answer. The state that the client gets is only a random key to it, which is good once.
type pending struct {
	byState sync.Map
}

func (p *pending) ask(w *work, params *sdk.CreateMessageParams) *sdk.CallToolResult {
	state := rand.Text()
	p.byState.Store(state, w)
	time.AfterFunc(maxPending, func() {
		if _, waiting := p.byState.LoadAndDelete(state); waiting {
			w.cancel()
		}
	})
	return &sdk.CallToolResult{RequestState: state, InputRequests: sdk.InputRequestMap{question: params}}
}

func (p *pending) answer(op *ops.Op, params *sdk.CallToolParamsRaw) (*work, error) {
	found, _ := p.byState.Load(params.RequestState)
	w, ok := found.(*work)
	if !ok || w.op != op || !p.byState.CompareAndDelete(params.RequestState, w) {
		return nil, app.Refuse("not_found", "Call the tool anew.", "No call waits for this answer: it came too late, or twice.")
	}
	select {
	case w.answers <- params.InputResponses[question]:
	case <-w.ended:
	}
	return w, nil
}
