package mcp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/darn/darn/internal/app"
	"github.com/darn/darn/internal/server/ops"
)

// describe returns an operation as a tool, with its whole schemas.
func (s *server) describe(op *ops.Op) *sdk.Tool {
	in, out := op.Input(), op.Output()
	if op.Long {
		in.Properties[budgetArgument] = s.budgetSchema()
	}
	out.Properties["next"] = &jsonschema.Schema{Type: "string", Description: "the call that usually follows"}
	out.Properties["shortened"] = &jsonschema.Schema{Type: "string", Description: "what was left out, to keep the reply short"}
	hints := annotations(op)
	hints.Title = strings.ToUpper(op.Name[:1]) + strings.ReplaceAll(op.Name[1:], "_", " ")
	return &sdk.Tool{Name: op.Name, Description: op.About, InputSchema: in, OutputSchema: out, Annotations: hints}
}

// annotations tells a client when to ask its user. A command runs in a view, but has the network and may do anything there.
func annotations(op *ops.Op) *sdk.ToolAnnotations {
	if op.Effect == ops.Reads && !op.Long {
		return &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
	}
	return &sdk.ToolAnnotations{
		DestructiveHint: new(op.Effect == ops.Writes || op.Input().Properties["command"] != nil),
		IdempotentHint:  op.Repeatable, OpenWorldHint: new(op.Long),
	}
}

// usualArguments holds the optional arguments that an outline has, by tool.
var usualArguments = map[string][]string{
	"fix": {"command", "dry_run", budgetArgument}, "verify": {"command", "patch", "since", "strength", budgetArgument},
	"upgrade": {"packages", "all", budgetArgument}, "undo": {"run_id"}, "resume": {"run_id", budgetArgument},
	"run_fix_cycle": {"execute"},
}

// outline returns a tool with only the arguments that most calls have, and without their limits. It takes the others all the same.
func (s *server) outline(op *ops.Op) *sdk.Tool {
	in := s.describe(op).InputSchema.(*jsonschema.Schema)
	short := &jsonschema.Schema{Type: "object", Required: in.Required, Properties: map[string]*jsonschema.Schema{}}
	for _, name := range slices.Concat(in.Required, usualArguments[op.Name]) {
		whole := in.Properties[name]
		short.Properties[name] = &jsonschema.Schema{Type: whole.Type, Enum: whole.Enum, Description: whole.Description}
		if whole.Items != nil {
			short.Properties[name].Type, short.Properties[name].Items = "array", &jsonschema.Schema{Type: whole.Items.Type}
		}
	}
	return &sdk.Tool{Name: op.Name, Description: op.About, InputSchema: short, Annotations: annotations(op)}
}

var describeTool = &sdk.Tool{
	Name: "describe_tool", Description: "Show all the arguments of a tool. This list has only the usual ones.",
	InputSchema: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`),
	Annotations: annotations(&ops.Op{}),
}

func (s *server) describeTool(_ context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var args struct{ Name string }
	_ = json.Unmarshal(request.Params.Arguments, &args) // it then names no tool
	op := ops.Find(args.Name)
	if op == nil || !op.Tool {
		return s.failed(app.Refuse("not_found", "Give the name of one in the list.", "There is no tool %.100q.", args.Name)), nil
	}
	return answer(encode(map[string]any{
		"name": op.Name, "description": op.About, "inputSchema": s.describe(op).InputSchema,
		"replyFields": slices.Sorted(maps.Keys(op.Output().Properties)),
	})), nil
}
