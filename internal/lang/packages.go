package lang

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
)

// Packages is what upgrades need of a language. A pack without a package manager has only Release.
type Packages struct {
	// Files matches the names of manifests and lock files.
	Files *regexp.Regexp
	// List returns the dependencies of the project in a folder, at the versions that it locks or else asks for.
	List func(project *source.Project, dir string) []Package
	// Manager returns the project's own package manager for the site's folder.
	Manager func(s Site) Manager
	// Releases returns the versions that the registry has. Where that is costly, the newest of each series will do.
	Releases func(ctx context.Context, s Site, p Package) ([]string, error)
	// ZeroBreaks is true if, before 1.0, each minor version counts as a major one.
	ZeroBreaks bool

	// Sources returns a shell line that prints a folder, and then the names in it of an installed package's files and folders.
	// It fetches them where only built code is installed.
	Sources func(ctx context.Context, s Site, p Package) string
	// Provider returns the installed package that has a module, where the project does not say which version that is.
	// It is nil where that cannot happen.
	Provider func(ctx context.Context, s Site, file, module string) (Package, bool)
	// Module returns the name by which one of a package's files is imported, or "" if it is private.
	Module func(p Package, file string) string
	// Subpaths returns every name by which a part of a package may be imported, given its files. It is nil where Module tells.
	Subpaths func(p Package, files map[string][]byte) []string
	// Unfold returns the edits with which a file takes a name from a package, where it took a module of that name. It may be nil.
	Unfold func(f *File, module, from, name string) patch.Patch
	// Erased reports whether a name is gone when the code runs, as a type may be. It may be nil.
	Erased func(name *tree.Node) bool
	// Absent is the value that a parameter has if a call leaves it out, or "" where no call can.
	Absent string
	// Owns reports whether an import is of a package, by its name alone.
	Owns func(p Package, module string) bool
	// Reimport returns the edits with which a file imports a name from a module. It returns how to write that name there.
	Reimport func(s *ErrorSite, module, name string) (patch.Patch, string)
	// IsPrivate reports whether a library keeps a name to itself.
	IsPrivate func(name string) bool
	// Retarget returns the edits that a new major version needs whatever it has changed. It may be nil.
	Retarget func(f *File, from, to Package) patch.Patch

	// Warn is the start of a shell line after which the tools tell of every deprecation.
	Warn string
	// Probe asks the installed packages for each use, where no compiler does. It returns an error or a warning for each that has one.
	Probe func(ctx context.Context, s Site, uses []Use) []diag.Diagnostic
	// Migrations holds the tools that makers offer for their own upgrades.
	Migrations []Migration
	// Release is how projects name a version of the language itself.
	Release Release
}

// A Package is a dependency at one version.
type Package struct {
	Name, Version string
	Dir           string // of the manifest
	Direct        bool
	// Open is true if the manifest allows later major versions and nothing locks it. Version is then the least that it allows, or "".
	Open bool
	// Path is the name by which it is imported and fetched, if that differs between versions.
	Path string
}

func (p Package) String() string { return strings.TrimSpace(p.Name + " " + p.Version) }

// A Manager is a package manager. Its lines run in the manifest's folder of a copy of the project.
type Manager struct {
	// Install makes the installed packages agree with the manifest and the lock file. Sync is the user's command for that.
	Install, Sync string
	// Set returns the edits and the line that move packages together, and install them. With exact no later version is allowed.
	Set func(moves []Move, exact bool) (patch.Patch, string)
	// Tidy, if set, takes out what is no longer needed once the code has been mended.
	Tidy string
	// Env holds the variables with which commands in the copy find what is installed there.
	// Adapt, if set, keeps a shell line from undoing that.
	Env   []string
	Adapt func(line string) string
}

// A Move is a package and the version that it is to have.
type Move struct {
	Package
	To string
}

// Each returns the words that a function gives for the moves, quoted for the shell.
func Each(moves []Move, words func(Move) []string) string {
	var all []string
	for _, m := range moves {
		all = append(all, words(m)...)
	}
	return shell.Join(all...)
}

// A Use is a dotted name that a file takes from a module, with the keywords that it is called with.
type Use struct {
	diag.Place `json:"-"`
	Module     string   `json:"module"`
	Names      []string `json:"names"`
	Keywords   []string `json:"keywords"`
	Called     bool     `json:"called"`
}

// A Migration is a maker's own tool for the upgrades of a package.
type Migration struct {
	Package string // or the language's name
	// From is the first version that needs it, if it is for one step alone.
	From string
	// Line returns the shell line that rewrites the project for a version.
	Line func(to string) string
}

