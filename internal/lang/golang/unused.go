package golang

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

func importsOf(f *lang.File) (found []lang.Import) {
	for spec := range f.Root.All("import_spec") {
		i := lang.Import{Module: pathOf(spec), Name: nameOf(spec), Node: spec}
		switch i.Name {
		case ".":
			i.Item, i.Name = "*", ""
		case "_":
			i.Name = ""
		}
		if !spec.Parent.Is("import_spec_list") {
			i.Node = spec.Parent
		} else if spec.Parent.Part(1) == nil {
			i.Node = spec.Parent.Parent
		}
		found = append(found, i)
	}
	return found
}

// nameOf returns the name that an import gives its package, if that is named as its folder is.
func nameOf(spec *tree.Node) string {
	return cmp.Or(spec.Child("name").Text(), path.Base(majorVersion.ReplaceAllString(pathOf(spec), "")))
}

func loads(s *lang.ErrorSite, i lang.Import) (files []string) {
	below, own := strings.CutPrefix(i.Module+"/", modulePath(s.Project, s.Path)+"/")
	if !own {
		return nil
	}
	dir := path.Join(s.Project.Above(s.Path, "go.mod"), below)
	for _, file := range s.Project.Files() {
		if path.Dir(file) == dir && path.Ext(file) == ".go" && !isTest(file) {
			files = append(files, file)
		}
	}
	return files
}

// blank does away with an unused variable of a loop that has two.
func blank(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	const same = "Nothing reads the variable, and the loop runs as before."
	switch at := s.Node(); {
	case !at.Up().Up().Is("range_clause"):
	case at.Sibling(1).Is(","):
		return []lang.Proposal{lang.Propose(at.Text()+" is not used.", s.Replace(at, "_")).Because(same)}
	case at.Sibling(-1).Is(","):
		return []lang.Proposal{lang.Propose(at.Text()+" is not used.", s.Remove(at)).Because(same)}
	}
	return nil
}

// inert holds the functions that only make a value.
var inert = strings.Fields(`errors.New fmt.Errorf regexp.MustCompile make new len`)

// acts is true of an init function, and of a call that gives a variable its value.
func acts(n *tree.Node) bool {
	return n.Is("function_declaration") && n.Child("name").Text() == "init" ||
		n.Is("call_expression") && !slices.Contains(inert, n.Child("function").Text())
}

// needs knows that drivers and image formats register themselves, whatever else they are imported for.
func needs(s *lang.ErrorSite, i lang.Import) string {
	if i.Name == "" && i.Item == "" {
		return "it is there only for the code that it runs"
	}
	for _, other := range importsOf(s.File) {
		if (other.Module == "database/sql" || other.Module == "image") && !slices.Contains(stdPackages, i.Module) && loads(s, i) == nil {
			return "it may register itself with " + other.Module
		}
	}
	return ""
}
