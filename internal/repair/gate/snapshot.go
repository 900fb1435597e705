package gate

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
)

var (
	testData = regexp.MustCompile(`(^|/)(tests?|__tests__|__snapshots__|snapshots?|testdata|fixtures?|__fixtures__|golden|` +
		`expected)/|\.(snap|golden|expected|approved\.\w+)$`)
	prose = regexp.MustCompile(`(?i)(^|/)(README|requirements|CMakeLists|Makefile|\.git)[^/]*$`)
)

func isTestData(file string) bool { return testData.MatchString(file) && !prose.MatchString(file) }

// snapshotChanged refuses a change to the data that tests compare with. A file of snapshots may gain some.
func snapshotChanged(in *inspection) (reasons []Reason) {
	for _, f := range in.files {
		isData := isTestData(f.File) && (f.pack == nil || strings.Contains(f.File, "testdata/"))
		grows := strings.HasSuffix(f.File, ".snap") &&
			!slices.ContainsFunc(f.hunks, func(h patch.Edit) bool { return h.End > h.Start || !strings.Contains(h.Text, "exports[") })
		if isData && f.Old != nil && !grows {
			reasons = append(reasons, f.refuse(firstDifference(f.Change), codeSnapshotChanged,
				"The patch changes data that the tests rely on.")...)
		}
	}
	return reasons
}
