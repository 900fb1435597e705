package typescript

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// exportsElsewhere reports whether a name is exported apart from its declaration.
func exportsElsewhere(f *lang.File, name string) bool {
	return slices.ContainsFunc(f.Uses(name, f.Root), func(n *tree.Node) bool {
		return n.Parent.Is("export_specifier") || strings.Contains(n.Enclosing("assignment_expression").Child("left").Text(), "exports")
	})
}

// addExport exports a name from a file that declares it and is named by the one at fault.
func addExport(_ context.Context, s *lang.ErrorSite) (proposals []lang.Proposal) {
	name := s.Error.Name
	for other := range s.Mentioning(name) {
		d, stem := other.TopLevel(name), strings.TrimSuffix(path.Base(other.Path), path.Ext(other.Path))
		if d.Name == nil || exportsElsewhere(other, name) || stem != "index" && !strings.Contains(string(s.Src), "/"+stem) {
			continue
		}
		why, statement := other.Path+" declares "+name+" and does not export it.", other.Statement(d.By)
		var edit patch.Edit
		switch {
		case statement.Is("export_statement"):
			continue
		case !isCommonJS(s.File):
			edit = other.Before(statement, "export ")
		case exportsObject(other).Part(-1) != nil:
			edit = other.After(exportsObject(other).Part(-1), ", "+name)
		default:
			edit = other.LineBelow(other.Root.Part(-1), "module.exports."+name+" = "+name+";")
		}
		proposals = append(proposals, lang.Propose(why, edit).Because(lang.Exported))
	}
	return proposals
}

func exportsObject(f *lang.File) *tree.Node {
	for n := range f.Root.All("assignment_expression") {
		if n.Child("left").Text() == "module.exports" && n.Child("right").Is("object") {
			return n.Child("right")
		}
	}
	return nil
}
