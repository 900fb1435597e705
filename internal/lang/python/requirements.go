package python

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var manifestName = regexp.MustCompile(`^(pyproject\.toml|uv\.lock|poetry\.lock|setup\.(py|cfg)|[\w.-]*(requirements|` +
	`constraints)[\w.-]*\.(txt|in))$`)

// A requirement is a package with the versions that a manifest allows. spec stands at an offset of the file.
type requirement struct {
	name, extras, spec string
	file               string
	at                 int
	optional           bool
}

const requirementText = `([A-Za-z][\w.-]*)(\[[\w, -]*\])? *\(?((?:[=~<>!]=?=? *[\w.*+!]+ *,? *)*)`

var (
	requirementLine   = regexp.MustCompile(`(?m)^\x{FEFF}?[ \t]*` + requirementText + `(?:$|[;#\\\r])`)
	quotedRequirement = regexp.MustCompile(`["']` + requirementText + `\)? *["';]`)
	poetryRequirement = regexp.MustCompile(`(?m)^"?([\w.-]+)"? *= *(\{[^}\n]*?version *= *)?"([\^~<>=\d*][^"]*)"`)
)

func normal(distribution string) string {
	return strings.ToLower(strings.NewReplacer("_", "-", ".", "-").Replace(distribution))
}

// requirementFiles returns the manifests in a folder, and in its folder "requirements".
func requirementFiles(project *source.Project, dir string) []string {
	return slices.DeleteFunc(slices.Clone(project.Files()), func(file string) bool {
		listed := path.Dir(file) == path.Join(dir, "requirements") && path.Ext(file) == ".txt"
		return !listed && (path.Dir(file) != dir || !manifestName.MatchString(path.Base(file)) || path.Ext(file) == ".lock")
	})
}

func requirements(project *source.Project, dir string) (found []requirement) {
	for _, file := range requirementFiles(project, dir) {
		src := project.Read(file)
		patterns, declared := []*regexp.Regexp{requirementLine}, map[string]bool(nil)
		if ext := path.Ext(file); ext == ".toml" {
			patterns, declared = []*regexp.Regexp{quotedRequirement, poetryRequirement}, declaredIn(src)
		} else if ext == ".py" {
			patterns = []*regexp.Regexp{quotedRequirement}
		}
		for _, pattern := range patterns {
			for _, m := range pattern.FindAllSubmatchIndex(src, -1) {
				r := requirement{
					name: normal(string(src[m[2]:m[3]])), spec: strings.TrimRight(string(src[m[6]:m[7]]), " ,"), file: file, at: m[6],
				}
				if m[4] >= 0 && pattern != poetryRequirement {
					r.extras = string(src[m[4]:m[5]])
				}
				if path.Ext(file) == ".cfg" && !requiresSetting.Match(src[:m[2]]) {
					continue
				}
				always, isDeclared := declared[r.name]
				// Outside a plain list, a bare word may be anything.
				isPlain := path.Ext(file) == ".txt" || path.Ext(file) == ".in"
				if r.optional = declared != nil && !always || isExtra.Match(src[:m[2]]); isPlain || declared == nil && r.spec != "" ||
					isDeclared && (r.spec != "" || isBare(src, m)) {
					found = append(found, r)
				}
			}
		}
	}
	return found
}

// These match all that stands before a requirement in a setup.cfg, and before one of an extra there or in a setup.py.
var (
	requiresSetting = regexp.MustCompile(`(\ninstall_requires *=.*|\[options\.extras_require\][^\[]*\n\w.*)(\n([ \t#].*|\r?))*\n[ \t]+$`)
	isExtra         = regexp.MustCompile(`\[options\.extras_require\](\n[^\[].*|\n|\r)*$|(extras|tests)_require *=[^)]*$`)
)

var keyOrTable = regexp.MustCompile(`(?m)^(\[.*\]|[\w-]+ *=)`)

// isBare reports whether a quoted name without versions stands under a key or in a table of dependencies.
func isBare(src []byte, m []int) bool {
	above := keyOrTable.FindAllString(string(src[:m[0]]), -1)
	for i, heading := range slices.Backward(above) {
		if isTable := heading[0] == '['; strings.Contains(heading, "dependenc") && (isTable || i == len(above)-1) {
			return true
		} else if isTable {
			break
		}
	}
	return false
}

