package java

import (
	"path"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Linters: lang.Called(`mvnw?( -\S+)* (spotless|checkstyle):check$|gradlew?( -\S+)* spotlessCheck$`),
	Fixers: []lang.Fixer{
		lang.Formats("mvn spotless:check", ``, ""), lang.Formats("mvnw spotless:check", ``, ""),
		lang.Formats("gradle spotlessCheck", ``, ""), lang.Formats("gradlew spotlessCheck", ``, ""),
		lang.Formats("google-java-format", `-n|--dry-run|--set-exit-if-changed`, "--replace"),
	},
	Dependents: dependents,
}

var hasProjects = regexp.MustCompile(`(?m)^\s*include\b`)

// dependents compiles a build of several modules as a whole.
func dependents(project *source.Project, file string) []lang.Task {
	if module := project.Above(file, "pom.xml"); module != "" && module != "." {
		top := project.Above(module, "pom.xml")
		if pom, _ := config.Parse("pom.xml", project.Read(path.Join(top, "pom.xml"))); pom.Has("project", "modules") {
			return []lang.Task{{Dir: top, Line: buildTool(project, top, "mvn") + " --batch-mode --quiet test-compile"}}
		}
	}
	for _, name := range []string{"settings.gradle", "settings.gradle.kts"} {
		if top := project.Above(file, name); hasProjects.Match(project.Read(path.Join(top, name))) {
			return []lang.Task{{Dir: top, Line: buildTool(project, top, "gradle") + " --quiet testClasses"}}
		}
	}
	return nil
}

// buildTool returns the project's wrapper of Maven or Gradle, or else the program itself.
func buildTool(project *source.Project, dir, name string) string {
	if project.Read(path.Join(dir, name+"w")) != nil {
		return "./" + name + "w"
	}
	return name
}
