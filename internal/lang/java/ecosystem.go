package java

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:       "java",
	Compilers:  []lang.Compiler{{Name: "javac", For: "Java", Install: "apt install default-jdk"}},
	Programs:   strings.Fields("java javac ant"),
	Installers: []string{"mvnw", "gradlew"},
	Manifests:  []string{"build.gradle", "build.gradle.kts"},
	Caches: lang.Caches{
		Variables: []string{"GRADLE_USER_HOME"},
		Home:      []string{".gradle", ".m2"},
		Downloads: lang.DownloadsIn("pom.xml", "", ".m2", "repository"),
		Products:  []string{"target", "build", ".gradle"},
		Harmless:  `CLASSPATH|(JAVA|JDK|MAVEN|GRADLE)_\w*`,
		Env:       viewEnv,
		Links:     gradleLinks,
	},
	Web: webApp,
	Usual: lang.ByManifest(
		lang.Usual{File: "mvnw", Command: "./mvnw test", Rank: lang.BuildSystem},
		lang.Usual{File: "pom.xml", Command: "mvn test", Rank: lang.BuildSystem},
		lang.Usual{File: "gradlew", Command: "./gradlew test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle", Command: "gradle test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle.kts", Command: "gradle test", Rank: lang.BuildSystem},
	),
}

func viewEnv(v lang.View) (env []string) {
	if extra := v.Extra("MAVEN_OPTS"); extra != "" {
		env = []string{"MAVEN_OPTS=" + extra + " " + v.User("MAVEN_OPTS")}
	}
	if v.Cache == "" {
		return env
	}
	return append(env,
		// Java does not read TMPDIR.
		"JAVA_TOOL_OPTIONS="+strings.TrimSpace(cmp.Or(v.Extra("JAVA_TOOL_OPTIONS"),
			v.User("JAVA_TOOL_OPTIONS"))+" -Djava.io.tmpdir="+v.Temp),
		"GRADLE_USER_HOME="+filepath.Join(v.Cache, "gradle"), "GRADLE_RO_DEP_CACHE="+filepath.Join(gradleHome(v), "caches"),
	)
}

func gradleHome(v lang.View) string {
	return cmp.Or(v.User("GRADLE_USER_HOME"), filepath.Join(v.User("HOME"), ".gradle"))
}

// gradleLinks gives Gradle the user's settings, and the versions and JDKs that it has downloaded. Their locks must be writable.
func gradleLinks(v lang.View) map[string]string {
	home, links := gradleHome(v), map[string]string{}
	versions, _ := fs.Glob(os.DirFS(home), "wrapper/dists/*/*/*")
	jdks, _ := fs.Glob(os.DirFS(home), "jdks/*")
	for _, name := range slices.Concat([]string{"gradle.properties", "init.gradle", "init.gradle.kts", "init.d"}, versions, jdks) {
		if kind := filepath.Ext(name); kind != ".lck" && kind != ".lock" && kind != ".part" {
			links[filepath.Join("gradle", name)] = filepath.Join(home, name)
		}
	}
	return links
}
