package test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/darn/darn/internal/app"
)

// A turn is what a stand-in answers: a status with a message, or a text with calls of tools.
type turn struct {
	status int
	text   string
	calls  [][2]string // a tool, and its arguments in JSON
	broken bool        // the stream fails after 200
	cut    bool        // the reply ends at the limit on tokens
}

type object = map[string]any

// A request holds what the stand-ins check, of all three APIs.
type request struct {
	Model           string
	Stream          bool
	Store           *bool
	Temperature     *float64
	MaxTokens       int    `json:"max_tokens"`
	MaxCompletion   int    `json:"max_completion_tokens"`
	MaxOutput       int    `json:"max_output_tokens"`
	Cache           object `json:"cache_control"`
	Tools           []object
	Messages, Input []any
	api, raw        string
}

// currentModel is one of OpenAI's that takes tools only through the Responses API.
const currentModel = "gpt-6-sol"

// refusal returns why the real service would answer 400, or "". sent is what the stand-in added to the history last,
// and open holds the calls in that.
func (r request) refusal(sent []any, open []string) string {
	history, current := slices.Concat(r.Messages, r.Input), r.Model == currentModel
	switch {
	case r.api == "completions" && current && len(r.Tools) > 0:
		return "Function tools with reasoning_effort are not supported for " + r.Model + " in /v1/chat/completions. " +
			"To use function tools, use /v1/responses or set reasoning_effort to 'none'."
	case (current || r.api == "messages") && r.Temperature != nil:
		return "temperature is not supported"
	case current && r.MaxTokens > 0 || r.MaxTokens+r.MaxCompletion+r.MaxOutput <= 0:
		return "the limit on tokens is missing, or has the wrong name"
	case slices.ContainsFunc(r.Tools, func(tool object) bool { return r.api == "responses" && tool["strict"] != false }):
		return "a strict tool may have no optional argument"
	case len(history) <= 2:
		return ""
	case r.api == "messages" && !strings.Contains(r.raw, `"signature":"signed"`):
		return "a thinking block is missing"
	}
	for _, item := range sent {
		if !slices.ContainsFunc(history, func(got any) bool { return reflect.DeepEqual(got, item) }) {
			return "a thought_signature, or the reasoning that a call needs, is missing"
		}
	}
	for _, id := range open {
		if strings.Count(r.raw, `"`+id+`"`) != 2 {
			return "the call " + id + " has no result"
		}
	}
	return ""
}

// standIn serves the three APIs on loopback, and refuses what the real services do. It returns the requests that it took.
func standIn(t *testing.T, reply func(n int, r request) turn) *[]request {
	t.Helper()
	var seen []request
	var sent []any
	var open []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Retry-After", "0")
		refuse := func(status int, why string) {
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "api_error", "message": why}})
		}
		body, _ := io.ReadAll(r.Body)
		got := request{api: path.Base(r.URL.Path), raw: string(body)}
		if err := json.Unmarshal(body, &got); err != nil || got.api == "messages" && (!got.Stream || got.Cache == nil) ||
			got.api == "responses" && (got.Store == nil || *got.Store) {
			t.Errorf("the request is not streamed, not cached, or stored: %s", body)
		}
		if r.Header.Get("Authorization") != "Bearer made-up-key" && r.Header.Get("X-Api-Key") != "made-up-key" {
			refuse(http.StatusUnauthorized, "there is no key")
			return
		}
		if why := got.refusal(sent, open); why != "" {
			refuse(http.StatusBadRequest, why)
			return
		}
		if history := slices.Concat(got.Messages, got.Input); len(history) > 2 {
			last := slices.Concat(seen[len(seen)-1].Messages, seen[len(seen)-1].Input)
			if len(last) > len(history) || !reflect.DeepEqual(history[:len(last)], last) {
				t.Errorf("the history was changed: %s", body)
			}
		}
		seen, sent, open = append(seen, got), nil, nil
		answer := reply(len(seen), got)
		for i := range answer.calls {
			open = append(open, fmt.Sprintf("call_%d_%d", len(seen), i))
		}
		switch {
		case answer.status != 0:
			refuse(answer.status, answer.text)
		case got.api == "messages":
			streamMessage(w, answer, open)
		case got.api == "responses":
			sent = respond(w, answer, open)
		default:
			sent = completeChat(w, answer, open)
		}
	}))
	t.Cleanup(server.Close)
	for _, name := range []string{"ANTHROPIC", "OPENAI"} {
		t.Setenv(name+"_BASE_URL", server.URL)
		t.Setenv(name+"_API_KEY", "made-up-key")
	}
	return &seen
}

