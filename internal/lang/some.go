package lang

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
)

// Some returns a shell line that runs little but some tests, and goes on after a failure. It is the whole command
// where no runner can choose them.
func (t TestRun) Some(files, names []string) string {
	call, runner := t.Call()
	calls := slices.DeleteFunc(t.Calls(), func(c script.Call) bool { return Packs{t.Pack}.RunnerOf(c.Args) == nil })
	if len(calls) != 1 || strings.Contains(call.Feed, "|") || t.builds() {
		return "(cd " + shell.Join(t.Dir) + " && " + t.Command + "\n)"
	}
	if runner.GoOn != nil {
		if more := runner.GoOn(call.Args); more != nil {
			call.Words = Appended(call, more...)
		}
	}
	if runner.Some != nil && len(names) > 0 {
		if words := runner.Some(call, files, names); words != nil {
			call.Words = words
		}
	}
	return lineOf(call, strings.Join(call.Words, " "))
}
