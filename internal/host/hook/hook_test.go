package hook

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tailscale/hujson"

	"github.com/darn/darn/internal/base/source"
)

var layouts = []string{
	`{"model":"x"}`,
	"{\n  \"model\": \"x\"\n}\n",
	"{\n\t\"b\": 1,\n\t\"a\": [1,2]\n}",
	source.BOM + "{\r\n    \"model\": \"é\\u00e9\" // why\r\n}\r\n",
	"// first\n{\n  \"model\": \"x\", /* why */\n  // last\n}\n",
	"{\n  // nothing yet\n}\n",
	`{"hooks": {"Stop": [{"hooks": [{"command": "make && darn verify"}]}], "stop": [{"command": "a"}], "AfterAgent": [{"hooks": []}]}}`,
	"{\n  \"hooks\": {\n    \"PreToolUse\": [], // none\n  },\n  \"z\": 1.50\n}\n",
}

// mine returns what a test adds: settings of Cursor's have a version already.
func mine(a *Agent, layout string) []byte {
	if a.cursor {
		layout = strings.Replace(layout, "{", `{"version": 1,`, 1)
	}
	return []byte(layout)
}

func add(t *testing.T, a *Agent, settings []byte, flags string) []byte {
	t.Helper()
	with, err := a.Add(settings, "darn hook run "+a.Name+flags, time.Minute)
	if err != nil {
		t.Fatalf("%s: %v in %s", a.Name, err, settings)
	}
	return with
}

func meaning(t *testing.T, settings []byte) (value any) {
	t.Helper()
	plain, err := hujson.Standardize(bytes.Clone(bytes.TrimPrefix(settings, []byte(source.BOM))))
	if err != nil || json.Unmarshal(plain, &value) != nil {
		t.Fatalf("%v in %s", err, settings)
	}
	return value
}

func TestANewFileIsWhatEachAgentReads(t *testing.T) {
	group := func(name, timeout string) string {
		return `[{"hooks": [{"type": "command", "command": "darn hook run ` + name + ` || exit 1", "timeout": ` + timeout + `}]}]`
	}
	simple := `"command": "sh -c '\"$0\" \"$@\" || exit 1' darn hook run cursor", "timeout": 60`
	for name, want := range map[string]string{
		"claude": `{"hooks": {"UserPromptSubmit": ` + group("claude", "60") + `, "Stop": ` + group("claude", "60") + `}}`,
		"codex":  `{"hooks": {"UserPromptSubmit": ` + group("codex", "60") + `, "Stop": ` + group("codex", "60") + `}}`,
		"gemini": `{"hooks": {"BeforeAgent": ` + group("gemini", "60000") + `, "AfterAgent": ` + group("gemini", "60000") + `}}`,
		"cursor": `{"version": 1, "hooks": {"beforeSubmitPrompt": [{` + simple + `}], "stop": [{` + simple + `, "loop_limit": null}]}}`,
	} {
		var indented bytes.Buffer
		if err := json.Indent(&indented, []byte(want+"\n"), "", "  "); err != nil {
			t.Fatal(err)
		}
		got := add(t, Find(name), nil, "")
		if string(got) != indented.String() {
			t.Errorf("%s: got %s", name, got)
		}
		if rest, err := Find(name).Remove(got); rest != nil || err != nil {
			t.Errorf("%s: %q is left, %v", name, rest, err)
		}
	}
}

func TestRemoveGivesBackEveryByte(t *testing.T) {
	for _, a := range Agents {
		for _, layout := range layouts {
			before := mine(a, layout)
			with := add(t, a, add(t, a, before, " --offline"), "")
			if once := add(t, a, before, ""); !bytes.Equal(once, with) || bytes.Count(with, []byte("hook run")) != 2 {
				t.Errorf("%s: a second Add gives %s", a.Name, with)
			}
			if crlf := bytes.Count(with, []byte("\r\n")); crlf > 0 && crlf != bytes.Count(with, []byte("\n")) {
				t.Errorf("%s: line ends are mixed in %q", a.Name, with)
			}
			if after, err := a.Remove(with); err != nil || !bytes.Equal(after, before) {
				t.Errorf("%s: %q became %q, %v", a.Name, before, after, err)
			}
		}
	}
}

