package java

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/script"
	"github.com/darn/darn/internal/lang"
)

// Surefire writes JUnit's XML, which readReports reads.
var maven = &lang.TestRunner{
	Programs: []string{"mvn"},
	Call:     lang.Called(`mvnw? (.* )?(\S+[:-])?(test|verify|package|install)`),
	Silent:   regexp.MustCompile(` -D(skipTests|maven\.test\.skip)`),
	NoTests:  regexp.MustCompile(`Tests are skipped\.`),
	Alone: func(call script.Call, t lang.TestRun) []string {
		test, _, _ := strings.Cut(t.Failure.Test, "(")
		// Not every Surefire can choose one row of a class with parameters.
		if strings.HasSuffix(test, "]") {
			test, _, _ = strings.Cut(test, "#")
		}
		// Half of so short a run would go to optimising Maven itself.
		const quickly = `MAVEN_OPTS="-XX:TieredStopAtLevel=1 ` + deepStack + ` ${MAVEN_OPTS-}"`
		return slices.Insert(lang.Appended(call, "-Dtest="+test, "-Dsurefire.failIfNoSpecifiedTests=false"), 0, quickly)
	},
	Some: func(call script.Call, files, names []string) []string {
		var chosen []string
		for _, file := range files {
			chosen = append(chosen, strings.TrimSuffix(path.Base(file), ".java")+"*#"+strings.Join(names, "+"))
		}
		return lang.Appended(call, "-Dtest="+strings.Join(chosen, ","), "-Dsurefire.failIfNoSpecifiedTests=false")
	},
	Settings: regexp.MustCompile(`^(pom\.xml|(maven|jvm)\.config)$`),
	Sniff:    regexp.MustCompile(`"surefire\.`),
}
