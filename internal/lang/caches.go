package lang

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/source"
)

// Caches says where a language's tools write, and which variables they read. A scratch view is built around it.
type Caches struct {
	// Variables names those that point at folders outside the project, which a view covers.
	Variables []string
	// Home names the caches in the home folder, and Products what is built in the project, as "build" or "*.o".
	// What the first run wrote there is kept for the later ones.
	Home, Products []string
	// Absolute holds the patterns of installed files that name the project's folder, and so must be rewritten in a copy.
	Absolute []string
	// Downloads returns the folders in which the toolchain keeps packages for all projects, if this one uses it. It may be nil.
	Downloads func(project *source.Project) []string
	// Harmless matches the names of the variables that a guest's command inherits.
	Harmless string
	// Env returns the variables that a view sets. It may be nil.
	Env func(View) []string
	// Links returns files of the user's that a stand-in for a cache needs too, by their paths in it. It may be nil.
	Links func(View) map[string]string
}

// A View is what a pack is told of a scratch view.
type View struct {
	// User and Extra return a variable of the user's, and one that darn adds for this run.
	User, Extra func(name string) string
	// Cache stands in for the user's caches where they cannot be written, and outlives the run. Elsewhere it is "".
	Cache string
	Temp  string
	// Project and Dir are the real paths of the project and of the command's folder. Variables may name them as they are.
	Project, Dir string
}

// Within reports whether a path is a folder, or lies under it.
func Within(path, dir string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}

// Redirect returns a Caches.Env that points a variable into the view, where its own folder cannot be written.
func Redirect(name string) func(View) []string {
	return func(v View) []string {
		if v.Cache == "" || !filepath.IsAbs(v.User(name)) {
			return nil
		}
		return []string{name + "=" + filepath.Join(v.Temp, name)}
	}
}

// DownloadsIn returns a Caches.Downloads for the projects that have a manifest. The folders are under the
// one that a variable names, or else under one in the user's home.
func DownloadsIn(manifest, variable, inHome string, folders ...string) func(*source.Project) []string {
	return func(project *source.Project) (dirs []string) {
		home, _ := os.UserHomeDir() // without one, the folders cannot be made
		top, _, _ := strings.Cut(cmp.Or(os.Getenv(variable), filepath.Join(home, inHome)), ":")
		for i := 0; i < len(folders) && Named(project, manifest) != nil && filepath.IsAbs(top); i++ {
			dirs = append(dirs, filepath.Join(top, folders[i]))
		}
		return dirs
	}
}
