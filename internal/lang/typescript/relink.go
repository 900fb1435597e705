package typescript

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var (
	takesModule = regexp.MustCompile(`^(require(\.resolve)?|import|(jest|vi)\.(mock|doMock|unmock|importActual|requireActual))$`)
	extension   = regexp.MustCompile(`(\.d)?\.[cm]?[jt]sx?$`)
	alias       = regexp.MustCompile(`^[@~#]\w*/`)
)

// find returns the file that a specifier stands for in another file, or "".
// An alias such as "@/x" is taken to stand for the root, or for src.
func find(project *source.Project, from, specifier string) string {
	roots := []string{path.Dir(from)}
	if !strings.HasPrefix(specifier, ".") {
		top := project.Above(from, "package.json")
		roots = []string{path.Join(top, "src"), top}
		if specifier = alias.ReplaceAllString(specifier, ""); top == "" {
			return ""
		}
	}
	for _, root := range roots {
		name := path.Join(root, specifier)
		for _, stem := range []string{extension.ReplaceAllString(name, ""), name + "/index"} {
			for _, file := range []string{
				name, stem + ".ts", stem + ".tsx", stem + ".js", stem + ".jsx", stem + ".mts", stem + ".mjs", stem + ".cjs", stem + ".d.ts",
			} {
				if project.Read(file) != nil {
					return file
				}
			}
		}
	}
	return ""
}

// respelled returns the specifier of a file, written as that of another was.
func respelled(s *lang.ErrorSite, specifier, old, file string) string {
	short := func(name string) string {
		if !isFile(name) {
			return name
		}
		name = extension.ReplaceAllString(name, "")
		if !strings.Contains(path.Base(specifier), "index") && !isFile(specifier) {
			return strings.TrimSuffix(name, "/index")
		}
		return name + extension.FindString(specifier)
	}
	tail := alias.ReplaceAllString(specifier, "")
	if root, ok := strings.CutSuffix(short(old), tail); ok && specifier[0] != '.' && strings.HasPrefix(file, root) {
		return alias.FindString(specifier) + strings.TrimPrefix(short(file), root)
	}
	way, _ := filepath.Rel(path.Dir(s.Path), file) // both are relative
	if !strings.HasPrefix(way, "../") {
		way = "./" + way
	}
	return short(way)
}

func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	for literal := range s.Root.All("string") {
		call := literal.Up().Up()
		if literal.Field != "source" && (!takesModule.MatchString(call.Child("function").Text()) ||
			call.Child("arguments").Part(0) != literal) || unquoted(literal) == "" {
			continue
		}
		specifier, quote := unquoted(literal), literal.Text()[:1]
		old := cmp.Or(find(s.Project, s.Path, specifier), find(m.Base, m.Was(s.Path), specifier))
		if m.Kept(s.Path, literal.Text()) {
			old = cmp.Or(find(m.Base, m.Was(s.Path), specifier), old)
		}
		usual := specifier
		if now := cmp.Or(m.Files[old], old); find(s.Project, s.Path, specifier) != now && s.Project.Read(now) != nil {
			usual = respelled(s, specifier, old, now)
		}
		statement := s.Statement(literal)
		list := cmp.Or(statement.First("named_imports", "export_clause"), call.Up().Child("name").First("object_pattern"))
		homes := map[string][]*tree.Node{}
		for _, item := range list.Parts() {
			if to := m.Home(old, cmp.Or(item.Child("name", "key"), item).Text()); to != "" {
				homes[respelled(s, specifier, old, to)] = append(homes[respelled(s, specifier, old, to)], item)
			}
		}
		moved := slices.Concat(slices.Collect(maps.Values(homes))...)
		order := slices.Sorted(maps.Keys(homes))
		if len(moved) > 0 && len(moved) == len(list.Parts()) && len(list.Parent.Parts()) <= 2 && !list.Sibling(-1).Is(",") {
			usual, order = order[0], order[1:]
			moved = slices.DeleteFunc(moved, func(n *tree.Node) bool { return slices.Contains(homes[usual], n) })
		}
		if usual != specifier {
			edits = append(edits, s.Replace(literal, "%s", quote+usual+quote))
		}
		edits = edits.With(s.RemoveAll(moved)...)
		for _, home := range order {
			var names []string
			for _, item := range homes[home] {
				names = append(names, item.Text())
			}
			head := strings.TrimSpace(string(s.Src[statement.Start:list.Start]))
			if list.Sibling(-1).Is(",") {
				head = "import"
			}
			tail := string(s.Src[list.End:literal.Start]) + quote + home + quote + string(s.Src[literal.End:statement.End])
			edits = append(edits, s.LineBelow(statement, head+" { "+strings.Join(names, ", ")+" }"+tail))
		}
	}
	return append(edits, dropExports(s, m)...)
}

// dropExports takes what has moved out of a file's own list of exports.
func dropExports(s *lang.ErrorSite, m lang.Moves) patch.Patch {
	return s.RemoveAll(slices.DeleteFunc(exportsObject(s.File).Parts(), func(n *tree.Node) bool {
		return m.Home(s.Path, n.Text()) == "" || s.Declared(n.Text(), n).Name != nil
	}))
}
