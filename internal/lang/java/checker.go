package java

import (
	"context"
	_ "embed"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var checkerPart = lang.Checker{Ask: check, Values: true}

//go:embed Ask.java
var askSource []byte

// check has javac read the project's sources against the build's class path.
func check(ctx context.Context, s lang.Site, questions []lang.Question) []lang.Answer {
	sources := slices.DeleteFunc(slices.Clone(s.Project.Files()), func(file string) bool {
		return path.Ext(file) != ".java" || path.Base(file) == "module-info.java"
	})
	helper, list := path.Join(lang.RigDir, "Ask.java"), path.Join(lang.RigDir, "sources")
	argv := []string{"java", "-XX:TieredStopAtLevel=1", helper, strings.Join(classPath(ctx, s, questions[0].File), ":"), list}
	for _, q := range questions {
		argv = append(argv, string(q.Topic), q.File, strconv.Itoa(q.Line), strconv.Itoa(q.Character), q.Name, strconv.Itoa(q.Index))
	}
	s.Project = s.Project.With(map[string][]byte{helper: askSource, list: []byte(strings.Join(sources, "\n"))}).VouchedAs(s.Project)
	return s.AskHelper(ctx, lang.ToolCall{Argv: argv, Dir: "."}, questions)
}

const gradleScript = `allprojects { tasks.register("darn") {
	def jars = configurations.findByName("testCompileClasspath")?.incoming?.artifactView { lenient(true) }?.files
	doLast { println "testPath = [${jars?.join(", ")}]" }
} }`

// withGradleScript returns the line that runs the task "darn", which a script adds to the build.
func withGradleScript(s lang.Site, script string) string {
	return `d=$(mktemp -d) && echo ` + shell.Join(script) + ` >"$d/init.gradle" && ` +
		buildTool(s.Project, s.Dir, "gradle") + ` --quiet --init-script "$d/init.gradle" darn`
}

// jarList matches the class paths that Maven's compiler plug-in is given, and that gradleScript prints.
var jarList = regexp.MustCompile(`(?:testPath|compilePath|classpathElements) = \[(.*)\]`)

// classPath asks the build for its libraries. Maven tells them as it sets up its compiler, which takes no other plug-in.
func classPath(ctx context.Context, s lang.Site, file string) (jars []string) {
	var line string
	switch {
	case s.Project.Above(file, "pom.xml") != "":
		line = buildTool(s.Project, s.Dir, "mvn") + " --batch-mode -X -Dmaven.main.skip -Dmaven.test.skip test-compile | grep -F ' = ['"
	case lang.Near(s.Project, file, "build.gradle", "build.gradle.kts") != "":
		line = withGradleScript(s, gradleScript)
	default:
		return writtenClassPath(s)
	}
	out, _ := s.Ask(ctx, lang.ToolCall{Argv: shell.Argv(line)}) // without libraries, the JDK and the project are still known
	for _, m := range jarList.FindAllStringSubmatch(string(out.Stdout), -1) {
		jars = append(jars, strings.Split(m[1], ", ")...)
	}
	slices.Sort(jars)
	return slices.DeleteFunc(slices.Compact(jars), func(jar string) bool { return !strings.HasSuffix(jar, ".jar") })
}

// writtenClassPath returns the one with which the command itself calls javac.
func writtenClassPath(s lang.Site) []string {
	for _, call := range s.Calls() {
		at := slices.IndexFunc(call.Args, func(arg string) bool { return arg == "-cp" || arg == "-classpath" || arg == "--class-path" })
		if path.Base(call.Args[0]) == "javac" && at > 0 && at+1 < len(call.Args) {
			return call.Args[at+1 : at+2]
		}
	}
	return nil
}
