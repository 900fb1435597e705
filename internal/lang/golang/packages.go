package golang

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var packagesPart = lang.Packages{
	Files: regexp.MustCompile(`^go\.(mod|sum)$`), List: list, Releases: releases,
	Manager: func(s lang.Site) lang.Manager {
		m := lang.Manager{Install: download, Sync: "go mod download", Set: set}
		if m.Tidy = "go mod tidy" + revendor; s.Project.Read(path.Join(s.Dir, "vendor/modules.txt")) != nil {
			m.Sync = "go mod vendor"
		}
		return m
	},
	Sources: func(_ context.Context, _ lang.Site, p lang.Package) string {
		return "go mod download " + shell.Join(p.Path) + " >&2; go list -mod=mod -m -f '{{.Dir}}' " + shell.Join(p.Path) + " && echo ."
	},
	Module: func(p lang.Package, file string) string {
		if strings.Contains("/"+file, "/internal/") {
			return ""
		}
		return path.Join(p.Path, path.Dir(file))
	},
	Owns: func(p lang.Package, imported string) bool {
		return strings.HasPrefix(imported+"/", p.Name+"/") || strings.HasPrefix(imported, p.Name+".v")
	},
	Reimport: func(s *lang.ErrorSite, imported, name string) (patch.Patch, string) {
		for spec := range s.Root.All("import_spec") {
			if pathOf(spec) == imported {
				return nil, nameOf(spec) + "." + name
			}
		}
		return patch.Patch{addSpec(s, `"`+imported+`"`)}, path.Base(majorVersion.ReplaceAllString(imported, "")) + "." + name
	},
	IsPrivate:  func(name string) bool { return !ast.IsExported(name) },
	Retarget:   retarget,
	Migrations: []lang.Migration{{Line: func(string) string { return "go fix -inline ./..." }}},
	Release: lang.Release{
		Name: "Go", Running: "go env GOVERSION",
		Named: regexp.MustCompile(`^go\.mod\n(?:go |toolchain go)(1\.\d+)|\b(?:golang|go-version)["']?\s*[: ]\s*["'\[]*(1\.\d+)`),
	},
}

// list names each module without its major version. Where two are required, the later counts.
func list(project *source.Project, dir string) (found []lang.Package) {
	for _, r := range readManifest(project.Read(path.Join(dir, "go.mod"))).Require {
		name, _, _ := module.SplitPathVersion(r.Mod.Path)
		p := lang.Package{Name: cmp.Or(name, r.Mod.Path), Version: r.Mod.Version, Dir: dir, Direct: !r.Indirect, Path: r.Mod.Path}
		at := slices.IndexFunc(found, func(other lang.Package) bool { return other.Name == p.Name })
		switch {
		case at < 0:
			found = append(found, p)
		case p.Direct && !found[at].Direct, p.Direct == found[at].Direct && lang.CompareVersions(p.Version, found[at].Version) > 0:
			found[at] = p
		}
	}
	return found
}

// pathAt returns a module's path at a version.
func pathAt(p lang.Package, version string) string {
	switch major := lang.Numbers(version)[0]; {
	case strings.HasPrefix(p.Name, "gopkg.in/"):
		return fmt.Sprint(p.Name, ".v", major)
	case major < 2 || strings.HasSuffix(version, "+incompatible"):
		return p.Name
	default:
		return fmt.Sprint(p.Name, "/v", major)
	}
}

// releases also tries the paths of later major versions, until one does not exist.
func releases(ctx context.Context, s lang.Site, p lang.Package) ([]string, error) {
	ask := func(modulePath string) ([]string, error) {
		return s.Listed(ctx, p.Dir, `go list -mod=mod -m -versions -f '{{.Versions}} {{.Version}}' `+shell.Join(modulePath+"@latest"))
	}
	versions, err := ask(cmp.Or(p.Path, p.Name))
	for major := max(lang.Numbers(p.Version)[0], 1) + 1; err == nil; major++ {
		more, missing := ask(pathAt(p, fmt.Sprint("v", major)))
		if versions = append(versions, more...); missing != nil {
			break
		}
	}
	return versions, err
}

const (
	revendor = " && if [ -d vendor ]; then go mod vendor; fi"
	download = "go list -mod=mod -e -deps -test ./... >/dev/null" + revendor
)

// set expects the imports to have their new paths. An old major version then goes, which the go command would keep.
func set(moves []lang.Move, _ bool) (patch.Patch, string) {
	var lines []string
	for _, m := range moves {
		if pathAt(m.Package, m.To) != m.Path {
			lines = append(lines, "go mod edit "+shell.Join("-droprequire="+m.Path))
		}
	}
	get := "go get " + lang.Each(moves, func(m lang.Move) []string { return []string{pathAt(m.Package, m.To) + "@" + m.To} })
	return nil, strings.Join(append(lines, get, download), " && ")
}

// retarget follows a module to its new major path.
func retarget(f *lang.File, from, to lang.Package) (edits patch.Patch) {
	to.Path = cmp.Or(to.Path, pathAt(to, to.Version))
	for spec := range f.Root.All("import_spec") {
		rest, ok := strings.CutPrefix(pathOf(spec)+"/", from.Path+"/")
		if ok && from.Path != to.Path && !strings.HasPrefix(pathOf(spec)+"/", to.Path+"/") || ok && len(from.Path) > len(to.Path) {
			edits = append(edits, f.Replace(spec.Child("path"), "%q", path.Join(to.Path, rest)))
		}
	}
	return edits
}