func TestRemoveKeepsWhatSharesAGroupWithDarn(t *testing.T) {
	got, err := Find("claude").Remove([]byte(`{"hooks": {"Stop": [{"hooks": [{"command": "darn hook run claude"}, {"command": "lint"}]}]}}`))
	if want := meaning(t, []byte(`{"hooks": {"Stop": [{"hooks": [{"command": "lint"}]}]}}`)); err != nil ||
		!reflect.DeepEqual(meaning(t, got), want) {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadSettingsNameTheCause(t *testing.T) {
	for settings, want := range map[string]string{
		"{\n\"a\": 1\n\"b\": 2}":      "line 3",
		"[]":                          "not a JSON object",
		"\xff\xfe{\x00}\x00":          "UTF-8",
		"{\n\"hooks\": []}":           `line 2: "hooks" should have the form {…}`,
		`{"hooks": {"Stop": "lint"}}`: `"Stop" should have the form […]`,
	} {
		if _, err := Find("claude").Add([]byte(settings), "darn hook run claude", time.Minute); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", settings, err)
		}
	}
}

// Add only inserts bytes, keeps plain JSON plain, and what it adds can be removed.
func FuzzSettingsLoseNothing(f *testing.F) {
	for _, layout := range layouts {
		f.Add([]byte(layout), uint8(len(layout)))
	}
	f.Fuzz(func(t *testing.T, before []byte, which uint8) {
		a := Agents[int(which)%len(Agents)]
		with, err := a.Add(before, "darn hook run "+a.Name, time.Minute)
		if err != nil || bytes.Contains(before, []byte("darn")) || len(bytes.Trim(before, blanks+source.BOM)) == 0 {
			return
		}
		rest := before
		for _, b := range with {
			rest, _ = bytes.CutPrefix(rest, []byte{b})
		}
		if len(rest) > 0 || json.Valid(before) && !json.Valid(with) || !bytes.Equal(add(t, a, with, ""), with) {
			t.Fatalf("%q became %q", before, with)
		}
		after, err := a.Remove(with)
		if err != nil || bytes.Contains(after, []byte("darn")) || after != nil && json.Valid(before) && !json.Valid(after) {
			t.Fatalf("%q became %q, %v", with, after, err)
		}
	})
}

func TestTheLineComesBeforeAllThatAScriptDoes(t *testing.T) {
	const line = "darn hook run git || [ $? -ne 1 ] || exit 1\n"
	for _, parts := range [][2]string{
		{"#!/usr/bin/env bash\n", "set -e\nexec make lint\n"},
		{"", "npx lint-staged"},
		{"#!/bin/sh\n. \"$(dirname \"$0\")/_/husky.sh\"\n", "\nnpm test\n"},
		{"#!/bin/sh\n", "# darn hook run git || exit 1\n"},
	} {
		before := parts[0] + parts[1]
		with := AddLine(AddLine([]byte(before), "darn hook run git --offline"), "darn hook run git")
		if string(with) != parts[0]+line+parts[1] || string(RemoveLine(with)) != before || !IsShell(with) {
			t.Errorf("%q became %q", before, with)
		}
	}
	for _, other := range []string{"#!/usr/bin/env python3\n", "#!/usr/bin/fish\n", "\x7fELF\x00"} {
		if IsShell([]byte(other)) {
			t.Errorf("%q is taken for a shell script", other)
		}
	}
}

func TestEachAgentIsAnsweredInItsOwnWay(t *testing.T) {
	const stop, cursor = `{"hook_event_name": "Stop", "session_id": "s"}`, `{"cursor_version": "3", "conversation_id": "c", "hook_event_name": `
	refusal, remark, fault := Reply{Refusal: "R"}, Reply{Remark: "N"}, Reply{Fault: "F"}
	for _, c := range []struct {
		agent, input string
		moment       Moment
		reply        Reply
		want         string
	}{
		{"claude", stop, End, refusal, `{"decision":"block","reason":"R"}`},
		{"claude", stop, End, remark, `{"systemMessage":"N"}`},
		{"claude", cursor + `"Stop"}`, Other, Reply{}, `{}`},
		{"codex", stop, End, refusal, `{"decision":"block","reason":"R"}`},
		{"codex", `{"hook_event_name": "UserPromptSubmit", "session_id": "s"}`, Begin, fault, `{"systemMessage":"F"}`},
		{"gemini", `{"hook_event_name": "AfterAgent", "session_id": "s"}`, End, refusal, `{"decision":"deny","reason":"R"}`},
		{"cursor", cursor + `"beforeSubmitPrompt"}`, Begin, fault, `{"continue":true}`},
		{"cursor", cursor + `"stop", "status": "completed"}`, End, refusal, `{"followup_message":"R"}`},
		{"cursor", cursor + `"stop", "status": "aborted"}`, Other, Reply{}, `{}`},
		{"cursor", cursor + `"stop", "loop_count": 1}`, End, fault, `{}`},
		{"cursor", cursor + `"stop", "loop_count": 1}`, End, remark,
			`{"followup_message":"Tell the user this in a few words, and change nothing.\n\nN"}`},
	} {
		event, err := Find(c.agent).Read(strings.NewReader(c.input))
		if got, _ := json.Marshal(event.Answer(c.reply)); err != nil || event.Moment != c.moment || string(got) != c.want {
			t.Errorf("%s, %s: got %v, %s, %v", c.agent, c.input, event.Moment, got, err)
		}
	}
}
