package python

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/config"
	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Interpreters: map[string]string{".py": "python3"},
	Tests:        runTests,
	Linters: lang.Called(`ruff (check|format .*--(check|diff))|(black|isort) .*--(check\S*|diff)|flake8|pylint|mypy|pyright|ty check`,
		`uv|poetry|run|(\S*/)?python[\d.]*`),
	Fixers: []lang.Fixer{
		lang.Formats("ruff format", `--check|--diff`, ""),
		lang.Checks("ruff check", `--no-fix|--diff|--(no-)?unsafe-fixes|--fix`, "--fix --no-unsafe-fixes"),
		lang.Formats("black", `--check|--diff`, ""),
		lang.Formats("isort", `--check(-only)?|-c|--diff`, ""),
		lang.Checks("pre-commit run", `--show-diff-on-failure`, ""), // its hooks write as they check
	},
	Locks: []lang.Lock{
		{File: "uv.lock", Manifest: "pyproject.toml", Behind: regexp.MustCompile("uv\\.lock` needs to be updated"),
			Update: []string{"uv lock"}},
		{File: "poetry.lock", Manifest: "pyproject.toml", Behind: regexp.MustCompile(`pyproject\.toml changed significantly`),
			Update: []string{"poetry lock"}},
	},
	Format: format,
	Stale:  stale,
}

// runTests uses the project's own interpreter, and pytest if that has it.
func runTests(ctx context.Context, s lang.Site) string {
	python := interpreter(s)
	if s.Project.Read(path.Join(s.Dir, ".venv/pyvenv.cfg")) != nil {
		python = ".venv/bin/python"
	}
	if s.Words(ctx, python, "-c", `import importlib.util as u; print(u.find_spec("pytest").name)`) == nil {
		return shell.Join(python, "-m", "unittest")
	}
	return shell.Join(python, "-m", "pytest")
}

func format(ctx context.Context, s lang.Site, file string) ([]byte, bool) {
	read := func(names ...string) config.Settings {
		settings, _ := config.Parse(names[0], []byte(lang.Near(s.Project, file, names...)))
		return settings
	}
	project, ruff := read("pyproject.toml"), read("ruff.toml", ".ruff.toml")
	hooks := read(".pre-commit-config.yaml").Values("repos", "hooks", "id")
	if project.Has("tool", "black") || slices.Contains(hooks, "black") || strings.Contains(s.Command, "black --") {
		return s.Filtered(ctx, file, tool(s, "black"), "--quiet", "--stdin-filename", path.Base(file), "-"), true
	}
	chosen := project.Has("tool", "ruff", "format") || ruff.Has("format") || slices.Contains(hooks, "ruff-format") ||
		strings.Contains(s.Command, "ruff format")
	if chosen || project.Has("tool", "ruff") || ruff != nil {
		return s.Filtered(ctx, file, tool(s, "ruff"), "format", "--stdin-filename="+path.Base(file), "-"), chosen
	}
	return nil, false
}

var (
	installs  = regexp.MustCompile(`^(uv (run|sync)|tox|nox|poetry install|.*pip install)\b`)
	topImport = regexp.MustCompile(`(?m)^\s*(?:from|import) +(\w+)`)
)

const listVersions = `import importlib.metadata as m, sys
for name in sys.argv[1:]:
    for d in list(m.distributions(name=name))[:1]:
        print(name + "=" + d.version)`

// stale compares the pinned packages that the project's own code imports. The
// others are tools, whose versions often differ and do no harm.
func stale(ctx context.Context, s lang.Site, file string) *diag.Environment {
	held := pins(s.Project, file)
	if len(held) == 0 || s.Runs(installs) {
		return nil
	}
	used := map[string]bool{}
	for _, other := range s.Project.Files() {
		if path.Ext(other) != ".py" || isTest(other) || len(used) == len(held) {
			continue
		}
		for _, m := range topImport.FindAllSubmatch(s.Project.Read(other), -1) {
			top := string(m[1])
			if name := normal(cmp.Or(distributions[top], top)); held[name] != "" && name != "pytest" &&
				find(s.Project, &lang.ErrorSite{Site: s}, other, top) == "" {
				used[name] = true
			}
		}
	}
	for _, entry := range s.Words(ctx, append([]string{interpreter(s), "-c", listVersions}, slices.Sorted(maps.Keys(used))...)...) {
		if name, version, _ := strings.Cut(entry, "="); strings.TrimRight(version, ".0") != strings.TrimRight(held[name], ".0") {
			cure := cmp.Or(manager(s, file).sync, pip(s)+" "+name+"=="+held[name])
			return &diag.Environment{Cause: fmt.Sprintf("%s %s is installed, and the project holds it at %s.",
				name, version, held[name]), Cure: cure}
		}
	}
	return nil
}
