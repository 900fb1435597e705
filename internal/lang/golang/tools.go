package golang

import (
	"bytes"
	"context"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/shell"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/lang"
)

var toolsPart = lang.Tools{
	Interpreters: map[string]string{".go": "go run"},
	Linters:      lang.Called(`go vet|go(fmt|fumpt|imports) (.* )?-[ld]|staticcheck|golangci-lint run`),
	Fixers: []lang.Fixer{
		lang.Formats("gofmt", `-l|-d`, "-w"),
		lang.Formats("gofumpt", `-l|-d`, "-w"),
		lang.Formats("goimports", `-l|-d`, "-w"),
		lang.Formats("golangci-lint fmt", `-d|--diff(-colored)?`, ""),
		lang.Checks("golangci-lint run", `--fix=false`, "--fix"),
	},
	Locks: []lang.Lock{{
		File: "go.sum", Manifest: "go.mod", Declared: required,
		Behind: regexp.MustCompile(`missing go\.sum entry|updates to go\.(mod|sum) needed|(?m)^diff current/go\.(mod|sum) tidy/`),
		Update: []string{"go list -mod=mod -deps -test ./...", "go mod tidy"},
	}},
	Format:     gofmt,
	Generators: generators,
	Survey: func(project *source.Project, file string) []lang.Task {
		if dir := project.Above(file, "go.mod"); dir != "" {
			return []lang.Task{{Dir: dir, Line: buildAll}}
		}
		return nil
	},
	Dependents: dependents,
}

// buildAll compiles packages with their tests, runs none, and prints every error.
const buildAll = "go list -export -test -gcflags=-e -f '' ./..."

// readManifest parses a go.mod. One that does not parse says nothing.
func readManifest(src []byte) *modfile.File {
	manifest, err := modfile.ParseLax("go.mod", src, nil)
	if err != nil {
		return &modfile.File{}
	}
	return manifest
}

// required returns the modules that the project asks for itself.
func required(manifest []byte) (modules []string) {
	for _, r := range readManifest(manifest).Require {
		if !r.Indirect {
			modules = append(modules, r.Mod.Path)
		}
	}
	return modules
}

func gofmt(_ context.Context, s lang.Site, file string) ([]byte, bool) {
	formatted, _ := format.Source(s.Project.Read(file)) // nil for what does not parse
	return formatted, false
}

// maxRead is how many files are searched for directives and imports.
const maxRead = 5000

// holding returns the project's files of Go that hold a text.
func holding(project *source.Project, text string) []string {
	files := slices.DeleteFunc(slices.Clone(project.Files()), func(file string) bool {
		return path.Ext(file) != ".go" || strings.Contains(file, "testdata/")
	})
	return slices.DeleteFunc(files[:min(len(files), maxRead)], func(file string) bool {
		return !bytes.Contains(project.Read(file), []byte(text))
	})
}

func generators(project *source.Project) (tasks []lang.Task) {
	for _, file := range holding(project, "\n//go:generate ") {
		tasks = append(tasks, lang.Task{Dir: path.Dir(file), Line: "go generate"})
	}
	return tasks
}

// dependents builds the packages that import a file's own, module by module.
func dependents(project *source.Project, file string) (tasks []lang.Task) {
	folders, spec := map[string][]string{}, `"`+importPath(project, path.Dir(file))+`"`
	for _, other := range holding(project, spec) {
		if !hasImport(project.Read(other), spec) {
			continue
		}
		module := project.Above(other, "go.mod")
		if dir := path.Join(".", strings.TrimPrefix(path.Dir(other), module)); path.Dir(other) != path.Dir(file) &&
			!slices.Contains(folders[module], "./"+dir) {
			folders[module] = append(folders[module], "./"+dir)
		}
	}
	for module, dirs := range folders {
		tasks = append(tasks, lang.Task{Dir: module, Line: strings.TrimSuffix(buildAll, "./...") + shell.Join(dirs...)})
	}
	return tasks
}

// hasImport reports whether a file has a quoted path among its imports, and not just as a text.
func hasImport(src []byte, spec string) bool {
	f, _ := parser.ParseFile(token.NewFileSet(), "", src, parser.ImportsOnly) // what has parsed still counts
	return slices.ContainsFunc(f.Imports, func(i *ast.ImportSpec) bool { return i.Path.Value == spec })
}
