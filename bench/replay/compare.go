package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/darn/darn/internal/base/patch"
)

var (
	word       = regexp.MustCompile(`\w+`)
	token      = regexp.MustCompile(`\w+|[^\s;]`)
	importLine = regexp.MustCompile(`^\s*(import\b|from \S+ import|(pub )?use |#\s*include|(\w+ )?"[\w./-]+"\s*$)`)
)

// tokens returns a text with one token on each line.
func tokens(text string) string { return strings.Join(token.FindAllString(text, -1), "\n") + "\n" }

// differs returns a line at which darn wrote what the real commit did not, or "".
// Each run of tokens that darn changed must stand, with the token on each side
// of it, in the lines that the commit changed. Imports may be grouped in any way.
func differs(before, after, committed []byte) string {
	var theirs strings.Builder
	for _, h := range (patch.Change{Old: before, New: committed}).Edits() {
		theirs.WriteString("\n" + tokens(h.Text))
	}
	for _, h := range (patch.Change{Old: before, New: after}).Edits() {
		var code []string
		for line := range strings.Lines(h.Text) {
			if !importLine.MatchString(line) {
				code = append(code, line)
			} else if !strings.Contains(string(before), line) && slices.ContainsFunc(word.FindAllString(line, -1),
				func(w string) bool { return !strings.Contains(string(committed), w) }) {
				return strings.TrimSpace(line)
			}
		}
		old, now := tokens(string(before[h.Start:h.End])), tokens(strings.Join(code, ""))
		for _, e := range udiff.Lines(now, old) {
			start := strings.LastIndexByte(now[:max(e.Start-1, 0)], '\n') + 1
			place := now[start : e.End+strings.IndexByte(now[e.End:], '\n')+1]
			if len(code) > 0 && !strings.Contains(theirs.String(), "\n"+place) {
				return strings.ReplaceAll(place, "\n", " ") + "in " + strings.TrimSpace(code[0])
			}
		}
	}
	return ""
}
