package typescript

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Interpreters: map[string]string{".js": "node", ".mjs": "node", ".cjs": "node", ".ts": "npx --no-install tsx"},
	Linters:      called(`eslint|oxlint|biome (check|lint|ci)|prettier (.* )?(-c|--check)|tsc .*--noEmit`),
	Fixers: []lang.Fixer{
		lang.Formats("prettier", `--check|-c|--list-different|-l`, "--write"),
		lang.Formats("biome format", `--write`, "--write"),
		lang.Checks("biome check", `--write|--unsafe`, "--write"),
		lang.Checks("biome lint", `--write|--unsafe`, "--write"),
		lang.Checks("biome ci", `--write|--unsafe`, "--write"),
		lang.Checks("eslint", `--fix-dry-run`, "--fix"),
		lang.Checks("oxlint", `--fix(-suggestions|-dangerously)?`, "--fix"),
	},
	Locks: []lang.Lock{
		{File: "package-lock.json", Manifest: "package.json", Behind: regexp.MustCompile(`package-lock\.json.* are in sync`),
			Update: []string{"npm install --package-lock-only --ignore-scripts --no-audit"}},
		{File: "pnpm-lock.yaml", Manifest: "package.json", Behind: regexp.MustCompile(`ERR_PNPM_OUTDATED_LOCKFILE`),
			Update: []string{"pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts"}},
		{File: "yarn.lock", Manifest: "package.json", Behind: regexp.MustCompile(`Your lockfile needs to be updated`),
			Update: []string{"yarn install --ignore-scripts"}},
		{File: "yarn.lock", Manifest: "package.json", Behind: regexp.MustCompile(`The lockfile would have been modified`),
			Update: []string{"yarn install --mode=update-lockfile"}},
	},
	Format: format,
	Stale:  stale,
	Runs:   regexp.MustCompile(`^(npm|npx|node|pnpm|yarn)\b`),
	Survey: func(project *source.Project, file string) []lang.Task {
		return typeCheck(project, project.Above(file, "tsconfig.json"))
	},
	Dependents: dependents,
}

// bin returns the path of an installed package's program, or "".
func bin(project *source.Project, file, pkg, program string) string {
	if dir := project.Above(file, "node_modules/"+pkg+"/package.json"); dir != "" {
		return path.Join(project.Root(), dir, "node_modules/.bin", program)
	}
	return ""
}

func format(ctx context.Context, s lang.Site, file string) ([]byte, bool) {
	if biome := bin(s.Project, file, "@biomejs/biome", "biome"); biome != "" &&
		lang.Near(s.Project, file, "biome.json", "biome.jsonc") != "" {
		return s.Filtered(ctx, file, biome, "format", "--stdin-file-path="+path.Base(file)), true
	}
	configured := lang.Near(s.Project, file, ".prettierrc", ".prettierrc.json", ".prettierrc.yaml", ".prettierrc.yml", ".prettierrc.js",
		"prettier.config.js", "prettier.config.mjs") != ""
	for _, dir := range []string{s.Project.Above(file, "package.json"), "."} {
		m := readManifest(s.Project, path.Join(dir, "package.json"))
		configured = configured || m.Prettier != nil || slices.Contains(m.needs(), "prettier")
	}
	if prettier := bin(s.Project, file, "prettier", "prettier"); prettier != "" && configured {
		return s.Filtered(ctx, file, prettier, "--stdin-filepath="+path.Base(file)), true
	}
	return nil, false
}

func typeCheck(project *source.Project, dir string) []lang.Task {
	if config := path.Join(dir, "tsconfig.json"); dir == "" || project.Read(config) == nil ||
		bin(project, config, "typescript", "tsc") == "" {
		return nil
	}
	return []lang.Task{{Dir: dir, Line: "npx --no-install tsc --noEmit"}}
}

// A manifest is a package.json, or an entry of a package-lock.json.
type manifest struct {
	Name, Version, Type, Types, Typings, Main string
	Prettier                                  any
	Dependencies, DevDependencies             map[string]string
	Scripts                                   map[string]string
	Packages                                  map[string]manifest
}

func readManifest(project *source.Project, file string) (m manifest) {
	_ = json.Unmarshal([]byte(strings.TrimPrefix(string(project.Read(file)), source.BOM)), &m) // what does not parse says nothing
	return m
}

