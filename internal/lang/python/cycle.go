package python

import (
	"context"
	"slices"
	"strings"

	"github.com/darn/darn/internal/base/evidence"
	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

// annotationCycle breaks a cycle of imports at one that serves only annotations.
func annotationCycle(_ context.Context, s *lang.ErrorSite) []lang.Proposal {
	if s.Says(`circular import|partially initialized module`) == nil {
		return nil
	}
	for _, frame := range s.Error.Stack {
		f := (lang.Packs{s.Pack}).Parse(s.Project, frame.File)
		if f == nil || isTest(f.Path) {
			continue
		}
		// Where the cycle shows in an annotation, the import is on another line.
		at := &lang.ErrorSite{Site: s.Site, File: f}
		at.Error.Line = frame.Line
		for _, i := range imports(f) {
			statement := i.Node.Enclosing(kinds.Import...)
			isUsedHere := slices.ContainsFunc(at.OnLine("identifier"), func(n *tree.Node) bool { return n.Text() == i.Name })
			if statement.Parent != f.Root || !isUsedHere || loads(at, i) == nil {
				continue
			}
			if annotations := annotationsFrom(f, statement); annotations != nil {
				return []lang.Proposal{forCheckerOnly(f, statement, annotations)}
			}
		}
	}
	return nil
}

// annotationsFrom returns the annotations that use what a statement imports, or nil if anything else does.
func annotationsFrom(f *lang.File, statement *tree.Node) (annotations []*tree.Node) {
	annotations = []*tree.Node{}
	for _, i := range imports(f) {
		if !statement.Contains(i.Node) {
			continue
		}
		if i.Name == "" || !strings.Contains(string(f.Src[statement.End:]), i.Name) {
			return nil // it is there for something else
		}
		for _, use := range f.Uses(i.Name, f.Root) {
			annotation := annotationAround(use)
			switch {
			case statement.Contains(use) || lang.IsMember(use):
			case annotation == nil:
				return nil
			case !slices.Contains(annotations, annotation):
				annotations = append(annotations, annotation)
			}
		}
	}
	return annotations
}

func annotationAround(n *tree.Node) (outermost *tree.Node) {
	for ; n != nil; n = n.Parent {
		if n.Is("type") && !n.Parent.Is("type_alias_statement") {
			outermost = n
		}
	}
	return outermost
}

func forCheckerOnly(f *lang.File, statement *tree.Node, annotations []*tree.Node) lang.Proposal {
	var last *tree.Node
	for _, n := range f.Root.Children {
		if n.Is(kinds.Import...) && (last == nil || last.Start < statement.Start || n.Sibling(-1) == last) {
			last = n
		}
	}
	block := "if TYPE_CHECKING:\n    " + strings.ReplaceAll(statement.Text(), "\n", "\n    ")
	edits := patch.Patch{f.Remove(statement), f.LineBelow(last, "\n"+block)}
	if last == statement {
		edits = patch.Patch{f.Replace(statement, "%s", block)}
		if statement.Sibling(-1).Is(kinds.Import...) && statement.Sibling(-1).Line() == statement.Line()-1 {
			edits[0].Text = "\n" + block
		}
	}
	edits = append(importName(f, "typing", "TYPE_CHECKING"), edits...)
	isRead := false
	for _, annotation := range annotations {
		if !postpones(f) && !annotation.Part(0).Is("string") {
			edits = append(edits, f.Replace(annotation, "%s", inQuotes(annotation.Text())))
		}
		isRead = isRead || readsAnnotations(annotation)
	}
	return lang.Propose("The import serves only annotations, and closes a cycle.", edits...).
		Because("The code uses what is imported only as a type, so it runs the same without.").
		Unless(isRead, evidence.Unsafe, annotationsAreRead)
}

// importName returns the edit that imports a name of the standard library, unless the file has it.
func importName(f *lang.File, module, name string) patch.Patch {
	if f.Declared(name, f.Root).Name != nil {
		return nil
	}
	line := "from " + module + " import " + name
	for _, n := range f.Root.Children {
		if n.Child("module_name").Text() == module && !n.Part(-1).Is("wildcard_import") {
			return patch.Patch{f.After(n.Part(-1), ", "+name)}
		}
	}
	for _, n := range f.Root.Children {
		first := n.First("dotted_name").First("identifier").Text()
		if n.Is("import_statement", "import_from_statement") && (!slices.Contains(stdModules, first) || n.First("relative_import") != nil) {
			if n.Sibling(-1).Is("import_statement", "import_from_statement") {
				return patch.Patch{f.LineBelow(n.Sibling(-1), line)}
			}
			return patch.Patch{f.Before(n, line+"\n\n")}
		}
	}
	return patch.Patch{f.AddImport(line)}
}