// declaredIn returns the packages that a pyproject.toml declares, and for each whether it is always installed.
func declaredIn(src []byte) map[string]bool {
	var manifest struct {
		Project struct {
			Dependencies []string
			Optional     map[string][]string `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
		Tool   struct {
			Poetry struct {
				Dependencies map[string]any
				Group        map[string]struct{ Dependencies map[string]any }
			}
		}
	}
	_ = toml.Unmarshal([]byte(strings.TrimPrefix(string(src), source.BOM)), &manifest) // what does not parse declares nothing
	declared := map[string]bool{}
	add := func(always bool, texts ...string) {
		for _, text := range texts {
			declared[normal(requirementName.FindString(text))] = always
		}
	}
	for _, list := range manifest.Project.Optional {
		add(false, list...)
	}
	for _, item := range slices.Concat(slices.Collect(maps.Values(manifest.Groups))...) {
		text, _ := item.(string)
		add(false, text)
	}
	for _, group := range manifest.Tool.Poetry.Group {
		add(false, slices.Collect(maps.Keys(group.Dependencies))...)
	}
	add(true, slices.AppendSeq(manifest.Project.Dependencies, maps.Keys(manifest.Tool.Poetry.Dependencies))...)
	delete(declared, "python")
	return declared
}

func list(project *source.Project, dir string) (packages []lang.Package) {
	byName := map[string]lang.Package{}
	for _, r := range requirements(project, dir) {
		version, open := lang.Floor(r.spec)
		if old, seen := byName[r.name]; !seen || old.Open && (!open || old.Version == "") || strings.HasPrefix(r.spec, "==") {
			byName[r.name] = lang.Package{Name: r.name, Version: version, Dir: dir, Direct: true, Open: open}
		}
	}
	for _, locked := range lang.Locked([]byte(lang.Near(project, path.Join(dir, "x"), "uv.lock", "poetry.lock"))) {
		from, _ := locked.Source.(map[string]any)
		if name := normal(locked.Name); from["editable"] == nil && from["virtual"] == nil {
			byName[name] = lang.Package{Name: name, Version: locked.Version, Dir: dir, Direct: byName[name].Direct}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		packages = append(packages, byName[name])
	}
	return packages
}

// require returns the edits with which the manifests ask for a version. Without a lock file, only a new line can hold back
// a package that they do not name.
func require(project *source.Project, p lang.Package, version string, exact, unlocked bool) (edits patch.Patch) {
	for _, r := range requirements(project, p.Dir) {
		spec := (lang.Packages{ZeroBreaks: true}).Require(r.spec, version)
		switch {
		case r.name != p.Name:
			continue
		case exact && !strings.HasPrefix(r.spec, "^"):
			spec = "==" + version
		case exact:
			spec = version
		case r.spec == "" && unlocked:
			spec = ">=" + version
		}
		edits = edits.With(patch.Edit{File: r.file, Start: r.at, End: r.at + len(r.spec), Text: spec})
	}
	if file := path.Join(p.Dir, "requirements.txt"); edits == nil && exact && project.Read(file) != nil {
		return patch.Patch{patch.Insert(file, 0, p.Name+"=="+version+"\n")}
	}
	return edits
}

// pins returns the versions at which the project holds its packages.
func pins(project *source.Project, file string) map[string]string {
	versions := map[string]string{}
	for _, name := range []string{"uv.lock", "poetry.lock", "requirements.txt", "pyproject.toml"} {
		dir := project.Above(file, name)
		note := func(name, version string) {
			if old, seen := versions[name]; seen && old != version {
				version = "" // one that has several is left out
			}
			versions[name] = version
		}
		for _, p := range lang.Locked(project.Read(path.Join(dir, name))) {
			note(normal(p.Name), p.Version)
		}
		for _, r := range requirements(project, dir) {
			version, exact := strings.CutPrefix(r.spec, "==")
			_, end := source.LineAt(project.Read(r.file), r.at)
			if exact && r.file == path.Join(dir, name) && !strings.ContainsAny(string(project.Read(r.file)[r.at:end]), ";*") {
				note(r.name, strings.TrimSpace(version))
			}
		}
		if len(versions) > 0 {
			break
		}
	}
	return versions
}
