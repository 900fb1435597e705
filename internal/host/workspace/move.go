package workspace

import (
	"errors"
	"io/fs"
	"os"
	"strings"
)

// MayHaveMoved reports whether the project could be one that was at a path, with an identity that it no longer has.
// Only a move to another disk changes that: on the same disk, another identity is a copy or a stranger.
func (w *Workspace) MayHaveMoved(path, identity string) bool {
	then, _, _ := strings.Cut(identity, " ")
	now, _, _ := strings.Cut(w.Identity, " ")
	return gone(path) && (then == "" || then != now)
}

// TakeJournal takes over a write that was cut off while the project was at another path.
func (w *Workspace) TakeJournal(path string) error {
	former := (&Workspace{Root: path, Home: w.Home}).state(".journal")
	if !gone(path) || gone(former) || !gone(w.state(".journal")) {
		return nil
	}
	return os.Rename(former, w.state(".journal"))
}

func gone(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}
