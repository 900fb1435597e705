package python

import (
	"cmp"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/lang"
)

var (
	toxCommand = regexp.MustCompile(`^([\w.-]+): commands\w*\[\d+\](?: (/.*?))?> (.*)`)
	noxHome    = regexp.MustCompile(`^nox > (?:Creating virtual environment .* in|Re-?using existing virtual environment at) (\S+?)\.?$`)
	noxCommand = regexp.MustCompile(`^nox > ([a-z./].*)`)
)

// readSessions notes what tox and nox say that they run. Their settings are code, or as good as, so only the output tells.
func readSessions(t *lang.Transcript) {
	t.Each(toxCommand, func(_ int, m []string) {
		t.Calls = append(t.Calls, lang.Announced{Dir: cmp.Or(m[2], "."), Bin: ".tox/" + m[1] + "/bin", Line: m[3]})
	})
	bin := ""
	t.Each(noxLine, func(_ int, m []string) {
		if home := noxHome.FindStringSubmatch(m[0]); home != nil {
			bin = home[1] + "/bin"
		} else if call := noxCommand.FindStringSubmatch(m[0]); call != nil {
			t.Calls = append(t.Calls, lang.Announced{Dir: ".", Bin: bin, Line: call[1]})
		}
	})
}

var noxLine = regexp.MustCompile(`^nox > .*`)
