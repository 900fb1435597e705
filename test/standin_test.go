package test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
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
}

type object = map[string]any

// A request holds what the stand-ins check, of both APIs.
type request struct {
	Stream      bool
	Temperature *float64
	MaxTokens   int `json:"max_tokens"`
	Tools       []any
	Messages    []json.RawMessage
	raw         string
}

// standIn serves both providers on loopback, and holds each request to what their documentation asks.
func standIn(t *testing.T, reply func(n int, r request) turn) *[]request {
	t.Helper()
	var seen []request
	var open []string // the calls that the next request must answer
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got, claude := request{raw: string(body)}, strings.HasSuffix(r.URL.Path, "/messages")
		if err := json.Unmarshal(body, &got); err != nil || got.MaxTokens <= 0 ||
			claude && (got.Temperature != nil || !got.Stream || !strings.Contains(got.raw, "cache_control")) {
			t.Errorf("a bad request: %s", body)
		}
		if len(got.Messages) > 2 {
			last := seen[len(seen)-1]
			if !strings.HasPrefix(fmt.Sprintf("%s", got.Messages), strings.TrimSuffix(fmt.Sprintf("%s", last.Messages), "]")) ||
				claude && !strings.Contains(got.raw, `"signature":"signed"`) {
				t.Errorf("the history was changed: %s", body)
			}
			for _, id := range open {
				if strings.Count(got.raw, `"`+id+`"`) != 2 {
					t.Errorf("the call %s has no result", id)
				}
			}
		}
		seen, open = append(seen, got), nil
		answer := reply(len(seen), got)
		for i := range answer.calls {
			open = append(open, fmt.Sprintf("call_%d_%d", len(seen), i))
		}
		switch w.Header().Set("Retry-After", "0"); {
		case answer.status != 0:
			w.WriteHeader(answer.status)
			_ = json.NewEncoder(w).Encode(object{"type": "error", "error": object{"type": "api_error", "message": answer.text}})
		case claude:
			streamMessage(w, answer, open)
		default:
			completeChat(w, answer, open)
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
	send("message_delta", object{"delta": object{"stop_reason": stop}, "usage": object{"output_tokens": 50}})
	send("message_stop", object{})
}

func completeChat(w http.ResponseWriter, answer turn, ids []string) {
	message, stop := object{"role": "assistant", "content": answer.text}, "stop"
	var calls []object
	for i, call := range answer.calls {
		calls = append(calls, object{"id": ids[i], "type": "function", "function": object{"name": call[0], "arguments": call[1]}})
		message["tool_calls"], stop = calls, "tool_calls"
	}
	if !answer.broken {
		_ = json.NewEncoder(w).Encode(object{
			"choices": []object{{"message": message, "finish_reason": stop}},
			"usage":   object{"prompt_tokens": 1000, "completion_tokens": 50},
		})
	}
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
