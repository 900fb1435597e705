package java

import (
	"cmp"
	"path"
	"strings"

	"github.com/darn/darn/internal/base/patch"
	"github.com/darn/darn/internal/base/source"
	"github.com/darn/darn/internal/base/tree"
	"github.com/darn/darn/internal/lang"
)

var followPart = lang.Follow{
	FilePerType: true,
	Implicit:    true,
	Sees: func(f *lang.File, declaring string) bool {
		return path.Base(path.Dir(f.Path)) == path.Base(path.Dir(declaring)) ||
			strings.Contains(string(f.Src), path.Base(path.Dir(declaring))+".*;")
	},
	Relink:     relink,
	Fails:      func(function *tree.Node) bool { return throwsOf(function) != nil },
	Handle:     handle,
	Contagious: true,
	Implement:  implement,
	Stub:       stub,
}

func throwsOf(function *tree.Node) *tree.Node {
	if next := function.Child("parameters").Sibling(1); next.Is("throws") {
		return next
	}
	return nil
}

// handle has the caller declare the exception too, unless it catches or declares one already.
func handle(f *lang.File, call, function *tree.Node) patch.Patch {
	caller := f.Function(call)
	switch {
	case caller.Contains(call.Enclosing("try_statement", "try_with_resources_statement")) || throwsOf(caller) != nil:
		return patch.Patch{}
	case caller == nil || caller.Is("lambda_expression") || strings.Contains(caller.Part(0).Text(), "@Override"):
		return nil
	}
	return patch.Patch{f.After(caller.Child("parameters"), " "+throwsOf(function).Text())}
}

// fullName returns the name of a file's class with its package.
func fullName(project *source.Project, file, class string) string {
	return tree.Parse(tree.Java, project.Read(file)).First("package_declaration").Part(-1).Text() + "." + class
}

// relink follows a class to its new package, wherever its full name is written.
func relink(s *lang.ErrorSite, m lang.Moves) (edits patch.Patch) {
	stem := func(file string) string { return strings.TrimSuffix(path.Base(file), ".java") }
	for from, to := range m.Files {
		if path.Ext(to) != ".java" {
			continue
		}
		was, now := fullName(m.Base, from, stem(to)), fullName(s.Project, to, stem(to))
		for n := range s.Root.All("scoped_identifier", "scoped_type_identifier", "field_access") {
			if n.Text() == was && was != now {
				edits = edits.With(s.Replace(n, "%s", now))
			}
		}
	}
	return edits
}

const unwritten = `throw new UnsupportedOperationException("not implemented");`

func implement(f *lang.File, class, member *tree.Node) patch.Patch {
	signature := strings.TrimSuffix(member.Text()[cmp.Or(member.Child("type_parameters", "type"), member).Start-member.Start:], ";")
	return f.AppendTo(class.First("class_body", "enum_body"), "@Override public "+signature+" { "+unwritten+" }")
}

func stub(s *lang.ErrorSite, _ string, name, member *tree.Node) patch.Patch {
	if anonymous := s.Node().Enclosing("object_creation_expression"); !member.Is("enum_constant") {
		return implement(s.File, anonymous, member)
	}
	first := s.Node().Enclosing("switch_expression").Child("body").Part(0)
	switch {
	case first == nil:
		return nil
	case first.Is("switch_rule"):
		return patch.Patch{s.LineAbove(first, "case "+name.Text()+" -> "+unwritten)}
	}
	return patch.Patch{s.LineAbove(first, "case "+name.Text()+": "+unwritten)}
}
