package main

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

var (
	manifestFile = regexp.MustCompile(`(^|/)(go\.mod|Cargo\.toml|package\.json|pyproject\.toml|setup\.(py|cfg)|` +
		`[\w-]*requirements[\w/-]*\.(txt|in))$`)
	lockFile = regexp.MustCompile(`(^|/)(go\.sum|(Cargo|yarn|poetry|uv|pdm)\.lock|package-lock\.json|pnpm-lock\.yaml)$`)

	// lowerBound finds the version in "^1.2", ">= 1.2, < 2" or "1.2.*".
	lowerBound        = regexp.MustCompile(`^[\^~>= ]*(\d+(?:\.\d+)*(?:-[\w.]+)?)`)
	pythonRequirement = regexp.MustCompile(`([A-Za-z][\w.-]*)(?:\[[\w, -]*\])?[ (]*(?:<[\d.]+, *)?[>=~]= *(\d+(?:\.\d+)*)`)
	digits            = regexp.MustCompile(`\d+`)
)

// dependencies returns the least version that a manifest allows of each direct dependency.
// A Go module is named without its major version. A manifest that does not parse has none.
func dependencies(file string, content []byte) map[string]string {
	versions := map[string]string{}
	var table map[string]any
	switch path.Base(file) {
	case "go.mod":
		mod, err := modfile.ParseLax(file, content, nil)
		if err != nil {
			return nil
		}
		for _, r := range mod.Require {
			if name, _, _ := module.SplitPathVersion(r.Mod.Path); !r.Indirect {
				versions[name] = strings.TrimSuffix(strings.TrimPrefix(r.Mod.Version, "v"), "+incompatible")
			}
		}
	case "package.json":
		_ = json.Unmarshal(content, &table)
	case "Cargo.toml":
		_ = toml.Unmarshal(content, &table)
	case "pyproject.toml":
		_ = toml.Unmarshal(content, &table) // Poetry has tables of dependencies
		fallthrough
	default:
		for _, m := range pythonRequirement.FindAllStringSubmatch(string(content), -1) {
			versions[strings.ToLower(m[1])] = m[2]
		}
	}
	addDependencies(versions, "", table)
	delete(versions, "python")
	return versions
}

// addDependencies reads the tables, at any depth, that have a name such as devDependencies or build-dependencies.
func addDependencies(versions map[string]string, name string, table map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, _ := table[key].(map[string]any)
		if !strings.HasSuffix(strings.ToLower(name), "dependencies") {
			addDependencies(versions, key, inner)
			continue
		}
		requirement, _ := table[key].(string)
		if inner != nil && inner["path"] == nil { // one with a path is a part of the project
			requirement, _ = inner["version"].(string)
		}
		if renamed, ok := inner["package"].(string); ok {
			key = renamed
		}
		if m := lowerBound.FindStringSubmatch(requirement); m != nil {
			versions[strings.ToLower(key)] = m[1]
		}
	}
}

// numbers returns the parts of a version, so that 1.2 equals 1.2.0.
func numbers(version string) []int {
	parts := make([]int, 4)
	for i, text := range digits.FindAllString(version, len(parts)) {
		parts[i], _ = strconv.Atoi(text) // one that overflows is the greatest
	}
	return parts
}
