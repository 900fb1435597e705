package patch

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Change is a file's whole content before and after. Old is nil for a file
// that is created, and New is nil for one that is deleted.
type Change struct {
	File string `json:"file"`
	Old  []byte `json:"old"`
	New  []byte `json:"new"`
}

// Follow returns where an offset of the old content is in the new. Within what was replaced, it is where the new text begins.
func (c Change) Follow(offset int) int {
	shift := 0
	for _, e := range udiff.Strings(string(c.Old), string(c.New)) {
		if offset < e.End {
			return min(offset, e.Start) + shift
		}
		shift += len(e.New) - (e.End - e.Start)
	}
	return offset + shift
}

// Diff writes the changes as a unified diff that git applies.
func Diff(changes []Change) string {
	var out strings.Builder
	for _, c := range changes {
		before, after := string(c.Old), string(c.New)
		// The edits come from these very texts, so they cannot be inconsistent.
		text, _ := udiff.ToUnified(label("a/", c.File, c.Old), label("b/", c.File, c.New),
			before, udiff.Lines(before, after), udiff.DefaultContextLines)
		out.WriteString(text)
	}
	return out.String()
}

// label names a file in a diff's header, quoted or ended as git does it.
func label(prefix, file string, content []byte) string {
	switch {
	case content == nil:
		return "/dev/null"
	case strings.ContainsAny(file, "\"\\\t\n"):
		return strconv.Quote(prefix + file)
	case strings.Contains(file, " "):
		return prefix + file + "\t"
	}
	return prefix + file
}

// A Replacement is an edit told without offsets: Search stands exactly once in
// the file, after the replacements before it have been made.
type Replacement struct {
	File, Search, Replace string
}

// Replacements tells the change as whole lines to search for and replace.
func (c Change) Replacements() []Replacement {
	var list []Replacement
	text, shift := c.Old, 0
	for _, e := range udiff.Lines(string(c.Old), string(c.New)) {
		start, end := e.Start+shift, e.End+shift
		from, to := widen(text, start, end)
		search := string(text[from:to])
		replace := string(text[from:start]) + e.New + string(text[end:to])
		if s, r := strings.TrimSpace(search), strings.TrimSpace(replace); once(text, []byte(s)) &&
			strings.Replace(search, s, r, 1) == replace {
			search, replace = s, r
		}
		list = append(list, Replacement{File: c.File, Search: search, Replace: replace})
		text = bytes.Join([][]byte{text[:start], []byte(e.New), text[end:]}, nil)
		shift += len(e.New) - (e.End - e.Start)
	}
	return list
}

// widen grows a range by whole lines until it stands only once in text.
func widen(text []byte, from, to int) (int, int) {
	for !once(text, text[from:to]) && to-from < len(text) {
		if next := bytes.IndexByte(text[to:], '\n'); next >= 0 {
			to += next + 1
		} else {
			to = len(text)
		}
		if from > 0 && !once(text, text[from:to]) {
			from = bytes.LastIndexByte(text[:from-1], '\n') + 1
		}
	}
	return from, to
}

func once(text, part []byte) bool {
	return len(part) > 0 && bytes.Index(text, part) == bytes.LastIndex(text, part)
}
