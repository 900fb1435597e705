package rust

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var packagesPart = lang.Packages{
	Files: regexp.MustCompile(`^Cargo\.(toml|lock)$`), List: list, Manager: managerOf, Releases: releases, ZeroBreaks: true,
	Sources: func(_ context.Context, _ lang.Site, p lang.Package) string {
		// Each package's id is followed by its manifest. Of several versions, the one that is nearest to the asked one comes first.
		return `cargo metadata --format-version 1 | grep -o '"name":"[^"]*","version":"[^"]*","id"\|"manifest_path":"[^"]*"' |` +
			` grep -A1 -F ` +
			shell.Join(`"name":"`+p.Name+`","version":"`+series.Series(p.Version)+".") +
			` | sed -n 's|"manifest_path":"\(.*\)/Cargo.toml"|\1|p' | head -n 1; echo .`
	},
	Module: func(p lang.Package, file string) string {
		rest, ok := strings.CutPrefix(strings.TrimSuffix(strings.TrimSuffix(file, ".rs"), "/mod"), "src/")
		if !ok {
			return ""
		}
		return strings.TrimSuffix(crateOf(p)+"::"+strings.ReplaceAll(rest, "/", "::"), "::lib")
	},
	Owns: func(p lang.Package, module string) bool { return strings.HasPrefix(module+"::", crateOf(p)+"::") },
	Reimport: func(s *lang.ErrorSite, module, name string) (patch.Patch, string) {
		s.Error.Name = name
		return patch.Patch{sourceOf(s, module, nil).Edit}, name
	},
	IsPrivate: func(name string) bool { return strings.HasPrefix(name, "__") },
	Migrations: []lang.Migration{{Package: "Rust",
		Line: func(string) string { return "cargo fix --allow-dirty --allow-no-vcs --broken-code" }}},
	Release: lang.Release{
		Name: "Rust", Running: "rustc --version",
		Named: regexp.MustCompile(`^Cargo\.toml\nedition *= *"(\d+)|^rust-toolchain.*\n(?:channel *= *")?(1\.\d+)|\b(?:rust|` +
			`toolchain)["']?\s*[: ]\s*["']?(1\.\d+)`),
	},
}

var series = lang.Packages{ZeroBreaks: true}

func crateOf(p lang.Package) string { return strings.ReplaceAll(p.Name, "-", "_") }

// A requirement is a crate with the versions that a manifest allows. spec stands at an offset of the file.
type requirement struct {
	name, spec, file string
	at               int
}

var (
	tableHeading = regexp.MustCompile(`^[\s\x{feff}]*\[(?:.*\.)?([\w-]*dependencies)(?:\.([\w-]+))?\]|^\s*\[`)
	dependency   = regexp.MustCompile(`^\s*([\w-]+)(?:\.version)? *= *(?:\{.*?\bversion *= *)?"([^"]*)"`)
)

// requirements reads the manifests at and under a folder, as those of a workspace are.
func requirements(project *source.Project, dir string) (found []requirement) {
	for _, home := range lang.Named(project, "Cargo.toml") {
		if dir != "." && !strings.HasPrefix(home+"/", dir+"/") {
			continue
		}
		file, at, table := path.Join(home, "Cargo.toml"), 0, []string{"", "", ""}
		for line := range strings.Lines(string(project.Read(file))) {
			if m := tableHeading.FindStringSubmatch(line); m != nil {
				table = m
			} else if m := dependency.FindStringSubmatchIndex(line); m != nil && table[1] != "" &&
				(table[2] == "" || line[m[2]:m[3]] == "version") {
				found = append(found, requirement{cmp.Or(table[2], line[m[2]:m[3]]), line[m[4]:m[5]], file, at + m[4]})
			}
			at += len(line)
		}
	}
	return found
}

func list(project *source.Project, dir string) (packages []lang.Package) {
	locked := lang.Locked([]byte(lang.Near(project, path.Join(dir, "Cargo.toml"), "Cargo.lock")))
	add := func(p lang.Package) {
		if !slices.ContainsFunc(packages, func(other lang.Package) bool { return other.Name == p.Name }) {
			packages = append(packages, p)
		}
	}
	for _, r := range requirements(project, dir) {
		version, _ := lang.Floor(r.spec)
		for _, l := range locked {
			if l.Name == r.name && (series.Series(l.Version) == series.Series(version) || strings.ContainsAny(r.spec, "*>")) {
				version = l.Version
			}
		}
		add(lang.Package{Name: r.name, Version: version, Dir: dir, Direct: true})
	}
	for _, l := range slices.Backward(locked) {
		if l.Source != nil {
			add(lang.Package{Name: l.Name, Version: l.Version, Dir: dir})
		}
	}
	return packages
}

func managerOf(s lang.Site) lang.Manager {
	set := func(moves []lang.Move, exact bool) (edits patch.Patch, line string) {
		// The first call resolves the new requirements, which may then be locked at later versions than are asked for.
		line = "cargo fetch -q"
		for _, m := range moves {
			now := m.Version
			for _, r := range requirements(s.Project, m.Dir) {
				spec := series.Require(r.spec, m.To)
				if exact && s.Project.Above(r.file, "Cargo.lock") == "" {
					spec = "=" + m.To
				}
				if r.name == m.Name {
					edits, now = append(edits, patch.Edit{File: r.file, Start: r.at, End: r.at + len(r.spec),
						Text: spec}), series.Series(m.To)
				}
			}
			line += " && cargo update -q " + shell.Join(m.Name+"@"+now, "--precise", m.To)
		}
		return edits, line + " && cargo fetch -q"
	}
	return lang.Manager{Install: "cargo fetch -q", Sync: "cargo fetch", Set: set}
}

// releases asks for the newest version, and then for the newest of each series before it. Within a project cargo would tell its own.
func releases(ctx context.Context, s lang.Site, p lang.Package) ([]string, error) {
	ask := func(spec string) ([]string, error) {
		return s.Listed(ctx, p.Dir, `cd "$(mktemp -d)" && cargo info -q --color never `+shell.Join(spec)+
			` >info && sed -n 's/^version: \([^ ]*\).*/\1/p' info`)
	}
	versions, err := ask(p.Name)
	if err != nil || len(versions) == 0 {
		return nil, err
	}
	from, newest := lang.Numbers(p.Version), lang.Numbers(versions[0])
	for major := max(from[0], 1); major < newest[0]; major++ {
		more, _ := ask(fmt.Sprint(p.Name, "@", major)) // a series may have been left out
		versions = append(versions, more...)
	}
	for minor := from[1]; from[0] == 0 && (newest[0] > 0 || minor < newest[1]); minor++ {
		more, missing := ask(fmt.Sprint(p.Name, "@0.", minor))
		if versions = append(versions, more...); missing != nil && newest[0] > 0 {
			break
		}
	}
	return versions, nil
}
