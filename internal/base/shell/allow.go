package shell

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
)

// common holds the programs of no one language that may run without being named by the user.
var common = strings.Fields(`
	git make gmake just
	cd test [ true false : echo printf pwd exit export set unset read wait pushd popd source .
	cat grep head tail diff sort wc tee ls mkdir sleep`)

// launchers run the program that follows their own options.
var launchers = []string{"env", "exec", "command", "time", "timeout", "nice", "nohup", "xargs"}

// gitReaders are the commands of git that change nothing.
var gitReaders = strings.Fields("diff status log show ls-files ls-tree grep rev-parse rev-list describe blame " +
	"cat-file merge-base check-ignore diff-index diff-files")

var (
	versioned = regexp.MustCompile(`^(?:\w+-\w+-\w+-)?(.+?)(?:-?[\d.]+)?$`)
	setting   = regexp.MustCompile(`^(-|\w+=|[\d.]+[smh]?$)`)
)

// A Policy says which programs a line may run.
type Policy struct {
	Project string   // its own files may be run
	Dir     string   // the absolute folder in which the line starts
	Extra   []string // names that the user allows
	// Toolchain holds the languages' programs. A version or a target may be added to a name, as in python3.12 or gcc-14.
	Toolchain []string
}

// A Refused error names a program that is not allowed.
type Refused struct{ Program string }

func (r *Refused) Error() string { return fmt.Sprintf("%q is not on the allowlist", r.Program) }

// Allow returns a *Refused for the first program of a line that may not run,
// and another error if the line does not parse.
func (p Policy) Allow(line string) error {
	calls, err := Calls(line)
	if err != nil {
		return err
	}
	for _, call := range calls {
		if call.Computed && !slices.Contains(p.Extra, call.Args[0]) {
			return &Refused{call.Args[0]}
		}
		if err := p.allowCall(call.Args); err != nil {
			return err
		}
		if len(call.Args) == 2 && (call.Args[0] == "cd" || call.Args[0] == "pushd") {
			p.Dir = p.path(call.Args[1])
		}
	}
	return nil
}

func (p Policy) allowCall(args []string) error {
	program, name := args[0], filepath.Base(args[0])
	switch {
	case slices.Contains(p.Extra, program) || slices.Contains(p.Extra, name):
	case strings.Contains(program, "/") && p.inProject(program):
	case slices.Contains(launchers, name):
		if i := slices.IndexFunc(args[1:], func(arg string) bool { return !setting.MatchString(arg) }); i >= 0 {
			return p.allowCall(args[1+i:])
		}
	case (name == "sh" || name == "bash") && len(args) > 2 && args[1] == "-c":
		return p.Allow(args[2])
	case (name == "sh" || name == "bash") && len(args) > 1 && !strings.HasPrefix(args[1], "-") && p.inProject(args[1]):
	case name == "git":
		if !slices.Contains(gitReaders, gitCommand(args[1:])) {
			return &Refused{"git"}
		}
	case !p.lists(name) && !p.lists(versioned.ReplaceAllString(name, "$1")):
		return &Refused{program}
	}
	return nil
}

func (p Policy) lists(name string) bool {
	return slices.Contains(common, name) || slices.Contains(p.Toolchain, name)
}

func gitCommand(args []string) string {
	for i := 0; i < len(args); i++ {
		if args[i] == "-C" {
			i++
		} else if args[i] != "--no-pager" {
			return args[i]
		}
	}
	return ""
}

func (p Policy) path(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(p.Dir, name)
}

// inProject accepts a file that is not there yet: the line may build it first.
func (p Policy) inProject(name string) bool {
	relative, err := filepath.Rel(p.Project, p.path(name))
	info, missing := os.Stat(p.path(name))
	return err == nil && filepath.IsLocal(relative) && (missing != nil || !info.IsDir())
}
