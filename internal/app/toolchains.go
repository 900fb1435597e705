package app

import (
	"context"
	"os/exec"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/host/sandbox"
	"github.com/darn/darn/internal/lang"
	"github.com/darn/darn/internal/lang/all"
)

// OpenSandbox opens a sandbox that knows the caches of all toolchains.
func OpenSandbox(ctx context.Context, o sandbox.Options) (*sandbox.Sandbox, error) {
	o.Packs = all.Packs
	return sandbox.Open(ctx, o)
}

// Toolchains returns the names of all, in order.
func Toolchains() []string { return toolchains(func(*lang.Pack) bool { return true }) }

// InstalledToolchains returns those that are on PATH.
func InstalledToolchains() []string {
	return toolchains(func(p *lang.Pack) bool {
		_, err := exec.LookPath(p.Ecosystem.Compilers[0].Name)
		return err == nil
	})
}

// NeededToolchains returns those whose programs some shell lines run.
func NeededToolchains(lines ...string) []string {
	calls, _ := shell.Calls(strings.Join(lines, "\n")) // a line that does not parse is refused when it is run
	return toolchains(func(p *lang.Pack) bool {
		return slices.ContainsFunc(calls, func(c shell.Call) bool {
			return slices.Contains(append(p.Programs(), p.Ecosystem.Installers...), strings.TrimRight(path.Base(c.Args[0]), "0123456789.-"))
		})
	})
}

func toolchains(keep func(*lang.Pack) bool) (names []string) {
	for _, pack := range all.Packs {
		if len(pack.Ecosystem.Compilers) > 0 && keep(pack) {
			names = append(names, pack.Ecosystem.Name)
		}
	}
	slices.Sort(names)
	return names
}
