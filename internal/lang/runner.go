package lang

import (
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/shell"
)

// A TestRunner is all that darn knows of one program that runs tests. Each has a file of its own in its pack.
// Only Call must be set.
type TestRunner struct {
	// Programs names those that may run without --allow.
	Programs []string
	// Call matches its call, with the words joined by blanks. Silent matches one after which it reports no test.
	Call, Silent *regexp.Regexp
	// NoTests matches the output of a run that rightly reports none.
	NoTests *regexp.Regexp
	// Output says how it reports. It is read before that of the pack.
	Output Output

	// Alone returns the words of a call that builds, loads and runs little but the test at hand, or nil. Such a call must run
	// the test whatever it has built before, and never answer from a cache.
	Alone func(call script.Call, t TestRun) []string
	// Some returns the words of a call that runs little but the tests with these names in these files, or nil.
	Some func(call script.Call, files, names []string) []string
	// Untyped is true if it runs code without checking types or lints.
	Untyped bool
	// GoOn returns what to add to a call so that it does not stop at a failure, or nil.
	GoOn func(call []string) []string
	// Rigging holds the arguments for a trace or a fast trial. With them one test may take as long as hundreds of tries do,
	// and no time goes to a report that nobody reads.
	Rigging []string
	// Snapshots holds the fixers that write the expected output of tests anew.
	Snapshots []Fixer

	// Settings matches the names of its files of settings.
	Settings *regexp.Regexp
	// Sniff matches code that finds out whether it runs under this runner.
	Sniff *regexp.Regexp
}

// GoingOn returns the words of a call that does not stop at a failure. They are the call's own if the runner has no flag for that.
func (r *TestRunner) GoingOn(call script.Call) []string {
	if r.GoOn != nil {
		if more := r.GoOn(call.Args); more != nil {
			return Appended(call, more...)
		}
	}
	return call.Words
}

// Called returns a TestRunner.Call for a program and its first arguments, by any path and behind any launcher.
func Called(pattern string, launchers ...string) *regexp.Regexp {
	before := append([]string{`env|exec|time|timeout|nice|-\S*|[\d.]+[smh]?|\S+=\S*`}, launchers...)
	return regexp.MustCompile(`^((` + strings.Join(before, "|") + `) )*(\S*/)?(` + pattern + `)( |$)`)
}

// Appended returns the words of a call with more arguments at the end.
func Appended(call script.Call, more ...string) []string {
	return append(slices.Clone(call.Words), shell.Join(more...))
}

// AnyOf returns a pattern that matches each of some texts.
func AnyOf(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = regexp.QuoteMeta(text)
	}
	return "(" + strings.Join(quoted, "|") + ")"
}

// RunnerOf returns the runner that a call starts, or nil.
func (packs Packs) RunnerOf(call []string) *TestRunner {
	line := strings.Join(call, " ")
	for _, runner := range packs.Runners() {
		if runner.Call.MatchString(line) {
			return runner
		}
	}
	return nil
}

// Runners returns those of all the packs.
func (packs Packs) Runners() (all []*TestRunner) {
	for _, pack := range packs {
		all = append(all, pack.Runners...)
	}
	return all
}

// Outputs returns how the packs' runners and other tools report, in the order in which they are read.
func (packs Packs) Outputs() (all []Output) {
	for _, pack := range packs {
		for _, runner := range pack.Runners {
			all = append(all, runner.Output)
		}
		all = append(all, pack.Output)
	}
	return all
}

// Settings returns what weakens the settings in the language's files, and in those of each runner.
func (p *Pack) Settings() []Settings {
	all := []Settings{p.Cheats.Settings}
	for _, runner := range p.Runners {
		own := p.Cheats.Settings
		own.Files = runner.Settings
		all = append(all, own)
	}
	return all
}

// Programs returns the names of the language's programs that may run without --allow.
func (p *Pack) Programs() []string {
	names := slices.Clone(p.Ecosystem.Programs)
	for _, runner := range p.Runners {
		names = append(names, runner.Programs...)
	}
	return names
}

// Sniffs returns the patterns of code that acts otherwise under test.
func (p *Pack) Sniffs() []*regexp.Regexp {
	patterns := []*regexp.Regexp{p.Cheats.Sniff}
	for _, runner := range p.Runners {
		patterns = append(patterns, runner.Sniff)
	}
	return slices.DeleteFunc(patterns, func(pattern *regexp.Regexp) bool { return pattern == nil })
}
