package typescript

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var packagesPart = lang.Packages{
	Files: regexp.MustCompile(`^(package(-lock)?\.json|pnpm-lock\.yaml|yarn\.lock)$`), List: list, Manager: managerOf, ZeroBreaks: true,
	Releases: func(ctx context.Context, s lang.Site, p lang.Package) ([]string, error) {
		// A version above the one that is tagged as the latest is no release yet.
		latest, err := s.Listed(ctx, p.Dir, "npm view --fetch-retries=0 "+shell.Join(p.Name)+" dist-tags.latest")
		if err != nil || len(latest) == 0 {
			return nil, err
		}
		all, err := s.Listed(ctx, p.Dir, "npm view --json "+shell.Join(p.Name)+" versions")
		return slices.DeleteFunc(all, func(v string) bool { return lang.IsStable(v) && lang.CompareVersions(v, latest[0]) > 0 }), err
	},
	Sources: func(_ context.Context, s lang.Site, p lang.Package) string {
		return shell.Join("printf", `%s\n`, path.Join(s.Project.Root(), installedAt(s.Project, path.Join(p.Dir, "x"), p.Name)), ".")
	},
	Provider: func(_ context.Context, s lang.Site, file, module string) (lang.Package, bool) {
		dir := installedAt(s.Project, file, packageOf(module))
		version := readManifest(s.Project, path.Join(dir, "package.json")).Version
		return lang.Package{Name: packageOf(module), Version: version, Dir: cmp.Or(s.Project.Above(file, "package.json"), ".")},
			module != "" && module[0] != '.' && !s.Project.Vacant(dir)
	},
	Module: func(p lang.Package, file string) string {
		// Only its entry is sure to be public.
		if stem := extension.ReplaceAllString(path.Base(file), ""); stem == "index" || stem == "main" || stem == path.Base(p.Name) {
			return strings.TrimPrefix(p.Name, "@types/")
		}
		return ""
	},
	Subpaths: subpaths, Unfold: unfold,
	Erased: func(name *tree.Node) bool { return name.Is("type_identifier") }, Absent: "undefined",
	Owns: func(p lang.Package, module string) bool {
		return packageOf(strings.TrimPrefix(module, "node:")) == strings.TrimPrefix(p.Name, "@types/") ||
			p.Name == "@types/node" && strings.HasPrefix(module, "node:")
	},
	Reimport: func(s *lang.ErrorSite, module, name string) (patch.Patch, string) {
		s.Error.Name = name
		return imported(s, []binding{{module: module, clause: "{ " + name + " }"}})[0].Patch, name
	},
	IsPrivate: func(name string) bool { return strings.HasPrefix(name, "_") || strings.HasPrefix(name, "#") },
	Warn:      `export NODE_OPTIONS="$NODE_OPTIONS --pending-deprecation --trace-deprecation"; `,
	Probe:     probeUses,
	Migrations: []lang.Migration{
		{Package: "express", From: "5", Line: func(string) string {
			return `for c in magic-redirect pluralized-methods req-param v4-deprecated-signatures; ` +
				`do npx -y @expressjs/codemod "$c" .; done`
		}},
		{Package: "@types/react", From: "19", Line: func(string) string { return "npx -y types-react-codemod --yes preset-19 ." }},
	},
	Release: lang.Release{
		Name: "Node", Running: "node --version",
		Named: regexp.MustCompile(`^\.(?:nvmrc|node-version)\nv?(\d+)|\b(?i:node(?:js|` +
			`[-_]version)?)["']?\s*[: ]\s*["'\[]*[>=~^v]*(\d\d)\b`),
	},
}

// subpaths returns what a package exports. One that does not say so lets any of its scripts be imported.
func subpaths(p lang.Package, files map[string][]byte) (modules []string) {
	var manifest struct{ Exports any }
	_ = json.Unmarshal(files["package.json"], &manifest) // one that cannot be read has no exports
	exports, _ := manifest.Exports.(map[string]any)
	for key := range exports {
		if strings.HasPrefix(key, ".") && !strings.Contains(key, "*") {
			modules = append(modules, path.Join(p.Name, key))
		}
	}
	for file := range files {
		if manifest.Exports == nil && path.Ext(file) == ".js" && !strings.Contains(file, "internal") {
			modules = append(modules, path.Join(p.Name, file))
		}
	}
	return modules
}

func unfold(f *lang.File, module, from, name string) (edits patch.Patch) {
	for text := range f.Root.All("string_fragment") {
		statement, call := text.Up().Up(), text.Up().Up().Up()
		local := statement.First("import_clause").Part(0)
		switch {
		case text.Text() != module:
		case call.Child("function").Text() == "require":
			edits = append(edits, f.Replace(text, "%s", from), f.After(call, "."+name))
		case statement.Is("import_statement") && local.Is("identifier") && local.Sibling(1) == nil:
			edits = append(edits, f.Replace(local, "{ %s }", strings.TrimSuffix(name+" as "+local.Text(), " as "+name)),
				f.Replace(text, "%s", from))
		}
	}
	return edits
}

