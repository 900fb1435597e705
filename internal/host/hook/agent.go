// Package hook knows how git and coding agents are told of a hook, and how they talk to one.
// It turns text into text, and touches no file.
package hook

import (
	"slices"
	"time"

	"github.com/darn/darn/internal/base/regexp"
)

// Git is the name of the one tool that is no agent.
const Git = "git"

// An Agent is a coding agent that calls a command when a turn begins, and when it means to end it.
type Agent struct {
	// Name is what darn's command line calls it, and Title what its makers do.
	Name, Title string
	// File holds a project's hooks, relative to its root.
	File string
	// Advice says what the user must still do before the hooks run.
	Advice string
	// ProjectVariable names the variable that has the folder in which the agent was started, if there is one.
	ProjectVariable string

	begin, end string        // the names of the two events
	unit       time.Duration // of a hook's timeout
	block      string        // the decision that sends the agent back
	// cursor is true for Cursor's dialect. The others have Claude Code's.
	cursor bool
}

// Agents lists the agents that darn knows.
var Agents = []*Agent{
	{
		Name: "claude", Title: "Claude Code", File: ".claude/settings.json", ProjectVariable: "CLAUDE_PROJECT_DIR",
		begin: "UserPromptSubmit", end: "Stop", unit: time.Second, block: "block",
	},
	{
		Name: "codex", Title: "Codex", File: ".codex/hooks.json",
		Advice: "Codex skips a hook until you have trusted the project, and the hook itself under /hooks. " +
			"In a linked work tree it reads the main one's file.",
		begin: "UserPromptSubmit", end: "Stop", unit: time.Second, block: "block",
	},
	{
		Name: "cursor", Title: "Cursor", File: ".cursor/hooks.json", ProjectVariable: "CURSOR_PROJECT_DIR",
		Advice: "Cursor runs a project's hooks only in a trusted workspace.",
		begin:  "beforeSubmitPrompt", end: "stop", unit: time.Second, cursor: true,
	},
	{
		Name: "gemini", Title: "Gemini CLI", File: ".gemini/settings.json", ProjectVariable: "GEMINI_PROJECT_DIR",
		Advice: "Gemini CLI runs a project's hooks only in a trusted folder, and reads them when it starts.",
		begin:  "BeforeAgent", end: "AfterAgent", unit: time.Millisecond, block: "deny",
	},
}

// Find returns the agent of a name, or nil.
func Find(name string) *Agent {
	if i := slices.IndexFunc(Agents, func(a *Agent) bool { return a.Name == name }); i >= 0 {
		return Agents[i]
	}
	return nil
}

// Tools returns the names of all that can get a hook.
func Tools() []string {
	names := []string{Git}
	for _, a := range Agents {
		names = append(names, a.Name)
	}
	return names
}

// Calls reports whether a shell line calls darn's hook for a tool.
func Calls(line, tool string) bool {
	return regexp.MustCompile(`darn.* hook run ` + tool + `(\s|$)`).MatchString(line)
}

// guarded returns a shell line that runs another, and fails only with status 1. Agents take other statuses for
// a refusal, so a darn that crashes, is too old or is missing would block every prompt.
func (a *Agent) guarded(call string) string {
	if a.cursor {
		// Cursor does not say how it hands a shell line its input, so the line stays one simple command.
		return `sh -c '"$0" "$@" || exit 1' ` + call
	}
	return call + " || exit 1"
}
