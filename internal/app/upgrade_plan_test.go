package app

import (
	"strings"
	"testing"

	"github.com/darn/darn/internal/lang"
)

func TestAnUpgradeStopsAtTheLastReleaseOfEachMajorVersion(t *testing.T) {
	releases := strings.Fields("0.1.0 0.2.0 0.2.1 0.3.0 0.4.0 0.5.0 0.6.0 0.7.0 1.0.0 1.4.0 2.0.0rc1 2.0.0 2.3.0 3.0.0 3.1.0")
	for way, want := range map[string]string{
		"1.0.0 3.1.0": "1.4.0 2.3.0 3.1.0", "1.4.0 2.0.0": "2.0.0", "3.0.0 3.1.0": "3.1.0", "0.2.0 0.3.0": "0.2.1 0.3.0",
		"0.1.0 3.0.0": "0.2.1 0.3.0 0.5.0 0.7.0 2.3.0 3.0.0",
	} {
		from, to, _ := strings.Cut(way, " ")
		if got := strings.Join(stepsTo(lang.Packages{ZeroBreaks: true}, releases, from, to), " "); got != want {
			t.Errorf("%s: got %s, want %s", way, got, want)
		}
	}
}
