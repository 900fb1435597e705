package app

import "github.com/darn/darn/internal/base/evidence"

// Confidence says how sure darn is that a proven patch is what was meant.
type Confidence string

// The grades of confidence, from the lowest.
const (
	// Guess is for a patch with no witness, or with evidence against it.
	Guess Confidence = "guess"
	// Likely is for a patch with a witness: a reason, apart from the green, to think that it was meant.
	Likely Confidence = "likely"
	// Certain is for a patch that cannot change behaviour, or is the only reading.
	Certain Confidence = "certain"
)

// Evidence is all that speaks for and against a patch. It gives the patch's Confidence.
type Evidence = evidence.Evidence

// A Result is what a run of Fix did and learned. It is the document that
// "darn fix --json" prints.
type Result struct {
	Run     string `json:"run"`
	Command string `json:"command"`
	// Success is true if the command passes with the patch, or passed already.
	Success bool `json:"success"`
	// Status is "noop", "repaired", "partial" or "failed". In a history it is "running" until the run ends.
	Status string `json:"status"`
	// StopReason is "success", "noop", "no_improvement", "cycle", "max_attempts",
	// "budget", "timeout", "flaky", "environment", "provider", "corrected", "interrupted" or "invariant".
	// A server also has "refused", for a run that it could not carry out.
	StopReason string `json:"stopReason"`
	// Attempts counts the entries of Fixes.
	Attempts int `json:"attempts"`
	// Applied is true if the patch was written to the project.
	Applied bool `json:"applied"`
	// Confidence is the lowest of the patch's fixes, or nil without a patch.
	Confidence *Confidence `json:"confidence"`
	// Review is the id of what was left for a person, or nil.
	Review *string `json:"review"`
	// FinalOutput is what the command printed with the patch, if any.
	FinalOutput string `json:"finalOutput"`
	// Diff is the whole patch, as git applies it. Only the patch is not redacted: Diff, and the Edits that make it.
	Diff string `json:"diff" redact:"-"`
	// RedactedDiff is set if the patch has a secret. It is what to show to others, and does not apply.
	RedactedDiff string    `json:"redactedDiff,omitempty"`
	Fixes        []Attempt `json:"fixes"`
	Bugs         []Bug     `json:"bugs"`
	Cost         Cost      `json:"cost"`

	// Upgrades lists the dependencies that the run has raised, or whose upgrade broke the command.
	Upgrades []Upgrade `json:"upgrades,omitempty"`
	// Install is the command that installs the packages which the patch asks for.
	Install string `json:"install,omitempty"`
	// HoldBack is a diff with which the command passes, by keeping one package at its earlier version. It is never written.
	HoldBack string `json:"holdBack,omitempty"`
	// PullRequest is the address of the one that offers the patch.
	PullRequest string `json:"pullRequest,omitempty"`
	// Proof lists what was shown to hold with the patch, a sentence each.
	Proof []string `json:"proof,omitempty"`
	// Cause is the likeliest reason why the command still fails, and Next is
	// what the user can do about it or about a patch that was not written.
	Cause string `json:"cause,omitempty"`
	Next  string `json:"next,omitempty"`
	// RuledOut and Steps tell, when darn gives up, what it has tried and what is left to do.
	RuledOut []string `json:"ruledOut,omitempty"`
	Steps    []string `json:"steps,omitempty"`
	// Remarks holds what else the user should know of the run, a sentence each.
	Remarks []string `json:"remarks,omitempty"`
	// Warning is what failed after the write, such as saving a record.
	Warning string `json:"warning,omitempty"`
	// NeedsPerson lists the places that only a person can settle. Draft is a
	// diff to start from, such as stubs or new snapshots; it is not proven.
	NeedsPerson []Note `json:"needsPerson,omitempty"`
	Draft       string `json:"draft,omitempty"`
	// Inherited lists the failures that are left, and that the base revision has too.
	Inherited []Note `json:"inherited,omitempty"`
	// EditTests is true if the patch was allowed to change what the tests check.
	EditTests bool `json:"editTests,omitempty"`
	// Sandbox is the kind of scratch view that was used.
	Sandbox string `json:"sandbox"`
}

// A Note is a place in the project, and a sentence about it.
type Note struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Hunk is the part of the user's own diff that the note is about, if any.
	Hunk string `json:"hunk,omitempty"`
}

