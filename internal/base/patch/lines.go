package patch

import (
	"bytes"

	"github.com/aymanbagabas/go-udiff"
)

// A LineEdit replaces the lines First to Last of a file, which count from 1.
type LineEdit struct {
	File        string
	First, Last int
	Text        string
}

// LineEdits tells a change of a file that has lines before and after. An edit that only adds or only removes takes in a
// neighbouring line, so each replaces some lines with some.
func (c Change) LineEdits() (edits []LineEdit) {
	type span struct{ from, to, newFrom, newTo int }
	var spans []span
	shift := 0
	for _, e := range udiff.Lines(string(c.Old), string(c.New)) {
		s := span{e.Start, e.End, e.Start + shift, e.Start + shift + len(e.New)}
		shift += len(e.New) - (e.End - e.Start)
		if oneSided := s.from == s.to || e.New == ""; oneSided && s.from > 0 {
			back := s.from - bytes.LastIndexByte(c.Old[:s.from-1], '\n') - 1
			s.from, s.newFrom = s.from-back, s.newFrom-back
		} else if oneSided {
			next := bytes.SplitAfterN(c.Old[s.to:], []byte("\n"), 2)[0]
			s.to, s.newTo = s.to+len(next), s.newTo+len(next)
		}
		if n := len(spans) - 1; n >= 0 && s.from <= spans[n].to {
			spans[n].to, spans[n].newTo = s.to, s.newTo
		} else {
			spans = append(spans, s)
		}
	}
	lineAt := func(offset int) int { return bytes.Count(c.Old[:offset], []byte("\n")) + 1 }
	for _, s := range spans {
		edits = append(edits, LineEdit{c.File, lineAt(s.from), lineAt(max(s.to-1, 0)), string(c.New[s.newFrom:s.newTo])})
	}
	return edits
}
