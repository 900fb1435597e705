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
	"github.com/darn/darn/internal/base/shell"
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
	answer, _ := s.Ask(ctx, question(s)) // no answer, no suggestion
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
		for _, child := range m.Children {
			proposals = append(proposals, alternatives(s, child, safe)...)
		}
	}
	return proposals
}

// question returns the command's own call of the compiler, asking for JSON.
func question(s *lang.ErrorSite) lang.ToolCall {
	q := lang.ToolCall{Argv: []string{"cargo", "check", "--all-targets", "--message-format=json"},
		Dir: s.Project.Above(s.Path, "Cargo.toml")}
	calls, _ := shell.Calls(s.Command) // it has run, so it parses
	for _, call := range calls {
		args := call.Args
		if args[0] == "rustc" {
			return lang.ToolCall{Argv: append(args, "--error-format=json")}
		}
		if end := slices.Index(args, "--"); end >= 0 {
			args = args[:end]
		}
		verbs := map[string][]string{"test": {"test", "--no-run"}, "run": {"build"}, "build": {"build"}, "check": {"check"}}
		if args[0] == "cargo" && len(args) > 1 && verbs[args[1]] != nil && len(calls) == 1 {
			q = lang.ToolCall{Argv: slices.Concat([]string{"cargo"}, verbs[args[1]], []string{"--message-format=json"}, args[2:])}
		}
	}
	if strings.Contains(s.Error.Detail, "clippy") {
		q.Argv = []string{"cargo", "clippy", "--all-targets", "--message-format=json"}
		if lint := s.Says(`index.html#(\w+)`); lint != nil {
			q.Argv = append(q.Argv, "--", "-W", "clippy::"+lint[1])
		}
	}
	return q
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
