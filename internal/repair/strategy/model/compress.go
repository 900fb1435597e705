package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/repair/llm"
)

// maxWidth is how many characters of a log's line are kept.
const maxWidth = 400

// clip returns the lines at the start of a text that fit in some tokens.
func clip(text string, tokens int) string {
	end := 0
	for line := range strings.Lines(text) {
		if tokens -= llm.Tokens(line); tokens < 0 {
			return text[:end] + "[cut short]\n"
		}
		end += len(line)
	}
	return text
}

// compress is redacted first, so that no cut leaves half a secret.
func (d *Workspace) compress(r *diag.Report, tokens int) string {
	if r == nil {
		return ""
	}
	return compress(d.redactor.Text(r.Output), r.Diagnostics, tokens)
}

var informative = regexp.MustCompile(`(?i)expected|actual|received|\bwant\b|\bgot\b|\b(left|right):|^E\s|^\s*[-+] \S|error|panic|fail`)

// compress cuts a log down to some tokens. It keeps the first cause with what
// follows it, then the project's frames, then what was expected and what came, then the end.
func compress(log string, errors []diag.Diagnostic, tokens int) string {
	lines := strings.Split(strings.TrimRight(log, "\n"), "\n")
	cause, frames := -1, []string{}
	if len(errors) > 0 {
		cause = slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, errors[0].Message) })
		for _, frame := range append([]diag.Frame{{Place: errors[0].Place}}, errors[0].Stack...) {
			frames = append(frames, frame.File[strings.LastIndexByte(frame.File, '/')+1:])
		}
	}
	worth, order, seen := make([]int, len(lines)), make([]int, len(lines)), map[string]int{}
	for i, line := range lines {
		if runes := []rune(line); len(runes) > maxWidth {
			lines[i] = string(runes[:maxWidth]) + "…"
		}
		order[i], seen[diag.Valueless(line)] = i, seen[diag.Valueless(line)]+1
		switch {
		case i == cause:
			worth[i] = 6
		case seen[diag.Valueless(line)] > 3 && strings.TrimSpace(line) != "":
			worth[i] = -1
		case cause >= 0 && cause-6 <= i && i <= cause+12:
			worth[i] = 5
		case slices.ContainsFunc(frames, func(file string) bool { return file != "" && strings.Contains(line, file) }):
			worth[i] = 4
		case informative.MatchString(line):
			worth[i] = 3
		case i >= len(lines)-15:
			worth[i] = 2
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	// Each line is charged for the note of a gap that may follow it.
	const gap = 16
	kept := map[int]bool{}
	for _, i := range order {
		cost := llm.Tokens(lines[i]+"\n") + gap
		if kept[i-1] || kept[i+1] {
			cost -= gap
		}
		if worth[i] >= 0 && cost <= tokens-gap {
			kept[i], tokens = true, tokens-cost
		}
	}
	var out strings.Builder
	for i, left := 0, 0; i <= len(lines); i++ {
		if !kept[i] && i < len(lines) {
			left++
			continue
		}
		if left > 0 {
			fmt.Fprintf(&out, "[%d lines]\n", left)
		}
		if left = 0; i < len(lines) {
			out.WriteString(lines[i] + "\n")
		}
	}
	return out.String()
}
