package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// A responsesChat is a conversation through the Responses API. OpenAI stores none of it, so each request has all of it.
type responsesChat struct {
	*Link
	service responses.ResponseService
	params  responses.ResponseNewParams
}

// The SDK's root package would read the variables, but it links in and sets up every other API of OpenAI's.
func (o *OpenAI) beginResponses(base, system string, tools []Tool) Chat {
	options := []option.RequestOption{
		option.WithBaseURL(base), option.WithAPIKey(os.Getenv("OPENAI_API_KEY")),
		option.WithMaxRetries(0), option.WithHTTPClient(&http.Client{Transport: o.Link}),
	}
	if id := os.Getenv("OPENAI_ORG_ID"); id != "" {
		options = append(options, option.WithOrganization(id))
	}
	if id := os.Getenv("OPENAI_PROJECT_ID"); id != "" {
		options = append(options, option.WithProject(id))
	}
	chat := &responsesChat{Link: o.Link, service: responses.NewResponseService(options...), params: responses.ResponseNewParams{
		Model: o.Model, Instructions: param.NewOpt(system), Store: param.NewOpt(false),
	}}
	for _, t := range tools {
		// A strict tool may have no optional argument.
		chat.params.Tools = append(chat.params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name: t.Name, Description: param.NewOpt(t.Description), Parameters: t.schema(), Strict: param.NewOpt(false),
		}})
	}
	return chat
}

func (c *responsesChat) Send(ctx context.Context, turn Turn, maxTokens int) (Reply, error) {
	items := slices.Clip(c.params.Input.OfInputItemList)
	for _, r := range turn.Results {
		result := responses.ResponseInputItemParamOfFunctionCallOutput(r.Text)
		result.OfFunctionCallOutput.CallID = param.NewOpt(r.ID)
		items = append(items, result)
	}
	if turn.Text != "" {
		items = append(items, responses.ResponseInputItemParamOfMessage(turn.Text, responses.EasyInputMessageRoleUser))
	}
	params := c.params
	params.Input.OfInputItemList, params.MaxOutputTokens = items, param.NewOpt(int64(maxTokens))
	return c.send(ctx, func(ctx context.Context) (Reply, error) {
		response, err := c.service.New(ctx, params)
		refusal, _ := errors.AsType[*responses.Error](err)
		switch {
		case refusal != nil:
			return Reply{}, refused(refusal.StatusCode, refusal.Code+" "+refusal.Message)
		case err != nil:
			return Reply{}, err
		case response == nil:
			return Reply{}, errNoReply
		case response.Status == responses.ResponseStatusFailed:
			return Reply{}, fmt.Errorf("the response failed: %s", response.Error.Message)
		}
		// A call is refused without the encrypted reasoning that led to it.
		for _, item := range response.Output {
			items = append(items, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.RawJSON())))
		}
		c.params.Input.OfInputItemList = items
		return responsesReply(response), nil
	})
}

func responsesReply(response *responses.Response) Reply {
	reply := Reply{Text: response.OutputText(), Input: int(response.Usage.InputTokens), Output: int(response.Usage.OutputTokens)}
	if response.Status != responses.ResponseStatusCompleted {
		reply.Unfinished = cmp.Or(response.IncompleteDetails.Reason, string(response.Status), "unknown")
	}
	for _, item := range response.Output {
		if item.Type == "function_call" {
			reply.Calls = append(reply.Calls, Call{ID: item.CallID, Tool: item.Name, Arguments: item.Arguments.OfString})
		}
		for _, part := range item.Content {
			if part.Type == "refusal" {
				reply.Unfinished = "refusal"
			}
		}
	}
	return reply
}
