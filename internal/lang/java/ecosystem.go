package java

import (
	"strings"

	"github.com/darn/darn/internal/lang"
)

var ecosystemPart = lang.Ecosystem{
	Name:       "java",
	Compilers:  []lang.Compiler{{Name: "javac", For: "Java", Install: "apt install default-jdk"}},
	Programs:   strings.Fields("java javac ant"),
	Installers: []string{"mvnw", "gradlew"},
	Manifests:  []string{"build.gradle", "build.gradle.kts"},
	Usual: lang.ByManifest(
		lang.Usual{File: "mvnw", Command: "./mvnw test", Rank: lang.BuildSystem},
		lang.Usual{File: "pom.xml", Command: "mvn test", Rank: lang.BuildSystem},
		lang.Usual{File: "gradlew", Command: "./gradlew test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle", Command: "gradle test", Rank: lang.BuildSystem},
		lang.Usual{File: "build.gradle.kts", Command: "gradle test", Rank: lang.BuildSystem},
	),
}
