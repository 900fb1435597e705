package check

import (
	"io"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/host/sandbox"
)

// stamp matches what a CI service puts before each line of a log: the time, and in "gh run view" the job and the step.
var stamp = regexp.MustCompile(`^\x{FEFF}?(([^\t]*\t){2}\x{FEFF}?)?\d{4}-\d\d-\d\dT[\d:.]+Z (\d\d[OE][ +])?(##\[error\])?|^\x{FEFF}`)

// ReadLog makes a report of what the command has printed elsewhere. That is hearsay, and never a verdict.
func (c Command) ReadLog(project *source.Project, log io.Reader) (*diag.Report, error) {
	out := &capture{}
	if _, err := io.Copy(out, log); err != nil {
		return nil, err
	}
	lines := out.lines()
	for i, line := range lines {
		if m := stamp.FindStringIndex(line[:min(len(line), 200)]); m != nil {
			lines[i] = line[m[1]:]
		}
	}
	return c.Read(project, lines, func(string) [][]byte { return nil }, sandbox.Outcome{Exit: 1}), nil
}
