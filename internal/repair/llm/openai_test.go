package llm

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestOnlyOpenAIsOwnServersGetTheResponsesAPIAtOnce(t *testing.T) {
	for base, want := range map[string]bool{
		"": true, "https://api.openai.com/v1/": true, "https://eu.api.openai.com/v1": true,
		"http://localhost:11434/v1": false, "https://api.openai.com.example/v1": false,
	} {
		t.Setenv("OPENAI_BASE_URL", base)
		if _, got := (&OpenAI{Link: &Link{}}).Begin("", nil).(*responsesChat); got != want {
			t.Errorf("%q: %v", base, got)
		}
	}
}

func TestWhichModelsReason(t *testing.T) {
	for model, want := range map[string]bool{
		"o3": true, "gpt-5.6-sol": true, "openai/gpt-6-astra": true, "gpt-4o": false, "gpt-oss:20b": false, "olmo2": false, "": false,
	} {
		if reasons(model) != want {
			t.Error(model)
		}
	}
}

const inParts = `{"choices": [{"finish_reason": "stop", "message": {"content": [{"thinking": []}, {"type": "text", "text": "Done."}]}}],
	"usage": {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 40}}`

func TestAReplyInPartsIsReadWithItsThinkingCounted(t *testing.T) {
	if got, _, err := readCompletion([]byte(inParts)); err != nil || !reflect.DeepEqual(got, Reply{Text: "Done.", Input: 10, Output: 30}) {
		t.Error(got, err)
	}
}

func FuzzReadCompletion(f *testing.F) {
	f.Add([]byte(inParts))
	f.Add([]byte(`{"choices": [{}]}`))
	f.Fuzz(func(t *testing.T, answer []byte) {
		if _, message, err := readCompletion(answer); err == nil && !json.Valid(message) {
			t.Errorf("%q cannot be sent back", message)
		}
	})
}
