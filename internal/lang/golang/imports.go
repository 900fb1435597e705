package golang

import (
	"context"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/darn/darn/internal/base/patch"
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

// addSpec puts an import where gofmt would sort it, among the library's or among the others.
func addSpec(f *lang.ErrorSite, spec string) patch.Edit {
	isLibrary := func(pkg string) bool {
		return !strings.Contains(pkg, ".") && !strings.HasPrefix(pkg, modulePath(f.Project, f.Path)+"/")
	}
	list := f.Root.First("import_spec_list")
	if list == nil {
		return f.AddImport("import " + spec)
	}
	pkg := quotedPath(spec)
	var last *tree.Node
	for _, other := range list.Parts() {
		if isLibrary(pathOf(other)) != isLibrary(pkg) {
			continue
		}
		if last = other; pathOf(other) > pkg {
			return f.LineAbove(other, spec)
		}
	}
	switch {
	case last != nil:
		return f.LineBelow(last, spec)
	case list.Part(0) == nil:
		return f.Replace(list, "(\n\t%s\n)", spec)
	case !isLibrary(pkg):
		return patch.Insert(f.Path, list.End-1, "\n\t"+spec+"\n")
	}
	return patch.Insert(f.Path, list.Start+1, "\n\t"+spec+"\n")
}
