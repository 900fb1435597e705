package java

import (
	"cmp"
	"context"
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
	Files: manifestName, List: list, Manager: managerOf, Releases: releases, Sources: sources,
	Module: func(_ lang.Package, file string) string {
		if strings.Contains(file, "/internal/") {
			return ""
		}
		return strings.ReplaceAll(path.Dir(file), "/", ".")
	},
	// A group's name only hints at its packages, so the files of the library decide.
	Owns: func(p lang.Package, module string) bool {
		group, artifact, _ := strings.Cut(p.Name, ":")
		return strings.HasPrefix(module, group) || slices.ContainsFunc(strings.Split(module, ".")[1:], func(word string) bool {
			return len(word) > 3 && strings.Contains(group+" "+artifact, word)
		})
	},
	Reimport: func(s *lang.ErrorSite, module, name string) (patch.Patch, string) {
		return patch.Patch{s.AddImport("import " + module + "." + name + ";")}, name
	},
	IsPrivate: func(string) bool { return false }, // the compiler sees to that
	Warn:      `export MAVEN_OPTS="$MAVEN_OPTS -Dmaven.compiler.showDeprecation=true" JDK_JAVAC_OPTIONS=-Xlint:deprecation; `,
	Release: lang.Release{
		Name: "JDK", Running: "javac --version",
		Named: regexp.MustCompile(`^\.java-version\n(\d+)|(?:<(?:maven\.compiler\.)?(?:release|source)>|<java\.version>|` +
			`JavaLanguageVersion\.of\(|` +
			`VERSION_(?:1_)?|java-version: *["']?|(?:jdk|temurin):)(?:1\.)?(\d+)`),
	},
}

var (
	manifestName = regexp.MustCompile(`^(pom\.xml|build\.gradle(\.kts)?|gradle\.properties|libs\.versions\.toml)$`)
	// Each of these has the groups "group", "artifact" and "version". A version may name a property.
	coordinates = []*regexp.Regexp{
		regexp.MustCompile(`<dependency>\s*<groupId>(?P<group>[^<]+)</groupId>\s*<artifactId>(?P<artifact>[^<]+)</artifactId>` +
			`(?:\s*<(?:type|scope|classifier)>[^<]*</\w+>)*\s*<version>(?P<version>[^<]+)</version>`),
		regexp.MustCompile(`["'](?P<group>[\w.-]+):(?P<artifact>[\w.-]+):(?P<version>[\w.${}-]+)["']`),
		regexp.MustCompile(`module *= *"(?P<group>[\w.-]+):(?P<artifact>[\w.-]+)", *version(?:\.ref)? *= *"(?P<version>[\w.-]+)"`),
	}
)

// A requirement is a library, and the place at which its version is written.
type requirement struct {
	name    string
	version patch.Edit
}

func requirements(project *source.Project, dir string) (found []requirement) {
	files := slices.DeleteFunc(slices.Clone(project.Files()), func(file string) bool {
		return !manifestName.MatchString(path.Base(file)) || dir != "." && !strings.HasPrefix(file, dir+"/")
	})
	for _, file := range files {
		src := project.Read(file)
		for _, pattern := range coordinates {
			for _, m := range pattern.FindAllSubmatchIndex(src, -1) {
				r := requirement{string(src[m[2]:m[3]]) + ":" + string(src[m[4]:m[5]]),
					patch.Edit{File: file, Start: m[6], End: m[7], Text: string(src[m[6]:m[7]])}}
				if r.version.Text[0] > '9' || r.version.Text[0] == '$' {
					r.version = property(project, append([]string{file}, files...), strings.Trim(r.version.Text, "${}"))
				}
				if r.version.Text != "" {
					found = append(found, r)
				}
			}
		}
	}
	return found
}

// property returns the first place at which a name is given a version.
func property(project *source.Project, files []string, name string) patch.Edit {
	pattern := regexp.MustCompile(`(?m)(?:<|^|\s|\.)` + regexp.QuoteMeta(name) + `(?:>| *= *["']?)(\d[\w.-]*)`)
	for _, file := range files {
		if m := pattern.FindSubmatchIndex(project.Read(file)); m != nil {
			return patch.Edit{File: file, Start: m[2], End: m[3], Text: string(project.Read(file)[m[2]:m[3]])}
		}
	}
	return patch.Edit{}
}

