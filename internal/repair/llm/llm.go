// Package llm holds a conversation with a model, whoever serves it.
package llm

import (
	"context"
	"errors"
	"unicode"
)

// A Provider begins conversations.
type Provider interface {
	Begin(system string, tools []Tool) Chat
}

// A Chat is one conversation. Its history only grows.
type Chat interface {
	// Send adds a turn and returns the model's. After an error the history is as it was.
	Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error)
}

// A Tool is something that the model may ask to have done.
type Tool struct {
	Name, Description string
	// Parameters maps each name to its JSON Schema.
	Parameters map[string]any
	Required   []string
}

// A Turn is a text, or the results of the calls in the last reply.
type Turn struct {
	Text    string
	Results []Result
}

// A Result answers a Call.
type Result struct {
	ID     string `redact:"-"` // the call's, which the provider must get back
	Text   string
	Failed bool
}

// A Call asks for a tool, with arguments in JSON.
type Call struct{ ID, Tool, Arguments string }

// A Reply is the model's turn.
type Reply struct {
	Text  string
	Calls []Call
	// Unfinished is the provider's word for why the reply cannot be used, or "".
	Unfinished string
	// Input counts cached tokens too.
	Input, Output int
}

// Errors after which a smaller request may work.
var (
	ErrNoTools = errors.New("the model takes no tools")
	ErrTooLong = errors.New("the request is too long for the model's context")
)

// Tokens estimates those of a text, and errs upwards: three letters to one, and one for each other mark.
func Tokens(text string) int {
	thirds := 0
	for _, r := range text {
		switch {
		case r > unicode.MaxASCII:
			thirds += 6
		case unicode.IsLetter(r) || r == ' ':
			thirds++
		default:
			thirds += 3
		}
	}
	return (thirds + 2) / 3
}
