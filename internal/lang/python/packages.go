package python

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/diag"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/lang"
)

var packagesPart = lang.Packages{
	Files: manifestName, List: list, Manager: managerOf, Releases: releases, ZeroBreaks: true,
	Sources: func(_ context.Context, s lang.Site, p lang.Package) string {
		return searchPath.FindString(s.Command) + shell.Join(interpreter(s), "-c", packagesScript, "sources", p.Name)
	},
	Provider: provider,
	Module: func(_ lang.Package, file string) string {
		module := strings.ReplaceAll(stemOf(strings.TrimSuffix(file, "i")), "/", ".")
		if strings.Contains("."+module, "._") {
			return ""
		}
		return module
	},
	Owns: func(p lang.Package, module string) bool {
		top, _, _ := strings.Cut(module, ".")
		return normal(cmp.Or(distributions[top], top)) == p.Name
	},
	Reimport: func(s *lang.ErrorSite, module, name string) (patch.Patch, string) {
		if module == "" {
			return patch.Patch{s.AddImport("import " + name)}, name
		}
		s.Error.Name = name
		return patch.Patch{sourceOf(s, "from "+module+" import "+name, nil).Edit}, name
	},
	IsPrivate: func(name string) bool { return strings.HasPrefix(name, "_") && !strings.HasSuffix(name, "__") },
	Warn:      `export PYTHONWARNINGS=always PYTEST_ADDOPTS="$PYTEST_ADDOPTS -W always"; `,
	Probe:     probeUses,
	Migrations: []lang.Migration{
		{
			Package: "pydantic", From: "2", Line: func(string) string {
				return withTool("bump-pydantic", "bump-pydantic --log-file /dev/null .")
			},
		},
		{Package: "numpy", From: "2", Line: func(string) string { return withTool("ruff", ruffFix+"NPY201") }},
		{Package: "apache-airflow", From: "3", Line: func(string) string { return withTool("ruff", ruffFix+"AIR3 --preview") }},
		{Package: "django", Line: func(to string) string {
			return withTool("django-upgrade", `django-upgrade --target-version `+minor(to)+` $(git ls-files '*.py')`)
		}},
		{Package: "Python", Line: func(to string) string {
			return withTool("ruff", ruffFix+"UP005,UP023,UP026,UP035 --target-version py"+strings.ReplaceAll(minor(to), ".", ""))
		}},
	},
	Release: lang.Release{
		Name: "Python", Running: "python3 --version",
		Named: regexp.MustCompile(`^\.python-version\n(3\.\d+)|` +
			`(?i:python(?:[-_]version|[-_]requires)?)["']?\s*[:= ]\s*["'\[]*[>=~^]*(3\.\d+)`),
	},
}

const ruffFix = "ruff check --isolated --no-cache --fix --select "

func minor(version string) string {
	return fmt.Sprint(lang.Numbers(version)[0], ".", lang.Numbers(version)[1])
}

// withTool returns a line that installs a tool by itself, and runs it.
func withTool(name, line string) string {
	return `d=$(mktemp -d) && python3 -m venv "$d" && "$d/bin/pip" install -q ` + name + ` && "$d"/bin/` + line
}

var searchPath = regexp.MustCompile(`\bPYTHONPATH=[\w./:-]+ `)

//go:embed packages.py
var packagesScript string

func provider(ctx context.Context, s lang.Site, file, module string) (lang.Package, bool) {
	top, _, _ := strings.Cut(module, ".")
	if top == "" || slices.Contains(stdModules, top) || find(s.Project, &lang.ErrorSite{Site: s}, file, top) != "" {
		return lang.Package{}, false
	}
	found := s.Words(ctx, shell.Argv(searchPath.FindString(s.Command)+shell.Join(interpreter(s), "-c", packagesScript, "provider", top))...)
	if len(found) == 0 {
		return lang.Package{}, false
	}
	return lang.Package{Name: normal(found[0]), Version: strings.Join(found[1:], ""), Dir: s.Dir}, true
}

func probeUses(ctx context.Context, s lang.Site, uses []lang.Use) (found []diag.Diagnostic) {
	input, _ := json.Marshal(uses) // they are plain data
	line := searchPath.FindString(s.Command) + shell.Join(interpreter(s), "-c", packagesScript, "probe")
	out, _ := s.Ask(ctx, lang.ToolCall{Argv: shell.Argv(line), Stdin: input}) // no answer, no finding
	return lang.Probed(out, uses, "python")
}

