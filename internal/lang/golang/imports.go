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
	"strconv"
	"strings"
	"sync"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/imports"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var stdPackages = strings.Fields(`bufio bytes cmp container/heap container/list context crypto/md5 crypto/sha256 encoding/base64
	encoding/binary encoding/csv encoding/hex encoding/json errors flag fmt io io/fs iter log log/slog maps math math/big math/bits
	math/rand crypto/rand net net/http net/http/httptest net/url os os/exec path path/filepath reflect regexp runtime slices sort
	strconv strings sync sync/atomic testing text/template html/template time unicode unicode/utf8`)

var majorVersion = regexp.MustCompile(`[/.]v\d+$`)

func pathOf(spec *tree.Node) string { return strings.Trim(spec.Child("path").Text(), "\"`") }

// specOf returns the import by which a file knows a name, or nil.
func specOf(f *lang.File, name string) *tree.Node {
	for spec := range f.Root.All("import_spec") {
		if nameOf(spec) == name {
			return spec
		}
	}
	return nil
}

// addImport follows the project's other files first, then its own packages, then the library.
func addImport(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	name := s.Error.Name
	if !s.Named().Sibling(1).Is(".") {
		return nil
	}
	var sources []lang.Source
	for other := range s.Mentioning(name) {
		if spec := specOf(other, name); spec != nil {
			sources = append(sources, sourceOf(s, spec.Text(), other))
		} else if other.Root.First("package_clause").Part(0).Text() == name && path.Dir(other.Path) != path.Dir(s.Path) {
			below := strings.TrimPrefix(path.Dir(other.Path), s.Project.Above(other.Path, "go.mod"))
			sources = append(sources, sourceOf(s, strconv.Quote(path.Join(modulePath(s.Project, other.Path), below)), nil))
		}
	}
	for _, pkg := range stdPackages {
		if path.Base(pkg) == name {
			sources = append(sources, sourceOf(s, strconv.Quote(pkg), nil))
		}
	}
	return s.ImportFrom(sources)
}

// addInstalled asks go list which package of the library or of a dependency has the name.
func addInstalled(ctx context.Context, s *lang.ErrorSite) []lang.Proposal {
	if !s.Named().Sibling(1).Is(".") {
		return nil
	}
	var sources []lang.Source
	for _, entry := range s.Words(ctx, "go", "list", "-e", "-f", "{{.Name}}={{.ImportPath}}", "std", "all") {
		pkg, ok := strings.CutPrefix(entry, s.Error.Name+"=")
		if ok && !strings.Contains(pkg, "internal") && !strings.HasPrefix(pkg, "vendor/") {
			sources = append(sources, sourceOf(s, strconv.Quote(pkg), nil))
		}
	}
	return s.ImportFrom(sources)
}

func sourceOf(s *lang.ErrorSite, spec string, user *lang.File) lang.Source {
	return lang.Source{Module: quotedPath(spec), Edit: addSpec(s, spec), User: user}
}

func quotedPath(spec string) string { return strings.Trim(spec[strings.IndexAny(spec, "\"`"):], "\"`") }

// addSpec returns the edit that adds an import, given as it is written.
func addSpec(s *lang.ErrorSite, spec string) patch.Edit {
	return editImports(s, func(files *token.FileSet, head *ast.File) {
		name := strings.TrimSpace(spec[:strings.IndexAny(spec, "\"`")])
		astutil.AddNamedImport(files, head, name, quotedPath(spec))
	})
}

// editImports changes a file's imports, and lays them out as goimports does. The rest of the file is not touched.
// The edit is empty if they do not parse.
func editImports(f *lang.ErrorSite, change func(*token.FileSet, *ast.File)) patch.Edit {
	first := f.Root.First("package_clause")
	if first == nil {
		return patch.Edit{File: f.Path}
	}
	last := first
	for declaration := range f.Root.All(kinds.Import...) {
		last = declaration
	}
	_, end := source.LineAt(f.Src, last.End-1)
	old, files := string(f.Src[first.Start:end]), token.NewFileSet()
	head, err := parser.ParseFile(files, "", old, parser.ParseComments)
	if err != nil {
		return patch.Edit{File: f.Path}
	}
	change(files, head)
	var printed bytes.Buffer
	_ = format.Node(&printed, files, head) // a buffer takes all
	grouped, err := group(printed.Bytes(), modulePath(f.Project, f.Path))
	if err != nil {
		return patch.Edit{File: f.Path}
	}
	now := strings.TrimSpace(string(grouped))
	if bytes.Contains(f.Src, []byte("\r\n")) {
		now = strings.ReplaceAll(now, "\n", "\r\n")
	}
	// Only the lines that differ are edited, since the package's name may have an edit of its own.
	edits := patch.Change{File: f.Path, Old: f.Src, New: slices.Concat(f.Src[:first.Start], []byte(now), f.Src[end:])}.Edits()
	if len(edits) == 1 {
		return edits[0]
	}
	return patch.Edit{File: f.Path, Start: first.End, End: end, Text: strings.TrimPrefix(now, "package "+head.Name.Name)}
}

// localPrefix guards imports.LocalPrefix, which is no option but a variable of that package.
var localPrefix sync.Mutex

// group sorts imports. A module whose path has no dot would be taken for the standard library.
func group(src []byte, module string) ([]byte, error) {
	localPrefix.Lock()
	defer localPrefix.Unlock()
	imports.LocalPrefix = ""
	if module != "" && !strings.Contains(module, ".") {
		imports.LocalPrefix = module + "/"
	}
	return imports.Process("", src, &imports.Options{FormatOnly: true, Comments: true, TabIndent: true, TabWidth: 8})
}