// installedAt returns the folder in which a file would find a package.
func installedAt(project *source.Project, file, name string) string {
	return path.Join(project.Above(file, "node_modules/"+name+"/package.json"), "node_modules", name)
}

func list(project *source.Project, dir string) (packages []lang.Package) {
	file := path.Join(dir, "package.json")
	own, byName := readManifest(project, file), map[string]lang.Package{}
	for _, name := range own.needs() {
		wanted := cmp.Or(own.Dependencies[name], own.DevDependencies[name])
		version, open := lang.Floor(wanted)
		if strings.Contains(wanted, ":") {
			version, open = lastVersion.FindString(wanted), false // a file, a workspace or an alias
		}
		byName[name] = lang.Package{Name: name, Version: version, Dir: dir, Direct: true, Open: open}
	}
	for name, versions := range locked(project, file) {
		// Of several, the manifest's own is in the series that it asks for.
		all, asked := strings.Fields(versions), byName[name]
		at := slices.IndexFunc(all, func(v string) bool { return lang.Numbers(v)[0] == lang.Numbers(asked.Version)[0] })
		if len(all) > 0 && !strings.Contains(name, "/node_modules/") && (at >= 0 || !asked.Direct || asked.Open || asked.Version == "") {
			byName[name] = lang.Package{Name: name, Version: all[max(at, 0)], Dir: dir, Direct: asked.Direct}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		packages = append(packages, byName[name])
	}
	return packages
}

var lastVersion = regexp.MustCompile(`\d+\.\d+\.\d+`)

func managerOf(s lang.Site) lang.Manager {
	file := path.Join(s.Dir, "package.json")
	m, add := lang.Manager{Install: "npm install --no-audit --no-fund", Sync: "npm install"}, "npm install --no-audit --no-fund"
	switch {
	case s.Project.Above(file, "pnpm-lock.yaml") != "":
		m, add = lang.Manager{Install: "pnpm install --no-frozen-lockfile --config.confirmModulesPurge=false", Sync: "pnpm install"},
			"pnpm add --ignore-workspace-root-check --config.confirmModulesPurge=false"
	case s.Project.Above(file, "yarn.lock") != "":
		m, add = lang.Manager{Install: "YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install", Sync: "yarn install"}, "yarn add"
	case s.Project.Above(file, "package-lock.json") == "":
		m.Install, add = m.Install+" --no-package-lock", add+" --no-package-lock"
	}
	own := readManifest(s.Project, file)
	// Each manager leaves a package in the section that has it. Peers must move in one call.
	m.Set = func(moves []lang.Move, exact bool) (patch.Patch, string) {
		calls := map[string]string{}
		for _, move := range moves {
			wanted, option, prefix := cmp.Or(own.Dependencies[move.Name], own.DevDependencies[move.Name]), "", "^"
			if strings.HasPrefix(wanted, "~") {
				prefix = "~"
			}
			switch {
			case exact || wanted != "" && wanted[0] >= '0' && wanted[0] <= '9':
				option, prefix = " -E", ""
			case m.Sync == "npm install": // the others save a version as it is given
				option, prefix = " "+shell.Join("--save-prefix="+prefix), ""
			}
			calls[option] = cmp.Or(calls[option], add+option) + " " + shell.Join(move.Name+"@"+prefix+move.To)
		}
		return nil, strings.Join(slices.Sorted(maps.Values(calls)), " && ")
	}
	return m
}

const probeScript = `const uses = JSON.parse(require("fs").readFileSync(0, "utf8"));
const check = async ({ module, names: [name], called }) => {
  const loaded = await import(module);
  const fault = (message) => ({ kind: "member", name, owner: module, message });
  if (name === undefined) return called && typeof loaded.default !== "function" ? fault(module + " is no function") : {};
  if (!(name in loaded || name in Object(loaded.default))) return fault(module + " has no " + name);
  const value = loaded[name] ?? loaded.default[name];
  // What only throws stands in for something that is gone, and says so.
  if (typeof value === "function" && /^[^{]*\{\s*throw [^}]*\}$/.test(String(value))) {
    try { value(); } catch (error) { return fault(error.message); }
  }
  return {};
};
Promise.all(uses.map((use) => check({ ...use, names: use.names ?? [] }).catch(() => ({})))).then((found) => {
  console.log("\n" + JSON.stringify(found));
  process.exit();
});`

// probeUses leaves TypeScript to its compiler: what a file of that imports may be a type.
func probeUses(ctx context.Context, s lang.Site, uses []lang.Use) []diag.Diagnostic {
	uses = slices.DeleteFunc(slices.Clone(uses), func(use lang.Use) bool { return strings.Contains(path.Ext(use.File), "t") })
	if len(uses) == 0 {
		return nil
	}
	// they are plain data
	input, _ := json.Marshal(uses)
	// no answer, no finding
	out, _ := s.Ask(ctx, lang.ToolCall{Argv: []string{"node", "--input-type=commonjs", "-e", probeScript}, Stdin: input})
	return lang.Probed(out, uses, "node")
}
