// Package ops holds what a remote caller may ask of darn, and who may ask it. REST and MCP are two ways to the same table.
package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/base/record"
	"github.com/darn/darn/internal/base/redact"
)

// An Effect is what an operation changes.
type Effect int

// The effects, from the least.
const (
	Reads   Effect = iota
	Records        // darn's own records
	Writes         // a project's files, or a running app
)

// An Op is one operation.
type Op struct {
	// Name is also that of its tool, if it is one. Route is a method and a path, whose {names} are arguments.
	Name, Route, About string
	Effect             Effect
	Tool               bool
	// Long work waits in the queue, and runs commands. Repeatable work does nothing more the second time.
	Long, Repeatable bool
	// Large is true if an argument holds a file or a patch. MakesRun is true if the reply is that of one new run.
	Large, MakesRun bool

	in, out reflect.Type
	do      func(context.Context, *call, []byte) (any, error)
	next    func(any) string
}

// define completes an operation with its function, and one that names the call that usually follows, which may be nil.
func define[In, Out any](op Op, do func(*call, context.Context, In) (Out, error), next func(Out) string) *Op {
	op.in, op.out = reflect.TypeFor[In](), reflect.TypeFor[Out]()
	op.do = func(ctx context.Context, c *call, input []byte) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in); err != nil {
			return nil, invalid(err)
		}
		return do(c, ctx, in)
	}
	if next != nil {
		op.next = func(out any) string { return next(out.(Out)) }
	}
	return &op
}

// A Service carries operations out.
type Service struct {
	API *app.API
	// Settings returns those of whoever started darn, with the ones of the project around a folder.
	Settings func(ctx context.Context, dir string) (app.WalkOptions, error)
	// Guest is nil if the caller is the user who started darn.
	Guest *app.Guest
	Log   *slog.Logger
	// Parallel is how much long work runs at once, and MaxQueue how much one user may have waiting or running.
	Parallel, MaxQueue int
	// Fleet, if set, takes the jobs.
	Fleet Fleet

	queue
}

// A Caller is who asks.
type Caller struct {
	User string
	// Dir is the project that is meant where no app is named, or "".
	Dir string
	// Deadline, unless it is zero, is when the caller wants the reply.
	Deadline time.Time
	// Progress and Sample are as in app.Options, and may be nil.
	Progress func(app.Event)
	Sample   func(ctx context.Context, system, prompt string, maxTokens int) (string, error)
}

// A call is one operation under way.
type call struct {
	*Service
	Caller
	api *app.API // the caller's
	run string   // the id that its run must have, or ""
}

// A Reply is an operation's JSON object, and a sentence that names the call that usually follows.
type Reply struct {
	Fields map[string]json.RawMessage `json:"fields"`
	Next   string                     `json:"next,omitempty"`
}

// Call checks the arguments and whose records they name, and carries an operation out.
func (s *Service) Call(ctx context.Context, op *Op, who Caller, args map[string]any) (Reply, error) {
	c := s.newCall(who, "")
	input, err := c.admit(ctx, op, args)
	if err != nil {
		return Reply{}, err
	}
	if op.Long {
		var cancel func()
		ctx, cancel = s.UntilStop(ctx)
		defer cancel()
		leave, err := s.enter(ctx, who.User)
		if err != nil {
			return Reply{}, err
		}
		defer leave()
	}
	return c.do(ctx, op, input)
}

func (s *Service) newCall(who Caller, run string) *call {
	return &call{Service: s, Caller: who, api: s.API.For(who.User, s.Guest), run: run}
}

func (c *call) do(ctx context.Context, op *Op, input []byte) (reply Reply, err error) {
	// One caller's odd project must not end the server.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in %s: %v", op.Name, cause)
		}
	}()
	out, err := op.do(ctx, c, input)
	if err != nil {
		return reply, err
	}
	if op.next != nil {
		reply.Next = op.next(out)
	}
	text, err := json.Marshal(out)
	if err == nil {
		err = json.Unmarshal(text, &reply.Fields)
	}
	if warning := reply.Fields["warning"]; warning != nil && c.Guest != nil {
		c.Log.Error("failed after a write", "operation", op.Name, "error", string(warning))
		reply.Fields["warning"] = []byte(`"The change is made, but a later step failed. The server's log has the cause."`)
	}
	return reply, err
}

// named holds the kind of record that each argument names. No operation looks at owners itself.
var named = map[string]record.Kind{
	"app_name": record.AnApp, "run_id": record.ARun, "session_id": record.ARun, "review_id": record.AReview, "task_id": record.ATask,
	"walk_id": record.AWalk, "baseline_walk_id": record.AWalk, "finding_id": record.AFinding,
	"intent_id": record.AnIntent, "fix_intent_id": record.AnIntent,
}

// admit returns the arguments as JSON, if they fit the schema and name only the caller's own. A null counts as left out.
func (c *call) admit(ctx context.Context, op *Op, args map[string]any) ([]byte, error) {
	maps.DeleteFunc(args, func(_ string, value any) bool { return value == nil })
	if err := schemas()[op].resolved.Validate(args); err != nil {
		return nil, cmp.Or(misfit(schemas()[op].in, args), invalid(err))
	}
	for _, key := range slices.Sorted(maps.Keys(args)) {
		if kind, ok := named[key]; ok {
			if err := c.api.Owns(ctx, kind, args[key].(string)); err != nil {
				return nil, err
			}
		}
	}
	if address, ok := args["git_url"].(string); ok {
		if _, err := c.appOfRepository(ctx, address); err != nil {
			return nil, err
		}
	}
	return json.Marshal(args)
}

func invalid(err error) error {
	return app.Refuse("invalid", "The operation's schema says what it takes.", "The arguments cannot be used: %.300s.",
		strings.ReplaceAll(strings.TrimPrefix(err.Error(), "validating root: "), "validating /properties/", ""))
}

// PublicError returns an error as a caller is told it. The cause of one that is darn's own goes only to the log.
func (s *Service) PublicError(err error) *app.Error {
	if refused, ok := errors.AsType[*app.Error](err); ok {
		return refused
	}
	if errors.Is(err, context.Canceled) {
		return app.Refuse("interrupted", "Nothing is left half written.", "The work was cancelled.")
	}
	s.Log.Error("failed", "error", err.Error())
	if s.Guest == nil {
		return app.Refuse("internal", "darn doctor says what works here.", "%s", redact.New(os.Environ(), "").Text(err.Error()))
	}
	return app.Refuse("internal", "The server's log has the cause.", "darn could not do this.")
}

// Input returns the schema of an operation's arguments.
func (op *Op) Input() *jsonschema.Schema { return schemas()[op].in.CloneSchemas() }

// Output returns the schema of its reply.
func (op *Op) Output() *jsonschema.Schema { return schemas()[op].out.CloneSchemas() }
