package java

import (
	"cmp"
	"path/filepath"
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
	},
	Usual: lang.ByManifest(
		lang.Usual{File: "mvnw", Command: "./mvnw test", Rank: lang.BuildSystem},
		lang.Usual{File: "pom.xml", Command: "mvn test", Rank: lang.BuildSystem},
		lang.Usual{File: "gradlew", Command: "./gradlew test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle", Command: "gradle test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle.kts", Command: "gradle test", Rank: lang.BuildSystem},
	),
}

func viewEnv(v lang.View) []string {
	if v.Cache == "" {
		return nil
	}
	own := cmp.Or(v.User("GRADLE_USER_HOME"), filepath.Join(v.User("HOME"), ".gradle"))
	return []string{"GRADLE_USER_HOME=" + filepath.Join(v.Cache, "gradle"), "GRADLE_RO_DEP_CACHE=" + filepath.Join(own, "caches")}
}
