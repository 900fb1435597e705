// Package script follows a shell line through package.json, Makefiles and
// shell scripts, to the programs that it really runs. It runs nothing.
package script

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
)

// maxScripts is how many scripts are followed from one line.
const maxScripts = 100

// A Script is shell code that a command runs.
type Script struct {
	File, Name, Text string
	Dir              string // where it starts
}

// A Call is a program in a script, and the project's folder in which it runs.
type Call struct {
	shell.Call
	Dir string
}

// Reached returns a command, and then each script that it leads to.
func Reached(project *source.Project, dir, command string) []Script {
	found := []Script{{Text: command, Dir: dir}}
	for i := 0; i < len(found) && i < maxScripts; i++ {
		for _, call := range found[i].Calls() {
			for _, s := range called(project, call) {
				if !slices.Contains(found, s) {
					found = append(found, s)
				}
			}
		}
	}
	return found
}

// Calls returns the calls of all that a command reaches.
func Calls(project *source.Project, dir, command string) (calls []Call) {
	for _, s := range Reached(project, dir, command) {
		calls = append(calls, s.Calls()...)
	}
	return calls
}

// Calls returns those of the script itself.
func (s Script) Calls() (found []Call) {
	calls, _ := shell.Calls(s.Text) // what does not parse is not followed
	dir := s.Dir
	for _, call := range calls {
		if call.Args[0] == "cd" && len(call.Args) == 2 && !strings.Contains(call.Args[1], "$") {
			dir = path.Join(dir, call.Args[1])
		}
		found = append(found, Call{call, dir})
	}
	return found
}

// OfPackage returns the scripts of the package.json in a folder, by name.
func OfPackage(project *source.Project, dir string) map[string]string {
	var manifest struct{ Scripts map[string]string }
	text := strings.TrimPrefix(string(project.Read(path.Join(dir, "package.json"))), source.BOM)
	_ = json.Unmarshal([]byte(text), &manifest) // one that does not parse has no script
	return manifest.Scripts
}

var shebang = regexp.MustCompile(`^#!.*\b(ba|z|da)?sh\b`)

func called(project *source.Project, call Call) (found []Script) {
	args, dir := call.Args, call.Dir
	if at := slices.IndexFunc(args, func(arg string) bool { return arg == "-C" || arg == "--prefix" }); at > 0 && at+1 < len(args) {
		dir = path.Join(dir, args[at+1])
	}
	if line := strings.Join(args, " "); acrossPackages.MatchString(line) {
		return workspaceScripts(project, dir, args[1:])
	}
	switch args[0] {
	case "npm", "yarn", "pnpm", "bun", "run-s", "run-p", "npm-run-all":
		return packageScripts(project, project.Above(path.Join(dir, "package.json"), "package.json"), args[1:])
	case "make", "gmake":
		return readMakefile(project, dir).reached(args[1:])
	case "sh", "bash":
		if len(args) > 2 && args[1] == "-c" {
			return []Script{{Text: args[2], Dir: dir}}
		}
	}
	for _, arg := range args[:min(len(args), 2)] {
		if file, ok := project.Resolve(call.Dir, arg); ok && (shebang.Match(project.Read(file)) || path.Ext(file) == ".sh") {
			found = append(found, Script{file, path.Base(file), string(project.Read(file)), call.Dir})
		}
	}
	return found
}

// acrossPackages matches the calls that run a script of each package in a workspace.
var acrossPackages = regexp.MustCompile(`^(\S+ ){0,2}(\S*/)?(turbo|nx|lerna) |` +
	`(^|[ /])(pnpm(\.cjs)?|npm|yarn) (.* )?(-r|--recursive|--filter|-F|-ws?|--workspaces?|workspaces?)([ =]|$)`)

// workspaceScripts takes every package under a folder, whatever a filter says.
func workspaceScripts(project *source.Project, dir string, args []string) (found []Script) {
	var names []string
	for _, arg := range args {
		// Nx takes "--targets=lint,test" and "package:target".
		_, target, _ := strings.Cut(arg, ":")
		names = append(append(names, target), strings.FieldsFunc(arg, func(r rune) bool { return r == '=' || r == ',' })...)
	}
	for _, file := range project.Files() {
		if home := path.Dir(file); path.Base(file) == "package.json" && home != dir && (dir == "." || strings.HasPrefix(home, dir+"/")) {
			found = append(found, packageScripts(project, home, names)...)
		}
	}
	return found
}

func packageScripts(project *source.Project, dir string, args []string) (found []Script) {
	scripts := OfPackage(project, dir)
	for _, arg := range args {
		if arg == "t" {
			arg = "test"
		}
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			if matches, _ := path.Match(arg, name); matches || name == "pre"+arg || name == "post"+arg {
				found = append(found, Script{path.Join(dir, "package.json"), name, scripts[name], dir})
			}
		}
	}
	return found
}

// AsksGit returns the call by which a command asks git whether its other
// programs have changed a file, or nil.
func AsksGit(calls []Call) []string {
	isTool := func(c Call) bool {
		return !slices.Contains([]string{"git", "test", "[", "cd", "echo", "exit", ":"}, c.Args[0])
	}
	for _, c := range calls {
		has := func(words ...string) bool {
			return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(words, arg) })
		}
		asks := has("status") || has("diff", "diff-index", "diff-files") && has("--exit-code", "--quiet")
		if c.Args[0] == "git" && asks && slices.ContainsFunc(calls, isTool) {
			return c.Args
		}
	}
	return nil
}
