package mcp

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/darn/darn/internal/app"
)

const (
	budgetArgument = "budget"
	// UsualBudget is that of a call which names none. With grace it stays under the minute after which many clients give up.
	UsualBudget = 50 * time.Second
	// grace is how long work may take to wind up. After that it is cancelled, and so writes nothing.
	grace = 5 * time.Second

	leastBudget, mostBudget = time.Second, time.Hour
)

func (s *server) budgetSchema() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "integer", Description: fmt.Sprint("milliseconds that you wait; by default ", s.budget.Milliseconds()),
		Minimum: new(float64(leastBudget.Milliseconds())), Maximum: new(float64(mostBudget.Milliseconds())),
	}
}

// takeBudget takes the budget out of a call's arguments.
func (s *server) takeBudget(request *sdk.CallToolRequest, args map[string]any) (time.Duration, error) {
	given := args[budgetArgument]
	if delete(args, budgetArgument); given == nil {
		return s.budget, nil
	}
	milliseconds, _ := given.(float64)
	if limits := s.budgetSchema(); milliseconds < *limits.Minimum || milliseconds > *limits.Maximum {
		return 0, app.Refuse("invalid", "It takes milliseconds, from 1000 to 3600000.", "The budget cannot be used.")
	}
	budget := time.Duration(milliseconds) * time.Millisecond
	// Codex gives up without a word, at a time that its model does not know. Only whoever started darn does.
	if client := request.ClientInfo(); client != nil && strings.HasPrefix(client.Name, "codex") && budget > s.budget {
		return 0, app.Refuse("usage", "Run darn in the shell, or have the user raise both tool_timeout_sec and darn's --budget.",
			"Codex may not wait for longer than %s.", s.budget)
	}
	return budget, nil
}

func outOfTime() error {
	return app.Refuse("budget", "Nothing is left half written. Call it again with a larger budget.", "The call's budget ran out.")
}
