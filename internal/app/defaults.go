package app

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/repair/automaton"
)

// maxCommand is the length in bytes of the longest shell line.
const maxCommand = 64 << 10

// WithDefaults returns the options with a value for each that has none. No other place knows the defaults.
func (o Options) WithDefaults() Options {
	o.Attempts, o.MaxBugs, o.Budget = cmp.Or(o.Attempts, 3), cmp.Or(o.MaxBugs, 100), cmp.Or(o.Budget, 10*time.Minute)
	if o.Agent != "" {
		o.RepairMode = cmp.Or(o.RepairMode, "agent")
	}
	o.RepairMode, o.MinConfidence = cmp.Or(o.RepairMode, "deterministic"), cmp.Or(o.MinConfidence, Likely)
	o.ProviderRetries, o.ProviderTimeout = cmp.Or(o.ProviderRetries, 2), cmp.Or(o.ProviderTimeout, 10*time.Minute)
	o.MaxModelTokens, o.Research = cmp.Or(o.MaxModelTokens, 500_000), cmp.Or(o.Research, "local")
	o.Agents, o.StrengthBudget = cmp.Or(o.Agents, 3*automaton.Crew), cmp.Or(o.StrengthBudget, 2*time.Minute)
	return o
}

// complete fills in the defaults, and refuses what is out of range.
func (o *Options) complete() error {
	*o = o.WithDefaults()
	o.Command = strings.TrimSpace(o.Command)
	if o.Progress == nil {
		o.Progress = func(Event) {}
	}
	return cmp.Or(o.checkRanges(""), checkRules(o.DisabledRules), o.Upgrade.check())
}

// Check refuses the value of one flag, such as "--attempts", if it is out of range. The others must have their defaults.
func (o WalkOptions) Check(flag string) error {
	_, badLimit := o.limits()
	_, badRule := o.rules("http://localhost")
	if flag == "--storage-state" { // only a walk needs the file to be there
		badRule = nil
	}
	return cmp.Or(o.WithDefaults().checkRanges(flag), checkRules(o.DisabledRules), badLimit, badRule)
}

// checkRanges refuses the value of one flag, or for "" of any.
func (o Options) checkRanges(only string) error {
	for _, rule := range []struct {
		ok          bool
		flag, takes string
	}{
		{len(o.Command) <= maxCommand, "the command", "at most 64 KiB"},
		{1 <= o.Attempts && o.Attempts <= 5, "--attempts", "1 to 5"},
		{o.Timeout == 0 || 10*time.Second <= o.Timeout && o.Timeout <= time.Hour, "--timeout", "10s to 1h; a bare number is milliseconds"},
		{o.Budget >= time.Second, "--budget", "1s or more"},
		{automaton.Crew <= o.Agents && o.Agents <= 3000, "--agents", "3 to 3000"},
		{o.StrengthBudget >= time.Second, "--strength-budget", "1s or more"},
		{0 <= o.MinStrength && o.MinStrength <= 100, "--min-strength", "0 to 100"},
		{o.MaxBugs > 0, "--max-bugs", "1 or more"},
		{slices.Contains([]string{
			"deterministic", "none", "claude", "openai", "agent",
		}, o.RepairMode) || o.RepairMode == "sampling" && o.Sample != nil,
			"--repair-mode", "deterministic, none, claude, openai or agent; and sampling, from an MCP client that offers it"},
		{runID.MatchString(o.Run), "the run's id", "r- and 12 hex digits"},
		{o.Agent == "" || slices.Contains(AgentNames(), o.Agent), "--agent", "claude, codex, gemini or aider; --agent-cmd runs any other"},
		{
			o.RepairMode != "agent" || (o.Agent == "") != (o.AgentCmd == ""), "--agent-cmd",
			"the shell line of a coding agent. --repair-mode agent needs either that or --agent",
		},
		{
			o.RepairMode != "openai" || o.Model != "" || os.Getenv("OPENAI_BASE_URL") != "", "--model",
			"the id of a model, which OpenAI's own server needs",
		},
		{-1 <= o.ProviderRetries && o.ProviderRetries <= 10, "--provider-retries", "0 to 10"},
		{o.ProviderTimeout > 0, "--provider-timeout", "more than 0"},
		{o.MaxModelTokens > 0, "--max-model-tokens", "1 or more"},
		{slices.Contains([]string{"none", "local", "web"}, o.Research), "--research", "none, local or web"},
		{slices.Contains(confidences, o.MinConfidence), "--min-confidence", "guess, likely or certain"},
		{
			!slices.ContainsFunc(o.Strategies, func(s string) bool { return !slices.Contains(strategyNames, s) }),
			"--strategies", strings.Join(strategyNames, ", "),
		},
		{slices.Contains([]string{"", sandbox.Overlay, sandbox.Bind, sandbox.Copy}, o.Sandbox), "--sandbox", "overlay, bind or copy"},
	} {
		if !rule.ok && (only == "" || only == rule.flag) {
			return Refuse("usage", "It takes "+rule.takes+".", "The value of %s cannot be used.", rule.flag)
		}
	}
	return nil
}

var runID = regexp.MustCompile(`^(r-[0-9a-f]{12})?$`)

// confidences is in rising order.
var confidences = []Confidence{Guess, Likely, Certain}
