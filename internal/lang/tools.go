package lang

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/base/source"
)

// Tools is the tools with which a language's projects keep their own files in
// order. A function may be nil.
type Tools struct {
	// Linters matches the calls that only read the code, with their words joined by blanks.
	Linters *regexp.Regexp
	// Tests returns the line that runs the tests in a site's folder, where that takes no manifest.
	Tests  func(ctx context.Context, s Site) string
	Fixers []Fixer
	Locks  []Lock
	// Format returns a file in the project's style, or nil if it has no formatter.
	// chosen is false for one that only comes with the language.
	Format func(ctx context.Context, s Site, file string) (formatted []byte, chosen bool)
	// Generators returns those that the language has its own way to declare.
	Generators func(project *source.Project) []Task
	// Interpreters gives the start of the line that runs a script, by its extension.
	Interpreters map[string]string
	// Stale reports installed packages that differ from the lock file.
	// file is where the command failed, or "" if that is unknown and it matches Runs.
	Stale func(ctx context.Context, s Site, file string) *diag.Environment
	Runs  *regexp.Regexp
	// Survey returns what checks the types of a file's whole package, tests and
	// all. Dependents does so for the other packages that build on it.
	Survey, Dependents func(project *source.Project, file string) []Task
}

// Lints reports whether a call is of a formatter, a linter or a type checker, which leaves nothing that a later step needs.
func (packs Packs) Lints(call script.Call) bool {
	line := strings.Join(call.Args, " ")
	return slices.ContainsFunc(packs, func(pack *Pack) bool { return pack.Tools.Linters != nil && pack.Tools.Linters.MatchString(line) })
}

// Builds returns what builds the dependents of the changed files, and if asked their own packages.
func (packs Packs) Builds(project *source.Project, changes []patch.Change, own bool) (tasks []Task) {
	asked := map[string]bool{}
	for _, c := range changes {
		pack := packs.For(c.File)
		if pack == nil || asked[pack.Name+path.Dir(c.File)] {
			continue
		}
		asked[pack.Name+path.Dir(c.File)] = true
		if own && pack.Tools.Survey != nil {
			tasks = append(tasks, pack.Tools.Survey(project, c.File)...)
		}
		if pack.Tools.Dependents != nil && !pack.IsTest(c.File) {
			tasks = append(tasks, pack.Tools.Dependents(project, c.File)...)
		}
	}
	slices.SortFunc(tasks, func(a, b Task) int { return strings.Compare(a.Dir+" "+a.Line, b.Dir+" "+b.Line) })
	return slices.Compact(tasks)
}

// A Fixer turns the call of a tool that checks into one that writes.
type Fixer struct {
	// Call is the program's name and the words that must follow it, as in "ruff format".
	Call string
	Drop *regexp.Regexp // arguments, if any, that keep it from writing
	Add  string         // what follows Call instead
	Last string         // what follows all the arguments
	Env  string         // variables that it needs
	// Layout is true if it changes nothing that a program means.
	Layout bool
}

// Checks makes the Fixer of a linter, and Formats that of a formatter.
func Checks(call, drop, add string) Fixer {
	return Fixer{Call: call, Drop: regexp.MustCompile(`^(` + drop + `)$`), Add: add}
}

// Formats is Checks for a formatter.
func Formats(call, drop, add string) Fixer {
	t := Checks(call, drop, add)
	t.Layout = true
	return t
}

// launcher matches what may stand before a tool's name.
var launcher = regexp.MustCompile(`^(npx|pnpm|yarn|bunx?|uvx?|poetry|pdm|hatch|pipenv|python[\d.]*|xargs|env|exec|time|find|go|cross-env)$`)

// verbs holds those of the tools that write with another than they check with.
var verbs = strings.NewReplacer("biome ci ", "biome check ", "spotless:check", "spotless:apply", "spotlessCheck",
	"spotlessApply", "  ", " ")

// Of returns the task that writes what a call checks, if that is a call of this tool.
func (t Fixer) Of(call script.Call) (Task, bool) {
	name := strings.Fields(t.Call)
	at := slices.IndexFunc(call.Args, func(arg string) bool {
		return strings.TrimRight(strings.Split(path.Base(arg), "@")[0], "-.0123456789") == name[0]
	})
	if at < 0 || at > 0 && !launcher.MatchString(path.Base(call.Args[0])) {
		return Task{}, false
	}
	for _, word := range name[1:] {
		next := slices.Index(call.Args[at:], word)
		if next < 0 {
			return Task{}, false
		}
		at += next
	}
	words := append(slices.Clone(call.Words[:at+1]), t.Add)
	for i := at + 1; i < len(call.Args); i++ {
		if t.Drop == nil || !t.Drop.MatchString(call.Args[i]) {
			words = append(words, call.Words[i])
		}
	}
	line := verbs.Replace(strings.Join(append(words, t.Last), " "))
	return Task{Dir: call.Dir, Line: call.Feed + strings.TrimSpace(t.Env+" "+line)}, true
}

// A Lock is a file that must agree with a manifest.
type Lock struct {
	File   string
	Behind *regexp.Regexp // what the tool says when it does not
	Update []string       // shell lines, the gentlest first
	// Declared returns what a manifest asks for, where Update may write that too.
	Manifest string
	Declared func(manifest []byte) []string
}

// A LockedPackage is an entry of a lock file in TOML, as Cargo, uv and Poetry write them.
type LockedPackage struct {
	Name, Version string
	Source        any // nil for one of the project's own
}

// Locked reads such a file. One that does not parse locks nothing.
func Locked(src []byte) []LockedPackage {
	var lock struct{ Package []LockedPackage }
	_ = toml.Unmarshal(src, &lock)
	return lock.Package
}

// Filtered passes a file through a formatter, in the file's own folder. It returns nil if that fails.
func (s Site) Filtered(ctx context.Context, file string, argv ...string) []byte {
	answer, err := s.Ask(ctx, ToolCall{Argv: argv, Dir: path.Dir(file), Stdin: s.Project.Read(file)})
	if err != nil || answer.Exit != 0 || len(answer.Stdout) == 0 {
		return nil
	}
	return answer.Stdout
}

// Near returns the content of the nearest file at or above another's folder that has one of the names.
func Near(project *source.Project, file string, names ...string) string {
	for _, name := range names {
		if dir := project.Above(file, name); dir != "" {
			return "\n" + string(project.Read(path.Join(dir, name)))
		}
	}
	return ""
}

// Named returns the folders of the project's files of some name.
func Named(project *source.Project, name string) (dirs []string) {
	for _, file := range project.Files() {
		if path.Base(file) == name {
			dirs = append(dirs, path.Dir(file))
		}
	}
	return dirs
}
