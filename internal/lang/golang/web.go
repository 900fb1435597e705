package golang

import (
	"bytes"
	"path"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

// webApp knows a program that takes its port from the environment.
func webApp(project *source.Project, dir string) lang.WebApp {
	for _, main := range []string{".", "./cmd/server", "./cmd/web"} {
		if bytes.Contains(project.Read(path.Join(dir, main, "main.go")), []byte(`"PORT"`)) {
			return lang.WebApp{Start: "go run " + main, Rank: lang.BuildSystem}
		}
	}
	return lang.WebApp{}
}
