package source

import (
	"bytes"
	"io/fs"
	"time"
)

// ModeFor returns the mode of a new file: a script may be run.
func ModeFor(content []byte) fs.FileMode {
	if bytes.HasPrefix(content, []byte("#!")) {
		return 0o755
	}
	return 0o644
}

// Later returns the time for a file that is written now and had that time
// before. It lies in a later whole second, since some caches see no finer.
func Later(had time.Time) time.Time {
	next, now := had.Truncate(time.Second).Add(time.Second), time.Now()
	if next.After(now) {
		return next
	}
	return now
}
