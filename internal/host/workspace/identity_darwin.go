package workspace

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// identity is a folder's device, inode and time of birth.
func identity(dir string) string {
	var s unix.Stat_t
	if unix.Stat(dir, &s) != nil {
		return ""
	}
	return fmt.Sprintf("%d %d %d.%d", s.Dev, s.Ino, s.Btim.Sec, s.Btim.Nsec)
}