func (m manifest) needs() []string {
	return slices.Concat(slices.Sorted(maps.Keys(m.Dependencies)), slices.Sorted(maps.Keys(m.DevDependencies)))
}

// dependents checks the workspace's packages that depend on a file's own, after that one is built.
func dependents(project *source.Project, file string) (tasks []lang.Task) {
	home := project.Above(file, "package.json")
	own := readManifest(project, path.Join(home, "package.json"))
	for _, dir := range lang.Named(project, "package.json") {
		other := readManifest(project, path.Join(dir, "package.json"))
		if dir == home || !slices.Contains(other.needs(), own.Name) {
			continue
		}
		found := typeCheck(project, dir)
		for _, name := range []string{"typecheck", "build"} {
			if other.Scripts[name] != "" && found == nil {
				found = []lang.Task{{Dir: dir, Line: "npm run " + name}}
			}
		}
		if found != nil && own.Scripts["build"] != "" {
			way, _ := filepath.Rel(dir, home) // both are relative
			found[0].Line = "(cd " + shell.Join(way) + " && npm run build) && " + found[0].Line
		}
		tasks = append(tasks, found...)
	}
	return tasks
}

// yarnEntry matches a package and its version in Yarn's lock file, whose first format is Yarn's own.
var yarnEntry = regexp.MustCompile(`(?m)^"?(@?[^@\s"]+)@.*\r?\n {2}version:? "?([^\s"]+)`)

// locked returns the version of each package that a file would be given. Where pnpm or Yarn lock several, all are named.
func locked(project *source.Project, file string) map[string]string {
	versions := map[string]string{}
	if dir := project.Above(file, "package-lock.json"); dir != "" {
		nested := strings.TrimPrefix(path.Join(strings.TrimPrefix(project.Above(file, "package.json"), dir), "node_modules"), "/") + "/"
		entries := readManifest(project, path.Join(dir, "package-lock.json")).Packages
		for _, prefix := range []string{"node_modules/", nested} {
			for key, entry := range entries {
				if name, ok := strings.CutPrefix(key, prefix); ok {
					versions[name] = entry.Version
				}
			}
		}
		return versions
	}
	add := func(name, version string) { versions[name] = strings.TrimSpace(versions[name] + " " + version) }
	var pnpm struct{ Packages map[string]struct{} }
	_ = yaml.Unmarshal([]byte(lang.Near(project, file, "pnpm-lock.yaml")), &pnpm) // what does not parse locks nothing
	for _, key := range slices.Sorted(maps.Keys(pnpm.Packages)) {
		key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(") // its peers follow
		if at := strings.LastIndexByte(key, '@'); at > 0 {
			add(key[:at], key[at+1:])
		}
	}
	for _, m := range yarnEntry.FindAllStringSubmatch(lang.Near(project, file, "yarn.lock"), -1) {
		add(m[1], m[2])
	}
	return versions
}

var installs = regexp.MustCompile(`^(npm|pnpm|yarn) (ci|i|install)\b`)

// stale reads each installed package's own manifest, since "npm ls" may answer from a list that is out of date.
func stale(_ context.Context, s lang.Site, file string) *diag.Environment {
	file = cmp.Or(file, path.Join(s.Dir, "package.json"))
	versions := locked(s.Project, file)
	for _, name := range readManifest(s.Project, path.Join(s.Project.Above(file, "package.json"), "package.json")).needs() {
		inside := "node_modules/" + name + "/package.json"
		has, want := readManifest(s.Project, path.Join(s.Project.Above(file, inside), inside)).Version, versions[name]
		if has != "" && want != "" && !slices.Contains(strings.Fields(want), has) && !strings.HasPrefix(want, "0.0.0-use") &&
			!s.Runs(installs) {
			cure := adding(s.Project, diag.Diagnostic{Place: diag.Place{File: file}, Name: name})
			if cure == "npm install" {
				cure = "npm ci" // install would trust its own list of what is there
			}
			return &diag.Environment{Cause: fmt.Sprintf("%s %s is installed, and the lock file has %s.", name, has, want), Cure: cure}
		}
	}
	return nil
}
