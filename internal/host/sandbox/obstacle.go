package sandbox

import (
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

// An Obstacle is why a sandbox has fallen back to copies.
type Obstacle struct {
	Why  string `json:"why"`
	Cure string `json:"cure"`
}

// obstacleOf reads the error of the last view that could not be mounted.
func obstacleOf(err error) *Obstacle {
	if runtime.GOOS != "linux" {
		return nil
	}
	if errors.Is(err, exec.ErrNotFound) {
		return &Obstacle{"bubblewrap is not installed", "Install it, as with: sudo apt install bubblewrap"}
	}
	said := strings.Join(strings.Fields(err.Error()), " ")
	// AppArmor lets the namespace be made, and then refuses whatever is first done in it.
	if strings.Contains(said, "uid map: Permission denied") || strings.Contains(said, "RTM_NEWADDR") {
		return &Obstacle{
			"AppArmor denies bubblewrap its namespaces, as on Ubuntu since 24.04",
			"darn doctor --apparmor | sudo tee /etc/apparmor.d/darn && sudo apparmor_parser --replace /etc/apparmor.d/darn",
		}
	}
	return &Obstacle{
		fmt.Sprintf("bubblewrap does not work here (%.200s)", said),
		"Allow user namespaces. A container usually forbids them, and is itself a boundary.",
	}
}

// AppArmorProfile returns one that lets a program make user namespaces, and takes nothing away. What the program starts inherits
// it: bubblewrap, unshare and Chromium. A profile of bubblewrap's own would not cover the other two.
func AppArmorProfile(program string) string {
	var path strings.Builder
	for _, b := range []byte(program) {
		if strings.IndexByte(`"\*?[]{}^`, b) >= 0 {
			path.WriteByte('\\')
		}
		path.WriteByte(b)
	}
	return "abi <abi/4.0>,\n\nprofile darn \"" + path.String() + "\" flags=(unconfined) {\n  userns,\n}\n"
}
