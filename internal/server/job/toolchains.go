package job

import (
	"maps"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/shell"
)

// programs holds those that belong to each toolchain. A machine has the toolchain if it has the first.
var programs = map[string][]string{
	"c":      {"cc", "c++", "gcc", "g++", "clang", "clang++", "cmake", "ctest"},
	"go":     {"go", "gofmt", "golangci-lint"},
	"java":   {"javac", "java", "mvn", "mvnw", "gradle", "gradlew"},
	"node":   {"node", "npm", "npx", "yarn", "pnpm", "tsc", "tsx", "vitest", "jest"},
	"python": {"python3", "python", "pytest", "pip", "pip3", "uv", "poetry", "tox"},
	"rust":   {"cargo", "rustc"},
}

// Toolchains returns the names of all, in order.
func Toolchains() []string { return slices.Sorted(maps.Keys(programs)) }

// Installed returns those that are on PATH.
func Installed() []string {
	return slices.DeleteFunc(Toolchains(), func(name string) bool {
		_, err := exec.LookPath(programs[name][0])
		return err != nil
	})
}

// Needs returns the toolchains whose programs some shell lines run.
func Needs(lines ...string) []string {
	calls, _ := shell.Calls(strings.Join(lines, "\n")) // a line that does not parse is refused when it is run
	return slices.DeleteFunc(Toolchains(), func(name string) bool {
		return !slices.ContainsFunc(calls, func(c shell.Call) bool {
			program := path.Base(c.Args[0])
			return slices.Contains(programs[name], program) || slices.Contains(programs[name], strings.TrimRight(program, "0123456789.-"))
		})
	})
}