// releases asks pip, which an environment that uv has made does not have.
func releases(ctx context.Context, s lang.Site, p lang.Package) ([]string, error) {
	ask := " index versions --retries 1" + indexOptions(s, p.Dir) + " " + shell.Join(p.Name)
	python := shell.Join(interpreter(s))
	return s.Listed(ctx, p.Dir, "if "+python+" -m pip --version >/dev/null 2>&1; then "+python+" -m pip"+ask+
		"; elif python3 -m pip --version >/dev/null 2>&1; then python3 -m pip"+ask+"; else uv tool run pip"+ask+"; fi")
}

var indexOption = regexp.MustCompile(`(?m)^(--(?:extra-)?index-url|-i|--find-links|-f|--no-index)\b[ =]*(\S*)`)

// indexOptions returns those with which the project's list of requirements names where packages come from.
func indexOptions(s lang.Site, dir string) (options string) {
	for _, m := range indexOption.FindAllStringSubmatch(string(s.Project.Read(path.Join(dir, "requirements.txt"))), -1) {
		options += " " + shell.Join(strings.Fields(m[1]+" "+m[2])...)
	}
	return options
}

// ownPackages is where a copy of the project has its packages: a folder, or a link into the project's environment. It goes first
// on the search path, since the command may well run another Python than that environment's.
const (
	ownPackages = ".venv/darn"
	linkOwn     = " && (cd .venv && ln -sfn lib/python*/site-packages darn)"
)

func managerOf(s lang.Site) lang.Manager {
	file := path.Join(s.Dir, "pyproject.toml")
	tool, hasOwn := manager(s, file), s.Project.Read(path.Join(s.Dir, ".venv/pyvenv.cfg")) != nil
	own, finish := path.Join(s.Project.Root(), s.Dir, ownPackages), linkOwn
	m := lang.Manager{
		Sync: tool.sync, Env: []string{"PYTHONPATH=" + strings.TrimSuffix(own+":"+os.Getenv("PYTHONPATH"), ":")},
		Adapt: strings.NewReplacer("PYTHONPATH=", "PYTHONPATH="+shell.Join(own)+":").Replace,
	}
	set := func(before string, words func(lang.Move) []string, after string) {
		m.Set = func(moves []lang.Move, exact bool) (edits patch.Patch, line string) {
			for _, move := range moves {
				edits = append(edits, require(s.Project, move.Package, move.To, exact, tool.sync == "")...)
			}
			return edits, before + " " + lang.Each(moves, words) + after
		}
	}
	switch tool.sync {
	case "uv sync":
		m.Install = "uv sync --inexact" + linkOwn
		set("uv lock", func(m lang.Move) []string { return []string{"--upgrade-package", m.Name + "==" + m.To} }, " && "+m.Install)
		return m
	case "poetry install":
		m.Install, m.Env = "poetry install"+linkOwn, append(m.Env, "POETRY_VIRTUALENVS_IN_PROJECT=true")
		set("poetry update", func(m lang.Move) []string { return []string{m.Name} }, " && "+m.Install)
		return m
	}
	// The command's own Python may be another, and what goes there is thrown away with the view.
	install, wanted := ".venv/bin/python -m pip install -q", ""
	if strings.HasPrefix(pip(s), "uv ") {
		install = "uv pip install -q --python .venv"
	}
	if !hasOwn {
		install, finish = pip(s)+" -q --upgrade --target "+ownPackages, ""
	}
	for _, name := range requirementFiles(s.Project, s.Dir) {
		if path.Ext(name) == ".txt" && !strings.Contains(name, "doc") {
			wanted += " -r " + shell.Join(strings.TrimPrefix(name, s.Dir+"/"))
		}
	}
	m.Sync = pip(s) + wanted
	for _, r := range requirements(s.Project, s.Dir) {
		if !r.optional && path.Ext(r.file) != ".txt" {
			wanted, m.Sync = wanted+" "+shell.Join(r.name+r.extras+r.spec), strings.TrimSuffix(m.Sync, " -e .")+" -e ."
		}
	}
	m.Install = install + wanted + finish
	set(install+indexOptions(s, s.Dir), func(m lang.Move) []string { return []string{m.Name + "==" + m.To} }, finish)
	return m
}
