package typescript

import (
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

// called returns the pattern of a call of a package's program.
func called(pattern string) *regexp.Regexp {
	return lang.Called(pattern, `npx|bunx|pnpm|yarn|npm exec|cross-env|c8|nyc|node`)
}

var isFile = regexp.MustCompile(`\.[cm]?[jt]sx?( \])?$`).MatchString

// record notes the result on a line. A file that fails as a whole has an outcome and no id.
func record(t *lang.Transcript, i int, id string, outcome diag.Outcome) {
	if isFile(id) {
		id = ""
	}
	t.TestAt(i, lang.Result{Test: id, Outcome: outcome})
}

// byName chooses a test by its file and the last of its titles, for a runner that has -t.
func byName(call script.Call, t lang.TestRun) []string {
	test := t.Failure.Test
	name := test[strings.LastIndex(test, " > ")+1:]
	more := []string{"-t", regexp.QuoteMeta(strings.TrimPrefix(name, "> ")) + "$"}
	return lang.Appended(call, append(more, t.FilesFrom(call.Dir)...)...)
}

// inFiles chooses tests by their files, since loading one takes longer than to run it.
func inFiles(call script.Call, files, _ []string) []string {
	var paths []string
	for _, file := range files {
		way, _ := filepath.Rel(call.Dir, file) // both are relative
		paths = append(paths, way)
	}
	return lang.Appended(call, paths...)
}

// titled returns the pattern of some titles, each up to what is filled in when it runs.
func titled(names []string) string {
	starts := make([]string, len(names))
	for i, name := range names {
		starts[i] = name[:strings.IndexAny(name+"$", `$%\`)]
	}
	return lang.AnyOf(starts)
}
