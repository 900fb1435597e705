package all

import (
	"testing"

	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/testkit"
)

func TestUsualCommand(t *testing.T) {
	type files = map[string]string
	for want, project := range map[string]files{
		"":                   {"sub/notes.txt": "none"},
		"pnpm test":          {"sub/package.json": `{"scripts": {"test": "vitest"}}`, "pnpm-lock.yaml": "a", "sub/go.mod": "module a"},
		"cargo test":         {"sub/Cargo.toml": "a", "sub/pyproject.toml": "a", "sub/tsconfig.json": "{}"},
		"python3 -m pytest":  {"sub/setup.py": "a", "sub/tsconfig.json": "{}", "sub/Makefile": "test:\n"},
		"make test":          {"sub/Makefile": source.BOM + "test: all\n"},
		"make":               {"sub/Makefile": "pretest: all\n"},
		"cd ../ && mvn test": {"pom.xml": "a", "sub/A.java": "class A {}"},
	} {
		if got := Packs.UsualCommand(source.Open(testkit.Project(t, project)), "sub"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