func list(project *source.Project, dir string) (packages []lang.Package) {
	if path.Base(dir) == "gradle" {
		dir = path.Dir(dir) // the catalogue belongs to the build above it
	}
	for _, r := range requirements(project, dir) {
		if !slices.ContainsFunc(packages, func(p lang.Package) bool { return p.Name == r.name }) {
			packages = append(packages, lang.Package{Name: r.name, Version: r.version.Text, Dir: dir, Direct: true})
		}
	}
	return packages
}

// Neither Maven nor Gradle has a command that sets a version. They fetch it with the next build.
func managerOf(s lang.Site) lang.Manager {
	m := lang.Manager{Sync: buildTool(s.Project, s.Dir, "mvn") + " test-compile"}
	m.Install = m.Sync + " --batch-mode --quiet -Dmaven.main.skip -Dmaven.test.skip"
	if s.Project.Read(path.Join(s.Dir, "pom.xml")) == nil {
		m = lang.Manager{Sync: buildTool(s.Project, s.Dir, "gradle") + " testClasses", Install: withGradleScript(s, gradleScript)}
	}
	m.Set = func(moves []lang.Move, _ bool) (edits patch.Patch, _ string) {
		for _, r := range requirements(s.Project, s.Dir) {
			if at := slices.IndexFunc(moves, func(m lang.Move) bool { return m.Name == r.name }); at >= 0 {
				r.version.Text = moves[at].To
				edits = edits.With(r.version)
			}
		}
		return edits, m.Install
	}
	return m
}

// releases reads the list that Maven fetches to find the newest release. Gradle tells only that one.
func releases(ctx context.Context, s lang.Site, p lang.Package) ([]string, error) {
	group, artifact, _ := strings.Cut(p.Name, ":")
	if s.Project.Read(path.Join(p.Dir, "pom.xml")) == nil {
		s.Dir = p.Dir
		return s.Listed(ctx, p.Dir, withGradleScript(s, `rootProject { tasks.register("darn") {
			def newest = configurations.detachedConfiguration(dependencies.create("`+p.Name+`:latest.release")).setTransitive(false)
			doLast { println newest.resolvedConfiguration.firstLevelModuleDependencies*.moduleVersion }
		} }`))
	}
	folder := `"$HOME"/.m2/repository/` + shell.Join(path.Join(strings.ReplaceAll(group, ".", "/"), artifact))
	mvn := buildTool(s.Project, p.Dir, "mvn")
	return s.Listed(ctx, p.Dir, "set -e; "+mvn+" --batch-mode --quiet --non-recursive --update-snapshots dependency:get "+
		shell.Join("-Dartifact="+p.Name+":RELEASE:pom", "-Dtransitive=false")+" >&2; grep -h '<version>' "+folder+"/maven-metadata*.xml")
}

// stubs has javap write each class of the jar "$jar" as if it were source.
const stubs = `jar tf "$jar" | sed -n '/[$]/d; /module-info/d; s/[.]class$//p' | xargs javap -public -cp "$jar" | ` +
	`awk '/^[a-z].* (class|interface|enum) .*[{]$/ { close(f); f = $0; sub(/.*(class|interface|enum) /, "", f); sub(/[ <].*/, "", f); ` +
	`gsub(/[.]/, "/", f); d = f; sub(/[/][^/]*$/, "", d); system("mkdir -p " d); f = f ".java" } ` +
	`f && !/^Compiled/ { gsub(/([a-z][a-z0-9_]*[.])+/, ""); gsub(/[,)]/, " p&"); sub(/[(] p[)]/, "()"); print > f }'`

// sources takes the jar of sources, for its comments, or else the declarations of the built one.
func sources(ctx context.Context, s lang.Site, p lang.Package) string {
	_, artifact, _ := strings.Cut(p.Name, ":")
	jar := ""
	for _, candidate := range classPath(ctx, s, path.Join(p.Dir, "x")) {
		if strings.HasPrefix(path.Base(candidate), artifact+"-"+p.Version) {
			jar = cmp.Or(jar, candidate)
		}
	}
	return `d=$(mktemp -d); jar=` + shell.Join(jar) + `; mvn --batch-mode --quiet --non-recursive dependency:copy -DoutputDirectory="$d" ` +
		shell.Join("-Dartifact="+p.Name+":"+p.Version+":jar:sources") + ` >&2; cd "$d" && { jar xf ./*.jar || ` + stubs +
		`; } >&2; pwd; echo .`
}
