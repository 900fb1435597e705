package lang

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/darn/darn/internal/base/source"
)

// An Ecosystem is the programs and the files with which a language's projects are built.
type Ecosystem struct {
	// Name is what workers and jobs call it.
	Name string
	// Compilers holds the programs that doctor looks for. A machine has the toolchain if it has the first.
	Compilers []Compiler
	// Programs may run without --allow. Installers belong to the toolchain too, and may not.
	Programs, Installers []string
	// Manifests names the files that list dependencies, and Installed those
	// whose packages are installed outside version control, one version at a time.
	Manifests, Installed []string
	Caches               Caches
	// Usual returns the commands that test the project in a folder, the best first.
	Usual func(project *source.Project, dir string) []Usual
	// Web returns what is known of the web app in a folder. It may be nil.
	Web func(project *source.Project, dir string) WebApp
}

// A Compiler is a program without which a language's projects cannot run.
type Compiler struct{ Name, For, Install string }

// A Usual is the command that tests a project which has some file.
type Usual struct {
	File, Holds string // the file, and the start of a line that it must have
	Command     string
	Rank        Rank
	Builds      bool // it runs no tests
}

// A Rank decides among the manifests of several languages in one folder. The least wins.
type Rank int

// The ranks.
const (
	OwnScript   Rank = iota // the project names its command
	BuildSystem             // the language has one way to build and test
	Convention              // most projects with this file test so
	Fallback
)

// ByManifest returns an Ecosystem.Usual that picks the commands whose file is there.
func ByManifest(commands ...Usual) func(*source.Project, string) []Usual {
	return func(project *source.Project, dir string) []Usual {
		return slices.DeleteFunc(slices.Clone(commands), func(u Usual) bool {
			text := project.Read(path.Join(dir, u.File))
			return text == nil || !bytes.Contains(append([]byte("\n"), bytes.TrimPrefix(text, []byte(source.BOM))...), []byte("\n"+u.Holds))
		})
	}
}

// UsualCommand returns the command that tests a project by the manifest nearest to a folder, or "" if there is none.
func (packs Packs) UsualCommand(project *source.Project, from string) string {
	for dir, up := from, ""; ; dir, up = path.Dir(dir), up+"../" {
		commands := Gather(packs, func(p *Pack) []Usual {
			if p.Ecosystem.Usual == nil {
				return nil
			}
			return p.Ecosystem.Usual(project, dir)
		})
		if len(commands) > 0 {
			best := slices.MinFunc(commands, func(a, b Usual) int { return cmp.Compare(a.Rank, b.Rank) }).Command
			if up != "" {
				best = "cd " + up + " && " + best
			}
			return best
		}
		if dir == "." {
			return ""
		}
	}
}

// Gather joins a list of each pack.
func Gather[T any](packs Packs, list func(*Pack) []T) (all []T) {
	for _, pack := range packs {
		all = append(all, list(pack)...)
	}
	return all
}
