package check

import (
	"slices"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// faults holds what any program may say of the machine. Cause and cure may
// name the pattern's groups.
var faults = []struct {
	pattern     *regexp.Regexp
	cause, cure string
}{
	{
		regexp.MustCompile(`(?i)No space left on device|ENOSPC|Disk quota exceeded`),
		"The disk is full.", "free some space (df -h shows where)",
	},
	{
		regexp.MustCompile(`(?i)connection ?refused|ECONNREFUSED`),
		"A connection was refused.", "start the service that the command connects to",
	},
	{
		regexp.MustCompile(`(?i)Address already in use|EADDRINUSE`),
		"A port is in use.", "stop the program that holds it (ss -ltnp shows which)",
	},
	{
		regexp.MustCompile(`(?i)Network is unreachable|\bENOTFOUND|EAI_AGAIN|failure in name resolution|` +
			`Could not resolve host|no such host`),
		"The network cannot be reached.", "connect to the network, and run without --offline",
	},
	{
		regexp.MustCompile(`(?i)Read-only file system|EROFS`),
		"The command writes outside the scratch view.", "name that path with --writable",
	},
	{
		regexp.MustCompile(`(?m)([\w.+-]+): (?:command )?not found$|^make.*: ([\w.+-]+): No such file or directory$`),
		"The program $1$2 is not installed.", "install $1$2 or the project's dependencies, or put it on PATH",
	},
}

// environment returns the fault outside the code that a failed run shows. Such
// words count only in an error itself, unless no error was understood: a test
// that passes may well print them.
func (c Command) environment(project *source.Project, r *diag.Report) *diag.Environment {
	texts := []string{r.Output}
	if slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Kind != diag.Unknown }) {
		texts = nil
	}
	for _, d := range r.Diagnostics {
		if d.AtRunTime {
			texts = append(texts, d.Type+": "+d.Message)
		}
		for _, pack := range c.Packs {
			if d.Kind != diag.Module || pack != c.Packs.For(d.File) && (d.File != "" || d.Tool != pack.Name) {
				continue
			}
			if fault := pack.Output.Install(lang.Site{Project: project, Command: c.Line, Dir: c.Dir}, d); fault != nil {
				return fault
			}
		}
	}
	for _, fault := range faults {
		for _, text := range texts {
			if m := fault.pattern.FindStringSubmatchIndex(text); m != nil {
				expand := func(template string) string { return string(fault.pattern.ExpandString(nil, template, text, m)) }
				return &diag.Environment{Cause: expand(fault.cause), Cure: expand(fault.cure)}
			}
		}
	}
	return nil
}
