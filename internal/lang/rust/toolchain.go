package rust

import (
	"context"
	"encoding/json"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var toolchainPart = lang.Toolchain{Suggest: suggest}

// A message is a diagnostic in rustc's JSON.
type message struct {
	Message  string
	Children []message
	Spans    []struct {
		File          string  `json:"file_name"`
		Start         int     `json:"byte_start"`
		End           int     `json:"byte_end"`
		Line          int     `json:"line_start"`
		Replacement   *string `json:"suggested_replacement"`
		Applicability string  `json:"suggestion_applicability"`
	}
}

var (
	placeholder = regexp.MustCompile(`todo!|unimplemented!|/\*|"REASON"|^_\w`)
	mayPanic    = regexp.MustCompile(`\.(unwrap|expect)\(`)
)

func suggest(ctx context.Context, s *lang.ErrorSite, safe bool) (proposals []lang.Proposal) {
	// For a slip or a name, the other strategies are quicker and seldom wrong.
	quick := s.Error.Kind == diag.Syntax || s.Error.Kind == diag.Undefined ||
		s.Error.Kind == diag.Member && !strings.Contains(s.Error.Detail, "trait")
	if s.Error.Tool != "rustc" || safe && quick || !strings.Contains(s.Error.Detail, "help") && s.Error.Kind != diag.Unused {
		return nil
	}
	for _, q := range questions(s) {
		answer, _ := s.Ask(ctx, q) // no answer, no suggestion
		if proposals, told := suggested(s, answer, safe); told {
			return proposals
		}
	}
	return nil
}

// suggested reads the helps for the site's error, and reports whether the answer has that error.
func suggested(s *lang.ErrorSite, answer lang.ToolOutput, safe bool) (proposals []lang.Proposal, told bool) {
	for _, line := range answer.Lines() {
		var m message
		var fromCargo struct{ Message message }
		if json.Unmarshal([]byte(line), &fromCargo) == nil {
			m = fromCargo.Message
		} else if json.Unmarshal([]byte(line), &m) != nil {
			continue
		}
		if m.Message != s.Error.Message || !strings.Contains(line, `"line_start":`+strconv.Itoa(s.Error.Line)+",") {
			continue
		}
		told = true
		for _, child := range m.Children {
			proposals = append(proposals, alternatives(s, child, safe)...)
		}
	}
	return proposals, told
}

// builds holds, for each of Cargo's verbs, the one that compiles the same and runs nothing.
var builds = map[string][]string{"test": {"test", "--no-run"}, "run": {"build"}, "build": {"build"}, "check": {"check"}}

// questions returns the command's own calls of the compiler, asking for JSON. Any other would build the dependencies anew.
func questions(s *lang.ErrorSite) (calls []lang.ToolCall) {
	crate := s.Project.Above(s.Path, "Cargo.toml")
	if strings.Contains(s.Error.Detail, "clippy") {
		argv := []string{"cargo", "clippy", "--all-targets", "--message-format=json"}
		if lint := s.Says(`index.html#(\w+)`); lint != nil {
			argv = append(argv, "--", "-W", "clippy::"+lint[1])
		}
		return []lang.ToolCall{{Argv: argv, Dir: crate}}
	}
	for _, call := range s.Calls() {
		args := call.Args
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end]
		}
		switch {
		case args[0] == "rustc":
			calls = append(calls, lang.ToolCall{Argv: slices.Concat(args, []string{"--error-format=json"}), Dir: call.Dir})
		case args[0] == "cargo" && len(args) > 1 && builds[args[1]] != nil:
			argv := slices.Concat([]string{"cargo"}, builds[args[1]], []string{"--message-format=json"}, args[2:])
			calls = append(calls, lang.ToolCall{Argv: argv, Dir: call.Dir})
		}
	}
	return append(calls, lang.ToolCall{Argv: []string{"cargo", "check", "--all-targets", "--message-format=json"}, Dir: crate})
}

// alternatives reads one help. Its spans are the parts of one edit, or rivals if they start at one place.
func alternatives(s *lang.ErrorSite, help message, safe bool) (proposals []lang.Proposal) {
	for _, span := range help.Spans {
		if span.Replacement == nil || (span.Applicability == "MachineApplicable") != safe {
			continue
		}
		edit := patch.Edit{File: fileOf(s, span.File), Start: span.Start, End: span.End, Text: *span.Replacement}
		if span.Applicability == "HasPlaceholders" || placeholder.MatchString(edit.Text) {
			return nil
		}
		if len(proposals) == 0 || proposals[0].Patch[0].Start == edit.Start {
			proposals = append(proposals, lang.Suggested("rustc", help.Message, safe))
		}
		last := &proposals[len(proposals)-1]
		last.Patch = append(last.Patch, edit)
		if mayPanic.MatchString(edit.Text) {
			last.Evidence = last.But(evidence.Unsafe, "The new code may panic.")
		}
	}
	return proposals
}

// fileOf finds a path that is relative to the root of the workspace.
func fileOf(s *lang.ErrorSite, printed string) string {
	for dir := path.Dir(s.Path); ; dir = path.Dir(dir) {
		if file, ok := s.Project.Resolve(dir, printed); ok || dir == "." {
			return file
		}
	}
}
