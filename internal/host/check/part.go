package check

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// Part implements Check. It leaves out the linters that have nothing to do with the failure, and the other tests.
func (c Command) Part(project *source.Project, d diag.Diagnostic) Check {
	steps := shell.Steps(c.Line)
	c.leftOut = nil
	for i, step := range steps {
		calls := script.Calls(project, c.Dir, step)
		if c.onlyLints(calls) && (d.Test != "" || d.AtRunTime || d.Tool != "" && !c.mayReport(calls, d)) {
			c.leftOut = append(c.leftOut, i)
		}
	}
	if len(c.leftOut) == len(steps) {
		c.leftOut = nil
	}
	if d.Test == "" {
		return c
	}
	t := c.Packs.TestOf(lang.Site{Project: project, Command: c.Line, Dir: c.Dir}, d)
	part, ok := c.throughScripts(t)
	if !ok {
		part = c.reword(t.Alone)
	}
	part.alone = part.Line != c.Line
	return part
}

// From implements Check.
func (c Command) From(project *source.Project, step int) Check {
	c.leftOut = nil
	for i, text := range shell.Steps(c.Line) {
		if i < step && c.onlyLints(script.Calls(project, c.Dir, text)) {
			c.leftOut = append(c.leftOut, i)
		}
	}
	return c
}

// passesOn holds the programs that do nothing but start a script, or look at what another program has printed.
var passesOn = []string{"npm", "pnpm", "yarn", "test", "["}

// installs holds the words with which those do more.
var installs = []string{"install", "i", "ci", "add", "exec", "dlx"}

func isWrapper(call script.Call) bool {
	return slices.Contains(passesOn, call.Args[0]) && len(call.Args) > 1 &&
		!slices.ContainsFunc(call.Args, func(arg string) bool { return slices.Contains(installs, arg) })
}

func (c Command) onlyLints(calls []script.Call) bool {
	return slices.ContainsFunc(calls, c.Packs.Lints) &&
		!slices.ContainsFunc(calls, func(call script.Call) bool { return !c.Packs.Lints(call) && !isWrapper(call) })
}

// mayReport reports whether one of some linters may be what printed an error. Any but a formatter may print a compiler's.
func (c Command) mayReport(calls []script.Call, d diag.Diagnostic) bool {
	return slices.ContainsFunc(calls, func(call script.Call) bool {
		named := slices.ContainsFunc(call.Args, func(arg string) bool { return strings.HasSuffix(d.Tool, path.Base(arg)) })
		formats := slices.ContainsFunc(c.Packs, func(pack *lang.Pack) bool {
			return slices.ContainsFunc(pack.Tools.Fixers,
				func(fixer lang.Fixer) bool { _, ok := fixer.Of(call); return ok && fixer.Layout })
		})
		return named || c.Packs.Lints(call) && (d.Kind == diag.Syntax || !formats && d.Type != "Unformatted")
	})
}

// throughScripts returns the call of the runner for one test, if the command has one runner and else only lints.
func (c Command) throughScripts(t lang.TestRun) (Command, bool) {
	calls := slices.DeleteFunc(t.Calls(), func(call script.Call) bool {
		return c.Packs.RunnerOf(call.Args) == nil && (c.Packs.Lints(call) || isWrapper(call))
	})
	own, _ := shell.Calls(c.Line) // what does not parse has no calls above either
	if len(calls) != 1 || slices.ContainsFunc(own, func(call shell.Call) bool { return c.Packs.RunnerOf(call.Args) != nil }) {
		return c, false
	}
	for _, t.Pack = range c.Packs {
		if t.RunsAlone() {
			c.Line, c.Dir, c.leftOut = t.Line(true), ".", nil
			return c, true
		}
	}
	return c, false
}
