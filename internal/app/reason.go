package app

import "fmt"

// Text returns what happened and, on a line of its own, the cure.
func (r Reason) Text() string {
	if r.Cure == "" {
		return r.Message
	}
	return r.Message + "\n" + r.Cure
}

// String returns a reason as a compiler would print it, with the cure indented below.
func (r Reason) String() string {
	text := fmt.Sprintf("%s [%s]", r.Message, r.Code)
	switch {
	case r.File != "" && r.Line > 0:
		text = fmt.Sprintf("%s:%d: %s", r.File, r.Line, text)
	case r.File != "":
		text = r.File + ": " + text
	}
	if r.Cure != "" {
		text += "\n    " + r.Cure
	}
	return text
}
