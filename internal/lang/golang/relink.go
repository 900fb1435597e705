package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// importPath returns the path by which the package in a folder is imported.
func importPath(project *source.Project, dir string) string {
	file := path.Join(dir, "go.mod")
	return path.Join(modulePath(project, file), strings.TrimPrefix(dir, project.Above(file, "go.mod")))
}

// folders returns a version's folders of Go by their import paths, with one file of each.
func folders(project *source.Project) map[string]string {
	found := map[string]string{}
	for _, file := range project.Files() {
		if path.Ext(file) == ".go" && !isTest(file) {
			found[importPath(project, path.Dir(file))] = file
		}
	}
	return found
}

func packageName(project *source.Project, file string) string {
	return tree.Parse(tree.Go, project.Read(file)).First("package_clause").Part(0).Text()
}

// relink follows a module or a package to its new path and name, and a name to its new package.
func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	was, now := folders(m.Base), folders(s.Project)
	names, whole := movedNames(s, m, now), map[string]bool{}
	var respecified []func(*token.FileSet, *ast.File)
	for spec := range s.Root.All("import_spec") {
		file := was[pathOf(spec)]
		if file == "" {
			continue
		}
		local := cmp.Or(spec.Child("name").Text(), packageName(m.Base, file))
		dir := path.Dir(file)
		if now[importPath(s.Project, dir)] == "" && m.Files[file] != "" {
			dir = path.Dir(m.Files[file])
		}
		uses := slices.DeleteFunc(s.Uses(local, s.Root), func(n *tree.Node) bool {
			return !n.Sibling(1).Is(".") || lang.IsMember(n) || s.Function(s.Declared(local, n).Name) != nil
		})
		kept := 0
		for _, n := range uses {
			to := names[path.Dir(file)+" "+n.Sibling(2).Text()]
			switch name := packageName(s.Project, now[importPath(s.Project, dir)]); {
			case to != "" && path.Dir(to) == path.Dir(s.Path) && !strings.HasSuffix(packageName(s.Project, s.Path), "_test"):
				edits = append(edits, patch.Edit{File: s.Path, Start: n.Start, End: n.Sibling(2).Start})
				continue
			case to != "" && path.Dir(to) != dir:
				edits, whole[to] = append(edits, s.Replace(n, "%s", packageName(s.Project, to))), true
				continue
			case spec.Child("name") == nil && name != local && name != "":
				edits = append(edits, s.Replace(n, "%s", name))
			}
			kept++
		}
		if next := importPath(s.Project, dir); kept == 0 && len(uses) > 0 {
			respecified = append(respecified, func(files *token.FileSet, head *ast.File) {
				astutil.DeleteNamedImport(files, head, spec.Child("name").Text(), pathOf(spec))
			})
		} else if next != pathOf(spec) && now[next] != "" {
			respecified = append(respecified, func(files *token.FileSet, head *ast.File) {
				astutil.RewriteImport(files, head, pathOf(spec), next)
			})
		}
	}
	for n := range s.Root.All("identifier", "type_identifier") {
		to := names[path.Dir(m.Was(s.Path))+" "+n.Text()]
		if to != "" && path.Dir(to) != path.Dir(s.Path) && !lang.IsMember(n) && s.Declared(n.Text(), n).Name == nil {
			edits, whole[to] = append(edits, s.Before(n, packageName(s.Project, to)+".")), true
		}
	}
	for _, to := range slices.Sorted(maps.Keys(whole)) {
		if specOf(s.File, packageName(s.Project, to)) == nil {
			pkg := importPath(s.Project, path.Dir(to))
			respecified = append(respecified, func(files *token.FileSet, head *ast.File) { astutil.AddImport(files, head, pkg) })
		}
	}
	if respecified != nil {
		edits = append(edits, editImports(s, func(files *token.FileSet, head *ast.File) {
			for _, change := range respecified {
				change(files, head)
			}
		}))
	}
	return append(edits, followClause(s, m)...)
}

// movedNames maps a folder and a name to the file that has it now. A file that moves by itself takes all its names along.
func movedNames(s *lang.ErrorSite, m lang.Moves, now map[string]string) map[string]string {
	names := map[string]string{}
	for _, moved := range m.Names {
		names[path.Dir(moved.From)+" "+moved.Name] = moved.To
	}
	for from, to := range m.Files {
		if path.Ext(to) != ".go" || path.Dir(from) == path.Dir(to) || now[importPath(s.Project, path.Dir(from))] == "" {
			continue
		}
		file := s.Pack.Parse(to, s.Project.Read(to))
		for _, d := range file.Declarations() {
			if d.Scope == file.Root && d.By.Child("receiver") == nil && !d.By.Is("import_spec") {
				names[path.Dir(from)+" "+d.Name.Text()] = to
			}
		}
	}
	return names
}

// followClause renames a file's package where the user has done so in another file of its folder.
func followClause(s *lang.ErrorSite, m lang.Moves) patch.Patch {
	clause := s.Root.First("package_clause").Part(0)
	own, external := strings.CutSuffix(clause.Text(), "_test")
	if clause.Text() != packageName(m.Base, m.Was(s.Path)) {
		return nil
	}
	for _, c := range s.Project.Since(m.Base) {
		if path.Dir(c.File) != path.Dir(s.Path) || path.Ext(c.File) != ".go" || isTest(c.File) || c.New == nil {
			continue
		}
		if name := packageName(s.Project, c.File); packageName(m.Base, m.Was(c.File)) == own && name != own && name != "" {
			return patch.Patch{s.Replace(clause, "%s", name+map[bool]string{true: "_test"}[external])}
		}
	}
	return nil
}
