package llm

import (
	"context"
	"errors"
)

// ErrCutOff is a Sampler's error for a reply that ended at the limit on tokens.
var ErrCutOff = errors.New("max_tokens")

// A Sampler is a model that answers one text with another, and takes no tools.
type Sampler func(ctx context.Context, system, prompt string, maxTokens int) (string, error)

// Begin implements Provider.
func (s Sampler) Begin(system string, _ []Tool) Chat { return sampling{s, system} }

type sampling struct {
	ask    Sampler
	system string
}

func (s sampling) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	text, err := s.ask(ctx, s.system, turn.Text, maxTokens)
	if errors.Is(err, ErrCutOff) {
		return Reply{Unfinished: err.Error()}, nil
	}
	return Reply{Text: text}, err
}
