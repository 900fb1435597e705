// Package merge joins the two sides of a conflict, where they are independent.
package merge

import (
	"bytes"

	"github.com/darn/darn/internal/base/regexp"
)

var conflict = regexp.MustCompile(`(?ms)^(\x{FEFF})?<{7}(?: [^\n]*)?\r?\n(.*?)` +
	`^(\|{7}[^\n]*\n(.*?))??^={7}\r?\n(.*?)^>{7}(?: [^\n]*)?\r?(?:\n|\z)`)

// A Conflict is one place between git's markers.
type Conflict struct {
	Start, End   int
	Ours, Theirs []byte
	Base         []byte // nil unless the markers show it
}

// Conflicts returns those of a file.
func Conflicts(src []byte) (found []Conflict) {
	if !bytes.Contains(src, []byte("<<<<<<<")) {
		return nil
	}
	for _, m := range conflict.FindAllSubmatchIndex(src, -1) {
		c := Conflict{Start: max(m[0], m[3]), End: m[1], Ours: src[m[4]:m[5]], Theirs: src[m[10]:m[11]]}
		if m[6] >= 0 {
			c.Base = src[m[8]:m[9]:m[9]]
		}
		found = append(found, c)
	}
	return found
}

// Sides returns a file as each side has it. base is nil unless each conflict shows it.
func Sides(src []byte) (base, ours, theirs []byte) {
	done, shown := 0, true
	for _, c := range append(Conflicts(src), Conflict{Start: len(src), Base: []byte{}}) {
		between := src[done:c.Start]
		base = append(append(base, between...), c.Base...)
		ours = append(append(ours, between...), c.Ours...)
		theirs = append(append(theirs, between...), c.Theirs...)
		done, shown = c.End, shown && c.Base != nil
	}
	if !shown {
		base = nil
	}
	return base, ours, theirs
}
