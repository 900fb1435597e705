package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// A Moment is a point in an agent's turn.
type Moment int

// The moments. Nothing is done at Other.
const (
	Other Moment = iota
	Begin
	End
)

// An Event is one call of the hook by an agent.
type Event struct {
	Moment  Moment
	Session string
	// Dir is the folder in which the agent now works, if it says so.
	Dir string

	agent     *Agent
	name      string
	followUps int
}

// A Reply is what darn has to say when a turn ends. At most one of its texts is set.
type Reply struct {
	// Refusal sends the agent back to work.
	Refusal string
	// Remark is for the user, and lets the turn end.
	Remark string
	// Fault is a remark that darn could not judge. It may come again at every call.
	Fault string
}

// Read returns the event that an agent has written to the hook's standard input.
func (a *Agent) Read(input io.Reader) (Event, error) {
	var in struct {
		Name         string `json:"hook_event_name"`
		Session      string `json:"session_id"`
		Dir          string `json:"cwd"`
		Conversation string `json:"conversation_id"`
		Cursor       string `json:"cursor_version"`
		Status       string `json:"status"`
		FollowUps    int    `json:"loop_count"`
	}
	if err := json.NewDecoder(input).Decode(&in); err != nil {
		return Event{agent: a}, fmt.Errorf("the hook's input is not an event in JSON: %w", err)
	}
	e := Event{Session: cmp.Or(in.Conversation, in.Session), Dir: in.Dir, agent: a, name: in.Name, followUps: in.FollowUps}
	switch {
	case in.Cursor != "" && !a.cursor: // it runs Claude Code's hooks too, and has its own
	case in.Status == "aborted" || in.Status == "error":
	case e.Session == "":
		return e, errors.New("the hook's input names no session")
	case in.Name == a.begin:
		e.Moment = Begin
	case in.Name == a.end:
		e.Moment = End
	}
	return e, nil
}

// Answer returns the document that gives the agent a reply. It goes to standard output, with status 0.
func (e Event) Answer(r Reply) map[string]any {
	remark := cmp.Or(r.Remark, r.Fault)
	switch {
	case e.agent.cursor:
		return e.answerCursor(r)
	case r.Refusal != "":
		return map[string]any{"decision": e.agent.block, "reason": r.Refusal}
	case remark != "":
		return map[string]any{"systemMessage": remark}
	}
	return map[string]any{}
}

// answerCursor has the agent pass remarks on, since a stop hook of Cursor's cannot speak to the user.
func (e Event) answerCursor(r Reply) map[string]any {
	if e.followUps > 0 {
		r.Fault = "" // or it could follow itself for ever
	}
	remark := cmp.Or(r.Remark, r.Fault)
	switch {
	case e.name == e.agent.begin:
		return map[string]any{"continue": true}
	case r.Refusal != "":
		return map[string]any{"followup_message": r.Refusal}
	case remark != "":
		return map[string]any{"followup_message": "Tell the user this in a few words, and change nothing.\n\n" + remark}
	}
	return map[string]any{}
}