// An Attempt is one round of work on a bug.
type Attempt struct {
	// Attempt counts the bug's rounds from 1.
	Attempt  int    `json:"attempt"`
	Bug      string `json:"bug"`
	Strategy string `json:"strategy"`
	// Rule names the strategy's rule that made the patch; two are joined by "+". A model's patch has none.
	Rule string `json:"rule,omitempty"`
	// Error is the failing output.
	Error    string   `json:"error"`
	Analysis Analysis `json:"errorAnalysis"`
	// Research names what was read for a model, a line for each source.
	Research string `json:"research"`
	// Patch is the first of Edits, or nil if nothing was proposed.
	Patch *Edit  `json:"patch"`
	Edits []Edit `json:"edits"`
	// Result is "success" for a patch that is part of the run's diff, "failed"
	// for one that was refused, "dropped" for one that a later patch made
	// needless or replaced, and "no_patch".
	Result string `json:"result"`
	// Duration is in milliseconds.
	Duration int64 `json:"duration"`

	// Why is the reason for this edit.
	Why        string     `json:"why,omitempty"`
	Confidence Confidence `json:"confidence,omitempty"`
	// Evidence is the witness that speaks for the patch, and what speaks against it.
	Evidence Evidence `json:"evidence,omitzero"`
	// Adapter is set for a model's attempt.
	Adapter *AdapterReply `json:"adapter,omitempty"`
	// Rival is another patch that passes the tests too, which makes this one a guess.
	Rival *Rival `json:"rival,omitempty"`
	// Tried lists the candidates that were ruled out, each with the reason.
	Tried []string `json:"tried,omitempty"`
}

// An AdapterReply is how a model or an agent answered.
type AdapterReply struct {
	Name string `json:"name"`
	// Status is "noop" for the same source back, "repaired" for a change that
	// parses, "partial" for one that does not, or "failed".
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// A Rival is a patch that the tests do not tell from the chosen one.
type Rival struct {
	Diff string `json:"diff"`
	// Input is a call that does, if one was found. Chosen and Other are its values with each.
	Input  string `json:"input,omitempty"`
	Chosen string `json:"chosen,omitempty"`
	Other  string `json:"other,omitempty"`
	// Test is a line for the tests that only the chosen patch passes.
	Test string `json:"test,omitempty"`
}

// An Analysis is the error that stands for a bug. Line and Column count from
// 1, Column in bytes; 0 means unknown.
type Analysis struct {
	File        string `json:"file"`
	Line        int    `json:"line"`
	Column      int    `json:"column"`
	Type        string `json:"type"`
	Message     string `json:"message"`
	SearchQuery string `json:"searchQuery"`
	// Source is the text of that line.
	Source string `json:"source,omitempty"`
	// Test is the id of the test that failed, if one did.
	Test string `json:"test,omitempty"`
}

// An Edit replaces the one place in a file where Search stands.
type Edit struct {
	File    string `json:"file" redact:"-"`
	Search  string `json:"search" redact:"-"`
	Replace string `json:"replace" redact:"-"`
	// Backup names the snapshot that was taken before the write.
	Backup string `json:"backup,omitempty"`
}

// A Bug is one cause of failure.
type Bug struct {
	ID string `json:"id"`
	// Message is that of the error that stands for it.
	Message string `json:"message"`
	// Parent is the bug whose patch uncovered this one, or nil.
	Parent *string `json:"parent"`
	// State is "DONE" or "ESCALATE". Until the run has ended it may be "WAIT", "REPRO", "PATCH" or "VERIFY".
	State string `json:"state"`
	// Inherited is true if the bug is left, and the base revision has it too.
	Inherited bool `json:"inherited"`
	// Diagnostics counts the errors that have this cause.
	Diagnostics int       `json:"diagnostics"`
	Suspects    []Suspect `json:"suspects"`
	// Severity is from 1 to 5. Impact is a model's note on it, which nothing has checked.
	Severity int    `json:"severity"`
	Impact   string `json:"impact,omitempty"`
	// Ticks counts the automaton's steps from the bug's admission to its end.
	Ticks int `json:"ticks"`
}

// A Suspect is a line that may be at fault. A bug lists the likeliest first.
type Suspect struct {
	File string `json:"file"`
	Line int    `json:"line"`
	// Source is the text of that line.
	Source string `json:"source,omitempty"`
}

// Cost is what a run spent.
type Cost struct {
	// CommandRuns counts the runs of the command and its guards, and Trials
	// the candidates that were run.
	CommandRuns  int `json:"commandRuns"`
	Trials       int `json:"trials"`
	ModelCalls   int `json:"modelCalls"`
	InputTokens  int `json:"inputTokens"`
	OutputTokens int `json:"outputTokens"`
	// Ticks counts the automaton's steps, which all bugs take together.
	Ticks int `json:"ticks"`
}
