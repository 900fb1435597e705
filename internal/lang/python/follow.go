package python

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	DottedModules: true,
	ExportList:    "__all__",
	InClassBody:   true,

	Keyword: "%s=%s",
	Sees:    func(f *lang.File, _ string) bool { return f.Root.First("wildcard_import") != nil },
	Relink:  relink,
	Await:   lang.Awaited,
	Block:   block,
	MakeAsync: func(f *lang.File, function *tree.Node) patch.Patch {
		if !function.Is("function_definition") || strings.HasPrefix(lang.NameOf(function), "__") ||
			function.First("yield") != nil || strings.Contains(function.Sibling(-1).Text(), "@property") {
			return nil
		}
		return patch.Patch{f.Before(function, "async ")}
	},
	Implement: implement,
	Stub:      stub,
	Sources:   sources,
}

// block runs a call to its end at the top of a script and in a test, which no one would await.
func block(f *lang.File, call *tree.Node) patch.Patch {
	if caller := f.Function(call); caller != nil && !strings.HasPrefix(lang.NameOf(caller), "test") {
		return nil
	}
	edits := patch.Patch{f.Before(call, "asyncio.run("), f.After(call, ")")}
	if f.Declared("asyncio", call).Name == nil {
		edits = append(patch.Patch{f.AddImport("import asyncio")}, edits...)
	}
	return edits
}

func implement(f *lang.File, class, member *tree.Node) patch.Patch {
	last := class.Child("body").Part(-1)
	if last == nil || member.Child("body") == nil {
		return nil
	}
	indent := "\n" + source.Indent(f.Src, last.Start)
	header := strings.TrimSpace(member.Text()[:member.Child("body").Start-member.Start])
	return patch.Patch{f.After(last, "\n"+indent+header+indent+"    raise NotImplementedError")}
}

// stub gives a call the argument that it lacks.
func stub(s *lang.ErrorSite, _ string, name, _ *tree.Node) patch.Patch {
	for _, call := range s.OnLine("call") {
		if last := call.Child("arguments").Part(-1); last != nil && s.Says(`missing`) != nil {
			return patch.Patch{s.After(last, ", "+name.Text()+"=NotImplemented")}
		}
	}
	return nil
}

var searchPath = regexp.MustCompile(`\bPYTHONPATH=[\w./:-]+ `)

const findPackage = `import importlib.util as u, sys
s = u.find_spec(sys.argv[1])
print(*(s.submodule_search_locations or [s.origin]), sep="\n")`

// sources finds the package from which the error's name, or its owner, is imported.
// The old version is fetched if the base revision pins one.
func sources(s *lang.ErrorSite, base *source.Project) string {
	top := s.Error.Owner
	for _, name := range []string{s.Error.Owner, s.Error.Name} {
		if line := importOf(s.File, name); line != "" {
			top = strings.Fields(line)[1]
		}
	}
	top, _, _ = strings.Cut(top, ".")
	if top == "" || find(s.Project, s, s.Path, top) != "" {
		return ""
	}
	python := searchPath.FindString(s.Command) + shell.Join(interpreter(s.Site))
	line := python + " -c " + shell.Join(findPackage, top)
	distribution := cmp.Or(distributions[top], top)
	if old := pins(base, s.Path)[normal(distribution)]; old != "" && old != pins(s.Project, s.Path)[normal(distribution)] {
		line += `; old=$(mktemp -d); ` + python + ` -m pip install --quiet --no-deps --only-binary=:all: --target "$old" ` +
			shell.Join(distribution+"=="+old) + ` >&2 && echo "$old"`
	}
	return line
}

// pin matches a requirement for one version.
var pin = regexp.MustCompile(`^\x{FEFF}?([\w.-]+)(?:\[[^\]]*\])? *== *([\w.+!]+)[\s\\]*(?:#.*)?\s*$`)

// pinned returns the packages that a lock file, a pyproject.toml or a list of requirements holds at one version.
func pinned(name string, src []byte) (packages []lang.LockedPackage) {
	lines := strings.Split(string(src), "\n")
	switch path.Ext(name) {
	case ".lock":
		return lang.Locked(src)
	case ".toml":
		var manifest struct {
			Project struct {
				Dependencies []string
				Optional     map[string][]string `toml:"optional-dependencies"`
			}
		}
		_ = toml.Unmarshal(src, &manifest) // what does not parse pins nothing
		lines = slices.Concat(append(slices.Collect(maps.Values(manifest.Project.Optional)), manifest.Project.Dependencies)...)
	}
	for _, line := range lines {
		if m := pin.FindStringSubmatch(line); m != nil {
			packages = append(packages, lang.LockedPackage{Name: m[1], Version: m[2]})
		}
	}
	return packages
}

func normal(distribution string) string {
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(distribution))
}

// pins returns the versions at which the project holds its packages. One that has several is left out.
func pins(project *source.Project, file string) map[string]string {
	versions := map[string]string{}
	for _, name := range []string{"uv.lock", "poetry.lock", "requirements.txt", "pyproject.toml"} {
		for _, p := range pinned(name, project.Read(path.Join(project.Above(file, name), name))) {
			key, version := normal(p.Name), p.Version
			if old, seen := versions[key]; seen && old != version {
				version = ""
			}
			versions[key] = version
		}
		if len(versions) > 0 {
			break
		}
	}
	return versions
}
