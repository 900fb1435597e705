package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/repair/strategy/model"
)

// A preset runs a coding agent with no person there: it reads the task on its standard input, may edit, and does not commit.
type preset struct {
	line string
	// folder is where it keeps its login, in the home folder. If variable is set, that takes the place of base in the path.
	variable, base, folder string
	// confined is the start of the line for a view that holds back writes by itself.
	confined string
}

var presets = map[string]preset{
	// A hook or an MCP server may be darn again.
	"claude": {
		line: `claude -p --permission-mode acceptEdits --no-session-persistence --strict-mcp-config ` +
			`--settings '{"disableAllHooks":true}'`,
		variable: "CLAUDE_CONFIG_DIR", base: ".claude",
	},
	// Its own sandbox cannot start under Landlock, or as root in a view.
	"codex": {
		line:     `codex exec --ephemeral --skip-git-repo-check --sandbox "${darn_access:-workspace-write}"`,
		confined: `codex sandbox true </dev/null >/dev/null 2>&1 || darn_access=danger-full-access; `,
		variable: "CODEX_HOME", base: ".codex",
	},
	"gemini": {line: `gemini --skip-trust --approval-mode auto_edit -p "Do the task."`, variable: "GEMINI_CLI_HOME", folder: ".gemini"},
	// Without --no-gitignore it adds a line to .gitignore.
	"aider": {
		line: `aider --message-file /dev/stdin --yes-always --no-auto-commits --no-dirty-commits --no-gitignore --no-detect-urls ` +
			`--no-suggest-shell-commands --no-check-update --no-show-release-notes --no-show-model-warnings --no-pretty --no-fancy-input`,
		folder: ".aider",
	},
}

// AgentNames returns what Options.Agent takes.
func AgentNames() []string { return []string{"claude", "codex", "gemini", "aider"} }

// A presetAgent may really write its own folder: a login that it renewed in a view would be lost, and the old one void.
type presetAgent struct {
	model.Agent
	preset
	box *sandbox.Sandbox
}

func (r *run) agent() model.Adapter {
	agent := model.Agent{Line: r.AgentCmd, Limit: r.ProviderTimeout, Meter: &r.meter}
	p, ok := presets[r.Agent]
	if !ok {
		return agent
	}
	if agent.Line = p.line; r.Model != "" {
		agent.Line += " " + shell.Join("--model", r.Model)
	}
	if r.command.Sandbox.Confines() {
		agent.Line = p.confined + agent.Line
	}
	return presetAgent{agent, p, r.command.Sandbox}
}

func (a presetAgent) Propose(ctx context.Context, workspace *model.Workspace) error {
	home, _ := os.UserHomeDir() // without one, the path is not absolute
	folder := filepath.Join(cmp.Or(os.Getenv(a.variable), filepath.Join(home, a.base)), a.folder)
	// A guest must not reach the settings that the user's own agent runs with.
	if a.box.Guest == nil && filepath.IsAbs(folder) && os.MkdirAll(folder, 0o700) == nil {
		defer func(before []string) { a.box.Writable = before }(a.box.Writable)
		folder, _ = filepath.EvalSymlinks(folder) // it has just been made
		a.box.Writable = append(slices.Clip(a.box.Writable), folder)
	}
	return a.Agent.Propose(ctx, workspace)
}
