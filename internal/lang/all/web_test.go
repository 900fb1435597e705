package all

import (
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestUsualStart(t *testing.T) {
	type files = map[string]string
	const vite = source.BOM + `{"scripts": {"dev": "vite --open", "start": "node ."}}`
	for want, project := range map[string]files{
		"":                            {"notes.txt": "none", "main.go": "package main"},
		"npm run dev -- --port $PORT": {"package.json": vite, "index.html": "."},
		"pnpm run dev --port $PORT":   {"package.json": vite, "pnpm-lock.yaml": "."},
		"npm run start":               {"package.json": `{"scripts": {"start": "vite build && node server.js"}}`},
		"python3 manage.py runserver --noreload 127.0.0.1:$PORT": {"manage.py": "import django", "package.json": vite},
		".venv/bin/python -m flask --app app run --port $PORT":   {"app.py": "app = Flask(__name__)\r\n", ".venv/bin/python": "."},
		"python3 -m uvicorn app.main:api --port $PORT":           {"app/main.py": "api = FastAPI()"},
		"go run .":                 {"main.go": `os.Getenv("PORT")`},
		"gunicorn -b :$PORT a:app": {"Procfile": "web: gunicorn -b :$PORT a:app\r\n"},
		"python3 -m http.server --bind 127.0.0.1 $PORT": {"index.html": "."},
	} {
		if got := Packs.WebApp(source.Open(testkit.Project(t, project)), ".").Start; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
