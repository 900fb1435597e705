package golang

import (
	"bytes"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/darn/darn/internal/base/source"
)

// maxPackages is how many of a module's packages are checked at once.
const maxPackages = 200

// A program is some packages of one version of the project, with their tests and types. It may have errors.
type program struct {
	project  *source.Project
	files    *token.FileSet
	packages []*packages.Package
}

// load checks the packages that hold some files of one module. go/packages only lists files with the go command, and
// reads them itself: nothing is built, run, fetched or written, and so this needs no view.
func load(ctx context.Context, project *source.Project, files []string) *program {
	module := project.Above(files[0], "go.mod")
	var patterns []string
	for _, file := range files {
		dir := filepath.Join(project.Root(), path.Dir(file))
		if project.Above(file, "go.mod") == module && !slices.Contains(patterns, dir) && len(patterns) < maxPackages {
			patterns = append(patterns, dir)
		}
	}
	p := &program{project: project, files: token.NewFileSet()}
	config := &packages.Config{
		Context: ctx, Dir: filepath.Join(project.Root(), module), Fset: p.files, Tests: true, Overlay: overlay(project, files[0]),
		Mode:       packages.LoadAllSyntax,
		Env:        append(os.Environ(), "GOFLAGS=", "GOPROXY=off", "GOPACKAGESDRIVER=off", "CGO_ENABLED=0"),
		BuildFlags: []string{"-buildvcs=false"},
		ParseFile: func(files *token.FileSet, name string, src []byte) (*ast.File, error) {
			mode, own := parser.SkipObjectResolution, slices.Contains(patterns, filepath.Dir(name))
			if own || bytes.Contains(src, []byte("Deprecated:")) {
				mode |= parser.ParseComments
			}
			file, err := parser.ParseFile(files, name, src, mode)
			if file != nil && !own {
				dropCode(file)
			}
			return file, err
		},
	}
	p.packages, _ = packages.Load(config, patterns...) // without packages nothing is known
	return p
}

// overlay returns how the version differs from the disk.
func overlay(project *source.Project, file string) map[string][]byte {
	files := map[string][]byte{}
	for name, content := range project.Overlay() {
		if content == nil && strings.HasSuffix(name, ".go") {
			content = []byte("//go:build ignore\n\npackage gone\n") // an overlay cannot delete
		}
		files[filepath.Join(project.Root(), name)] = content
	}
	// The go command would bring this one up to date, unless it is overlaid.
	if dir := project.Above(file, "go.work"); dir != "" {
		sums := path.Join(dir, "go.work.sum")
		files[filepath.Join(project.Root(), sums)] = append([]byte("\n"), project.Read(sums)...)
	}
	return files
}

// dropCode spares the checker the code and the tables of a package of which only the declarations matter.
func dropCode(file *ast.File) {
	file.Comments = nil // those of declarations stay
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			n.Body = nil
		case *ast.CompositeLit:
			n.Elts = nil // so [...]T{} has no length, which no question is about
		}
		return true
	})
}
