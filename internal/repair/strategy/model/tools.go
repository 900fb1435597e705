package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/repair/llm"
)

// Limits on what the tools do for one call.
const (
	maxMatches  = 60
	maxSearched = 5000
	// maxChecks is how often one attempt may run the command.
	maxChecks = 5
)

func parameter(kind, description string) map[string]any {
	return map[string]any{"type": kind, "description": description}
}

var tools = []llm.Tool{
	{Name: "read_file", Description: "Read a file of the project or of an installed dependency, with your edits so far.",
		Required: []string{"path"}, Parameters: map[string]any{
			"path":      parameter("string", "Relative to the project's root"),
			"from_line": parameter("integer", "The first line to show; by default 1"),
		}},
	{Name: "search", Description: "Find the lines of the project's files, and the paths, that match a regular " +
		"expression (RE2).", Required: []string{"pattern"}, Parameters: map[string]any{
		"pattern": parameter("string", "The regular expression"),
	}},
	{Name: "edit_file", Description: "Replace a text that stands exactly once in a file. To create a file, search for " +
		"the empty text.", Required: []string{"path", "search", "replace"}, Parameters: map[string]any{
		"path": parameter("string", "Relative to the project's root"), "search": parameter("string", "The text as it is"),
		"replace": parameter("string", "The text as it should be"),
	}},
	{Name: "run_check", Description: "Run the failing command with your edits so far, in a scratch copy.", Parameters: map[string]any{}},
}

// use carries out one call of a tool.
func (d *Workspace) use(ctx context.Context, call llm.Call, checks *int) (string, error) {
	var args struct {
		Path, Pattern, Search, Replace string
		FromLine                       int `json:"from_line"`
	}
	if err := json.Unmarshal([]byte(cmp.Or(call.Arguments, "{}")), &args); err != nil {
		return "", fmt.Errorf("the arguments are not as the tool takes them: %w", err)
	}
	switch call.Tool {
	case "read_file":
		text, err := d.Read(args.Path)
		lines := strings.SplitAfter(text, "\n")
		from := min(max(args.FromLine, 1), len(lines))
		return data(fmt.Sprintf("%s, from line %d of %d", args.Path, from, len(lines)),
			clip(strings.Join(lines[from-1:], ""), fileTokens)), err
	case "search":
		return d.search(args.Pattern)
	case "edit_file":
		return "Done.", d.Replace(args.Path, args.Search, args.Replace)
	case "run_check":
		if *checks++; *checks > maxChecks {
			return "", errors.New("the command has been run often enough for one attempt")
		}
		report, err := d.problem.Run(ctx, d.draft)
		if err != nil || report.Passed {
			return "The command passes.", err
		}
		return "The command fails." + data("output", d.compress(report, logTokens)), nil
	}
	return "", fmt.Errorf("there is no tool %q", call.Tool)
}

func (d *Workspace) search(pattern string) (string, error) {
	wanted, err := regexp.Compile("(?m)" + pattern)
	if err != nil {
		return "", err
	}
	var found []string
	files := d.draft.Files()
	for _, file := range files[:min(len(files), maxSearched)] {
		if wanted.MatchString(file) {
			found = append(found, file)
		}
		if len(found) >= maxMatches || !wanted.Match(d.draft.Read(file)) {
			continue
		}
		// It is matched again after redaction, or a secret could be guessed letter by letter.
		text, _ := d.Read(file)
		for i, line := range strings.Split(text, "\n") {
			if text != "" && wanted.MatchString(line) {
				found = append(found, fmt.Sprintf("%s:%d: %.200s", file, i+1, line))
			}
		}
	}
	return cmp.Or(data("matches", strings.Join(found[:min(len(found), maxMatches)], "\n")), "Nothing matches."), nil
}
