package patch

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// A Hunk is an edit of neighbouring lines, without its place in the file and without its spacing.
type Hunk struct {
	file     string
	old, new []string       // the lines that are not blank
	gains    map[string]int // how many more of each token there are afterwards, or fewer; never 0
}

var token = regexp.MustCompile(`[\pL\pN_]+|\S`)

// Hunks returns those of some changes.
func Hunks(changes []Change) (hunks []Hunk) {
	for _, c := range changes {
		for _, e := range c.Edits() {
			h := Hunk{file: c.File, gains: map[string]int{}}
			h.old, h.new = h.count(string(c.Old[e.Start:e.End]), -1), h.count(e.Text, 1)
			hunks = append(hunks, h)
		}
	}
	return hunks
}

// count adds a text's tokens to the gains, and returns its lines.
func (h Hunk) count(text string, gain int) (lines []string) {
	for line := range strings.Lines(text) {
		tokens := token.FindAllString(line, -1)
		for _, t := range tokens {
			if h.gains[t] += gain; h.gains[t] == 0 {
				delete(h.gains, t)
			}
		}
		if len(tokens) > 0 {
			lines = append(lines, strings.Join(tokens, " "))
		}
	}
	return lines
}

// Within reports whether a hunk is another, or a part of it: some of its lines, or some of its edits of one line.
func (h Hunk) Within(whole Hunk) bool {
	if h.file != whole.file {
		return false
	}
	sharedOld, sharedNew := shared(h.old, whole.old), shared(h.new, whole.new)
	if sharedOld > 0 && sharedOld == len(h.old) && sharedNew > 0 && sharedNew == len(h.new) {
		return true
	}
	for t, gain := range h.gains {
		if whole.gains[t]/gain < 1 {
			return false
		}
	}
	return len(h.gains) > 0 && sharedOld+sharedNew > 0
}

// shared counts the lines that others have too.
func shared(lines, others []string) int {
	return len(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !slices.Contains(others, line) }))
}

// Reverse returns the changes with their two sides swapped.
func Reverse(changes []Change) (back []Change) {
	for _, c := range changes {
		back = append(back, Change{File: c.File, Old: c.New, New: c.Old})
	}
	return back
}
