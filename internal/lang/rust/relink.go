package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/regexp"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var notOfModule = regexp.MustCompile(`^(.*/)?src\b|(^|/)(mod|lib|main)\.rs$|\.rs$`)

// moduleOf returns the path of a file's module within its crate.
func moduleOf(file string) []string {
	return strings.FieldsFunc(notOfModule.ReplaceAllString(file, ""), func(r rune) bool { return r == '/' })
}

func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	for from, to := range m.Files {
		if was, now := moduleOf(from), moduleOf(to); path.Ext(from) == ".rs" && len(was) > 0 && len(now) > 0 && !slices.Equal(was, now) {
			edits = edits.With(followModule(s, was, now)...)
		}
	}
	var leaving []*tree.Node
	for _, moved := range m.Names {
		if path.Ext(moved.From) != ".rs" {
			continue
		}
		was, now := moduleOf(moved.From), moduleOf(moved.To)
		edits = edits.With(declareModule(s, now)...)
		for _, n := range s.Uses(moved.Name, s.Root) {
			use := n.Enclosing("use_declaration")
			switch list := n.Parent.Enclosing("scoped_use_list"); {
			case ends(lang.Qualifier(n), was):
				edits = edits.With(s.Replace(lang.Qualifier(n), "%s", spelled(s, lang.Qualifier(n), now)))
			case n.Parent.Is("use_list") && ends(list.Child("path"), was):
				leaving = append(leaving, n)
				edits = edits.With(s.LineBelow(use, use.Text()[:use.Child("argument").Start-use.Start]+
					spelled(s, use.Child("argument"), now)+"::"+moved.Name+";"))
			case s.Path == moved.From && lang.Qualifier(n) == nil && s.Declared(moved.Name, n).Name == nil &&
				!strings.Contains(string(s.Src), "::"+moved.Name):
				edits = edits.With(s.AddImport("use " + spelled(s, nil, now) + "::" + moved.Name + ";"))
			}
		}
	}
	return edits.With(s.RemoveAll(leaving)...)
}

// ends reports whether a path ends in a module's name, or for the crate's root is just one word.
func ends(written *tree.Node, module []string) bool {
	if len(module) == 0 {
		return written.Is("crate")
	}
	return strings.HasSuffix("::"+written.Text(), "::"+module[len(module)-1])
}

// spelled returns a module's path from its crate, which a file outside src knows by the name that another path begins with.
func spelled(s *lang.ErrorSite, like *tree.Node, module []string) string {
	root := "crate"
	if first, _, nested := strings.Cut(like.Text(), "::"); nested && !slices.Contains([]string{"crate", "super", "self"}, first) &&
		strings.Contains(strings.ReplaceAll(lang.Near(s.Project, s.Path, "Cargo.toml"), "-", "_"), first) {
		root = first
	}
	return strings.Join(append([]string{root}, module...), "::")
}

// followModule renames a module in paths, and in its declaration or moves that to its new parent.
func followModule(s *lang.ErrorSite, was, now []string) (edits patch.Patch) {
	old, name := was[len(was)-1], now[len(now)-1]
	sameParent := slices.Equal(was[:len(was)-1], now[:len(now)-1])
	for _, n := range s.Uses(old, s.Root) {
		switch {
		case n.Parent.Is("mod_item") && n.Parent.Child("body") == nil && slices.Equal(moduleOf(s.Path), was[:len(was)-1]) && !sameParent:
			edits = append(edits, s.Remove(n.Parent))
		case !n.Parent.Is("mod_item") && !n.Sibling(1).Is("::") && !n.Parent.Sibling(1).Is("::") && n.Enclosing("use_declaration") == nil:
		case sameParent:
			edits = append(edits, s.Replace(n, "%s", name))
		case n.Field == "name" && n.Parent.Is("scoped_identifier"):
			edits = append(edits, s.Replace(n.Parent, "%s", spelled(s, n.Parent, now)))
		case n.Field == "path" && !strings.Contains(string(s.Src), "::"+old+";"):
			edits = append(edits, s.Replace(n, "%s", spelled(s, nil, now)))
		}
	}
	if !sameParent {
		edits = append(edits, declareModule(s, now)...)
	}
	return edits
}

// declareModule adds the "mod" line of a new module, if the file is its parent and lacks one.
func declareModule(s *lang.ErrorSite, module []string) patch.Patch {
	if len(module) == 0 || !slices.Equal(moduleOf(s.Path), module[:len(module)-1]) || !strings.Contains(s.Path, "src/") {
		return nil
	}
	name, first := module[len(module)-1], s.Root.First("mod_item")
	switch {
	case s.Declared(name, s.Root).By.Is("mod_item"), path.Base(s.Path) == "main.rs" &&
		s.Project.Read(path.Join(path.Dir(s.Path), "lib.rs")) != nil:
		return nil
	case first != nil && first.Child("body") == nil:
		return patch.Patch{s.LineBelow(first, strings.Replace(first.Text(), "mod "+first.Child("name").Text(), "mod "+name, 1))}
	}
	return patch.Patch{s.AddImport("mod " + name + ";")}
}
