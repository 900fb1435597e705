package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/server/ops"
)

// usualPage is how many records a list has, unless the call says otherwise.
const usualPage = 10

// A work is one call of a tool. With sampling it spans several requests.
type work struct {
	op        *ops.Op
	cancel    func()
	progress  chan string
	steps     float64
	questions chan *sdk.CreateMessageParams
	answers   chan sdk.InputResponse
	asked     int

	ended chan struct{} // closed once these are set
	reply ops.Reply
	err   error
}

// workFor begins a call, or gives one that waits for the client's model its answer.
func (s *server) workFor(ctx context.Context, op *ops.Op, request *sdk.CallToolRequest) (*work, error) {
	if request.Params.RequestState != "" {
		return s.parked.answer(op, request.Params)
	}
	var args map[string]any
	if raw := request.Params.Arguments; len(raw) > 0 && json.Unmarshal(raw, &args) != nil {
		return nil, app.Refuse("invalid", "The tool's schema says what it takes.", "The arguments are not a JSON object.")
	}
	if args == nil {
		args = map[string]any{}
	}
	if op.Input().Properties["limit"] != nil && args["limit"] == nil {
		args["limit"] = usualPage
	}
	// In the older revision one request lasts through all the questions, so the work may end with it.
	if request.ProtocolVersion() >= sessionless {
		ctx = context.WithoutCancel(ctx)
	}
	budget, err := s.takeBudget(request, args)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, budget+grace)
	w := &work{
		op: op, cancel: cancel, progress: make(chan string, 64), questions: make(chan *sdk.CreateMessageParams),
		answers: make(chan sdk.InputResponse, 1), ended: make(chan struct{}),
	}
	caller := s.caller
	caller.Deadline = time.Now().Add(budget)
	caller.Progress = func(e app.Event) {
		select {
		case w.progress <- e.Message:
		default: // a slow client misses some
		}
	}
	if offers := request.ClientCapabilities(); offers != nil && offers.Sampling != nil {
		caller.Sample = w.sample
	} else if args["repair_mode"] == "sampling" {
		cancel()
		return nil, app.Refuse("usage", "Leave repair_mode out, make the edit yourself, and call verify.",
			"This client does not offer sampling.")
	}
	go func() {
		defer close(w.ended)
		defer cancel()
		if w.reply, w.err = s.service.Call(ctx, op, caller, args); w.err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
			w.err = outOfTime()
		}
	}()
	return w, nil
}
