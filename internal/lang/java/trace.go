package java

import (
	"cmp"
	_ "embed"
	"path"

	"github.com/darn/darn/internal/lang"
)

//go:embed DarnMarks.java
var marksSource []byte

var tracer = lang.Tracer{
	Hit:    "darnmarks.DarnMarks.hit(%d)",
	Beyond: func(t lang.TestRun, file string) bool { return moduleOf(t, file) != moduleOf(t, t.Files[0]) },
	Equip: func(t lang.TestRun, _ map[string][]byte) lang.Rig {
		// With no build tool, javac looks for a class that it lacks in the folder where it runs.
		root := t.Dir
		if module := moduleOf(t, t.Files[0]); module != "" {
			root = path.Join(module, "src/main/java")
		}
		files := map[string][]byte{path.Join(root, "darnmarks/DarnMarks.java"): marksSource}
		return lang.Rig{Files: files, Env: []string{quickStart, "MAVEN_OPTS=" + deepStack}}
	},
}

func moduleOf(t lang.TestRun, file string) string {
	return cmp.Or(t.Project.Above(file, "pom.xml"), t.Project.Above(file, "build.gradle"), t.Project.Above(file, "build.gradle.kts"))
}
