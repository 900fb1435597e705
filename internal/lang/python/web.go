package python

import (
	"bytes"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var application = regexp.MustCompile(`(?m)^(\w+)(?:: *\w+)? *= *(Flask|FastAPI|Starlette)\(`)

func webApp(project *source.Project, dir string) lang.WebApp {
	read := func(file string) []byte {
		return bytes.TrimPrefix(project.Read(path.Join(dir, file)), []byte(source.BOM))
	}
	python := "python3"
	for _, own := range []string{"venv/bin/python", ".venv/bin/python"} {
		if _, err := os.Stat(filepath.Join(project.Root(), dir, own)); err == nil {
			python = own
		}
	}
	if python == "python3" && read("uv.lock") != nil {
		python = "uv run python"
	}
	start := func(line string) lang.WebApp { return lang.WebApp{Start: python + " " + line, Rank: lang.Convention} }
	if bytes.Contains(read("manage.py"), []byte("django")) {
		return start("manage.py runserver --noreload 127.0.0.1:$PORT")
	}
	if bytes.Contains(read(".flaskenv"), []byte("FLASK_APP")) {
		return start("-m flask run --port $PORT")
	}
	for _, file := range []string{"app.py", "wsgi.py", "main.py", "server.py", "app/main.py", "app/__init__.py"} {
		module := strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"), "/", ".")
		switch m := application.FindSubmatch(read(file)); {
		case m != nil && string(m[2]) != "Flask":
			return start("-m uvicorn " + module + ":" + string(m[1]) + " --port $PORT")
		case m != nil, bytes.Contains(read(file), []byte("Flask(")) && bytes.Contains(read(file), []byte("def create_app(")):
			return start("-m flask --app " + module + " run --port $PORT")
		}
	}
	return lang.WebApp{}
}
