package java

import (
	"bytes"
	"path"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

func webApp(project *source.Project, dir string) lang.WebApp {
	has := func(file, text string) bool { return bytes.Contains(project.Read(path.Join(dir, file)), []byte(text)) }
	app := lang.WebApp{Static: "src/main/resources/static", Rank: lang.BuildSystem}
	switch {
	case has("pom.xml", "spring-boot"):
		app.Start = "mvn spring-boot:run -Dspring-boot.run.arguments=--server.port=$PORT"
	case has("build.gradle", "org.springframework.boot"), has("build.gradle.kts", "org.springframework.boot"):
		if app.Start = "gradle bootRun --args=--server.port=$PORT"; project.Read(path.Join(dir, "gradlew")) != nil {
			app.Start = "./gradlew bootRun --args=--server.port=$PORT"
		}
	}
	return app
}