func streamMessage(w http.ResponseWriter, answer turn, ids []string) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event object) {
		event["type"] = kind
		text, _ := json.Marshal(event)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, text)
	}
	index := 0
	block := func(start, delta object) {
		send("content_block_start", object{"index": index, "content_block": start})
		send("content_block_delta", object{"index": index, "delta": delta})
		send("content_block_stop", object{"index": index})
		index++
	}
	send("message_start", object{
		"message": object{"role": "assistant", "content": []any{}, "usage": object{"input_tokens": 100, "cache_read_input_tokens": 900}},
	})
	if answer.broken {
		send("error", object{"error": object{"type": "overloaded_error", "message": "Overloaded"}})
		return
	}
	block(object{"type": "thinking", "thinking": ""}, object{"type": "signature_delta", "signature": "signed"})
	if answer.text != "" {
		block(object{"type": "text", "text": ""}, object{"type": "text_delta", "text": answer.text})
	}
	stop := "end_turn"
	for i, call := range answer.calls {
		block(object{"type": "tool_use", "id": ids[i], "name": call[0], "input": object{}},
			object{"type": "input_json_delta", "partial_json": call[1]})
		stop = "tool_use"
	}
	if answer.cut {
		stop = "max_tokens"
	}
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 50}})
	send("message_stop", object{})
}

// completeChat answers with the fields that Ollama and Gemini add, and returns what must come back.
func completeChat(w http.ResponseWriter, answer turn, ids []string) []any {
	message, stop := object{"role": "assistant", "content": answer.text, "reasoning": "Let me see."}, "stop"
	var calls []any
	for i, call := range answer.calls {
		calls = append(calls, object{
			"id": ids[i], "type": "function", "function": object{"name": call[0], "arguments": call[1]},
			"extra_content": object{"google": object{"thought_signature": "signed"}},
		})
		message["tool_calls"], stop = calls, "tool_calls"
	}
	if answer.cut {
		stop = "length"
	}
	if answer.broken {
		return nil
	}
	_ = json.NewEncoder(w).Encode(object{
		"choices": []object{{"message": message, "finish_reason": stop}},
		"usage":   object{"prompt_tokens": 1000, "completion_tokens": 50},
	})
	return []any{message}
}

// respond answers as the Responses API does, and returns what must come back.
func respond(w http.ResponseWriter, answer turn, ids []string) []any {
	if answer.broken {
		_ = json.NewEncoder(w).Encode(object{"status": "failed", "error": object{"code": "server_error", "message": "Try again."}})
		return nil
	}
	output := []any{object{"type": "reasoning", "id": "rs_" + strings.Join(ids, ""), "summary": []any{}, "encrypted_content": "sealed"}}
	if answer.text != "" {
		output = append(output, object{
			"type": "message", "id": "msg_1", "role": "assistant", "content": []any{object{"type": "output_text", "text": answer.text}},
		})
	}
	for i, call := range answer.calls {
		output = append(output, object{"type": "function_call", "id": "fc_" + ids[i], "call_id": ids[i], "name": call[0],
			"arguments": call[1]})
	}
	response := object{"status": "completed", "output": output, "usage": object{"input_tokens": 1000, "output_tokens": 50}}
	if answer.cut {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	_ = json.NewEncoder(w).Encode(response)
	return output
}

// inTurn replies with each of some turns, and then with the last again.
func inTurn(turns ...turn) func(int, request) turn {
	return func(n int, _ request) turn { return turns[min(n, len(turns))-1] }
}

func arguments(pairs ...string) string {
	args := object{}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
	}
	text, _ := json.Marshal(args)
	return string(text)
}

func lastAdapter(r *app.Result) app.AdapterReply { return *r.Fixes[len(r.Fixes)-1].Adapter }
