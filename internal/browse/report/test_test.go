package report

import (
	"testing"

	"github.com/darn/darn/internal/base/regexp"
)

func TestATestKnowsItsRequestInAnotherRun(t *testing.T) {
	for _, c := range []struct {
		seen, later string
		same        bool
	}{
		{"/owner/11;jsessionid=BB3366CB2E", "/owner/12;jsessionid=07AF", true},
		{"/owner/11;jsessionid=BB3366CB2E", "/owner/12", true},
		{"/owner/11;jsessionid=BB3366CB2E", "/owners/12", false},
		{"/notes/6f9619ff-8b86-d011-b42d-00c04fc964ff/edit", "/notes/0e984725-c51c-4bf4-9960-e1c80e27aba0/edit", true},
		{"/notes/7", "/notes/7/edit", false},
	} {
		if regexp.MustCompile(pathPattern(c.seen)).MatchString(c.later) != c.same {
			t.Errorf("%s against %s", pathPattern(c.seen), c.later)
		}
	}
}
