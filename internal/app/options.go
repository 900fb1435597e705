package app

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/darn/darn/internal/host/sandbox"
)

// Options says what to run and what may happen. Only Command must be set.
type Options struct {
	// Command is the shell line that should pass.
	Command string
	// Dir is the folder in which it runs; by default the current one. The
	// project is the git work tree around Dir, or else Dir itself.
	Dir string
	// Home is the folder of darn's own state; by default $DARN_HOME, or else
	// "darn" in the user's state folder. If $DARN_DATABASE names a Postgres database, the records are kept there.
	Home string

	// Attempts is the number of patch-and-verify rounds per bug, 1 to 5; by default 3.
	Attempts int
	// Timeout limits one run of the command, from 10 s to 1 h. By default it is
	// a minute, and stretches while a slow run makes progress.
	Timeout time.Duration
	// Budget limits the whole run; by default ten minutes.
	Budget time.Duration
	// MaxBugs is the greatest number of bugs that one run takes on; by default 100.
	MaxBugs int
	// Agents is how many work at once, three to a bug; by default 9.
	Agents int
	// Resume names a run whose corrections bind this one, and whose patches are tried first.
	Resume string
	// Run is the run's id; by default a new one. With it, Fix may be called again: a run that was cut
	// off goes on from its checkpoint, in any checkout of the project, and one that has ended gives its result.
	Run string `json:"-"`
	// Owner is the user whose run it is, and whose fixes are recalled; by default "local".
	Owner string

	// RepairMode is "deterministic", the default, or "none", which only diagnoses.
	// "claude", "openai", "agent" and "sampling" add a model after the other strategies.
	RepairMode string
	// Sample asks the caller's own model for a text, which is what the mode "sampling" needs.
	Sample func(ctx context.Context, system, prompt string, maxTokens int) (string, error) `json:"-"`
	// Adapter, if set, is asked in place of those.
	Adapter Adapter `json:"-"`
	// Model is the model's id.
	Model string
	// Agent is "claude", "codex", "gemini" or "aider", and makes "agent" the default mode. AgentCmd is the shell line of any other.
	Agent, AgentCmd string
	// ProviderRetries is how often a request to a model is repeated; by default 2, and -1 for never.
	ProviderRetries int
	// ProviderTimeout limits one request, or one run of the agent; by default ten minutes.
	ProviderTimeout time.Duration
	// MaxModelTokens caps the input and output of the whole run; by default 500,000.
	MaxModelTokens int
	// Research is what is read for the model: "none", "local", the default, or "web".
	Research string
	// Strategies names the only strategies to use; by default all.
	Strategies []string
	// DisabledRules names rules whose patches are not tried. Attempt.Rule shows the names, and docs/rules.md lists them.
	DisabledRules []string
	// DryRun proves the patch and writes nothing.
	DryRun bool
	// PullRequest offers the patch on GitHub, against the branch of origin, and writes nothing.
	PullRequest bool
	// Partial also writes proven progress when the command still fails.
	Partial bool
	// MinConfidence sends a patch below it to review instead of writing it. It is by default Likely.
	MinConfidence Confidence

	// Upgrade, if set, makes the run one that raises dependencies. The command must pass before.
	Upgrade *Upgrading `json:",omitempty"`

	// Since is the revision at which the user's change began; by default where
	// the branch left the main one, or else HEAD.
	Since string
	// OnlyNew does not count the failures that this revision has too.
	OnlyNew bool

	// Guards holds other shell lines that must still pass.
	Guards []string
	// Log, if set, is what the command has just printed. The first run is then only of the part that failed there.
	Log io.Reader `json:"-"`
	// EditTests lets a patch change what the tests check.
	EditTests bool
	// Strength makes a verdict plant faults in the changed lines, for at most StrengthBudget; by default two minutes.
	// So does MinStrength, the percentage of them that the tests must catch. A fix takes no notice of these.
	Strength       bool
	StrengthBudget time.Duration
	MinStrength    int
	// Allow names programs that may run besides those on the allowlist.
	Allow []string
	// Writable holds paths that the command may really write.
	Writable []string
	// Offline takes the network away from the command.
	Offline bool
	// NoIsolation lets code that darn invented use the network and sockets, as the user's own may.
	NoIsolation bool
	// Sandbox forces a kind of scratch view; by default the best that works.
	Sandbox string
	// Guest, if set, keeps this process's credentials from the command.
	Guest *Guest

	// Progress, if set, is told of each step as it begins.
	Progress func(Event) `json:"-"`

	// A hook judges versions that are no revision. Each of these, if set, holds the files in which
	// one differs from the disk: before stands for Since, and after for the work tree.
	before, after map[string][]byte
}

// A Guest is someone else than the user, for whom a command runs.
type Guest = sandbox.Guest

// An Event is a step of a run.
type Event struct {
	// Step is "run", "bug", "trial", "probe", "upgrade", "walk", "verdict" or "write". More may be added.
	Step string
	// Bug is the id of the bug concerned, if any.
	Bug string
	// Message is one line for a person.
	Message string
}

func (e Event) String() string { return strings.TrimSpace(e.Step+" "+e.Bug) + ": " + e.Message }
