package cfamily

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	FileLists: []string{"Makefile", "CMakeLists.txt", "meson.build"},
	Implicit:  true,
	Sees:      func(*lang.File, string) bool { return true },
	Relink:    relink,
	Stub:      stub,
	Implement: func(f *lang.File, class, member *tree.Node) patch.Patch {
		signature, _, _ := strings.Cut(strings.TrimPrefix(member.Text(), "virtual "), "= 0")
		return f.AppendTo(class.Child("body"), "public: "+signature+"override { abort(); /* not implemented */ }")
	},
}

var toolsPart = lang.Tools{
	Fixers: []lang.Fixer{
		lang.Formats("clang-format", `--dry-run|-n|--?Werror|--?output-replacements-xml`, "-i"),
		lang.Checks("clang-tidy", `--?warnings-as-errors=.*`, "--fix"),
	},
	Format: func(ctx context.Context, s lang.Site, file string) ([]byte, bool) {
		if lang.Near(s.Project, file, ".clang-format", "_clang-format") == "" {
			return nil, false
		}
		return s.Filtered(ctx, file, "clang-format", "--assume-filename="+path.Base(file)), true
	},
}

// relink follows a header to its new path, and includes the one to which a name has moved.
func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	for include := range s.Root.All("preproc_include") {
		written := include.Child("path")
		name := strings.Trim(written.Text(), `"<>`)
		beside := path.Join(path.Dir(m.Was(s.Path)), name)
		// spelled names a file from the folder in which the old one was found.
		spelled := func(old, file string) string {
			root := strings.TrimSuffix(old, name)
			if old == beside {
				root = path.Dir(s.Path)
			}
			way, _ := filepath.Rel(path.Clean(root), file) // both are relative
			return strings.Replace(written.Text(), name, way, 1)
		}
		means := func(file string) bool {
			return file == beside || m.Base.Read(beside) == nil && strings.HasSuffix("/"+file, "/"+name)
		}
		for from, to := range m.Files {
			if means(from) && spelled(from, to) != written.Text() {
				edits = edits.With(s.Replace(written, "%s", spelled(from, to)))
			}
		}
		if m.Was(s.Path) != s.Path && s.Project.Read(beside) != nil {
			edits = edits.With(s.Replace(written, "%s", spelled(beside, beside)))
		}
		for _, moved := range m.Names {
			if line := "#include " + spelled(moved.From, moved.To); means(moved.From) && isHeader(moved.To) && moved.To != s.Path &&
				len(s.Uses(moved.Name, s.Root)) > 0 &&
				!strings.Contains(string(s.Src)+string(s.Project.Read(moved.From)), path.Base(moved.To)) {
				edits = edits.With(s.LineBelow(include, line))
			}
		}
	}
	return edits
}

func stub(s *lang.ErrorSite, owner string, name, member *tree.Node) patch.Patch {
	if member.Is("enumerator") {
		if first := s.Node().Enclosing("switch_statement").Child("body").Part(0); first != nil {
			return patch.Patch{
				s.LineAbove(first, "case "+strings.TrimPrefix(owner+"::", "::")+name.Text()+": abort(); /* not implemented */"),
			}
		}
	}
	return nil
}