// A Release is how a project's files name the version of a language or a compiler.
type Release struct {
	Name string
	// Named has the version as its last group that matches. It sees a file's name, a line break, and then one of its lines.
	Named *regexp.Regexp
	// Running is a shell line that prints the version which is installed.
	Running string
}

var (
	versionPart = regexp.MustCompile(`\d+`)
	stable      = regexp.MustCompile(`^v?\d+(\.\d+)*(\.post\d+|\+incompatible|\.Final|\.RELEASE|-jre)?$`)
)

// Numbers returns the first three numbers of a version.
func Numbers(version string) (numbers [3]int) {
	for i, digits := range versionPart.FindAllString(version, len(numbers)) {
		numbers[i] = Number(digits)
	}
	return numbers
}

// CompareVersions orders versions by their numbers. One that is not final comes before the one that is.
func CompareVersions(a, b string) int {
	x, y := Numbers(a), Numbers(b)
	rank := map[bool]int{true: 1}
	return cmp.Or(slices.Compare(x[:], y[:]), rank[IsStable(a)]-rank[IsStable(b)])
}

// IsStable reports whether a version is a final release.
func IsStable(version string) bool { return stable.MatchString(version) }

// Series returns the part of a version within which nothing may break: "2" of 2.1.3, and where zeros break "0.8" of 0.8.5.
func (p Packages) Series(version string) string {
	if n := Numbers(version); n[0] == 0 && p.ZeroBreaks {
		return fmt.Sprint("0.", n[1])
	}
	return fmt.Sprint(Numbers(version)[0])
}

var (
	bound     = regexp.MustCompile(`(===?|~=|>=?|<=?|!=|\^|~|=|^)\s*v?(\d[\w.*+-]*)`)
	noNetwork = regexp.MustCompile(`(?i)ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|connection (refused|error|broken)|` +
		`could not (resolve host|` +
		`connect|transfer)|failed to (connect|fetch|download|update registry)|no such host|network is unreachable|dial tcp|\b50[0234]\b`)
)

// Require returns a range of versions, written as another is, that begins at a version.
func (p Packages) Require(old, version string) string {
	next := fmt.Sprint(Numbers(version)[0] + 1)
	if strings.HasPrefix(p.Series(version), "0.") {
		next = fmt.Sprint("0.", Numbers(version)[1]+1)
	}
	return bound.ReplaceAllStringFunc(old, func(clause string) string {
		m := bound.FindStringSubmatch(clause)
		switch operator := strings.TrimSuffix(clause, m[2]); m[1] {
		case "!=":
			return clause
		case "<", "<=":
			if CompareVersions(m[2], version) > 0 {
				return clause
			}
			return strings.Replace(operator, "=", "", 1) + next
		case ">":
			return ">=" + version
		default:
			return operator + version
		}
	})
}

// Floor returns the least version of a range, or "", and whether the range takes any later one.
func Floor(requirement string) (version string, open bool) {
	open = true
	for _, m := range bound.FindAllStringSubmatch(requirement, -1) {
		if open = open && slices.Contains([]string{">", ">=", "!="}, m[1]); version == "" && m[1] != "!=" && !strings.HasPrefix(m[1], "<") {
			version = strings.TrimRight(m[2], ".*x")
		}
	}
	return version, open
}

// A RegistryError is why a package manager could not do as it was asked.
type RegistryError struct {
	Down bool   // the registry could not be reached
	Said string // its last words
}

func (e *RegistryError) Error() string { return e.Said }

// Failure returns the error of a package manager's run that has failed, or nil.
func (a ToolOutput) Failure() error {
	if a.Exit == 0 && !a.TimedOut {
		return nil
	}
	lines := slices.DeleteFunc(a.Lines(), func(line string) bool { return strings.TrimSpace(line) == "" })
	telling := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return !tellsWhy.MatchString(line) })
	if len(telling) == 0 {
		telling = lines[max(len(lines)-2, 0):]
	}
	said := strings.Join(strings.Fields(strings.Join(telling[:min(len(telling), 3)], " ")), " ")
	return &RegistryError{
		Down: a.TimedOut || noNetwork.MatchString(strings.Join(lines, "\n")), Said: fmt.Sprintf("%.400s", cmp.Or(said, "it did not end")),
	}
}

var tellsWhy = regexp.MustCompile(`(?i)error|not found|no matching|because|refused`)

// Listed runs a line that asks a registry, and returns the versions among the words that it prints.
func (s Site) Listed(ctx context.Context, dir, line string) (versions []string, err error) {
	out, err := s.Shell(ctx, Task{Dir: dir, Line: line})
	if err = cmp.Or(err, out.Failure()); err != nil {
		return nil, err
	}
	return printedVersion.FindAllString(string(out.Stdout), -1), nil
}

var printedVersion = regexp.MustCompile(`\bv?\d+\.\d[\w.+-]*`)
